import re

import httpx2
import pytest


def token_in(response):
    return re.search(r'name="token" value="(\w+)"', response.text)[1]


async def test_a_form_is_taken_only_from_our_own_page_and_only_once(http_server, api):
    async with httpx2.AsyncClient(base_url=http_server.url, trust_env=False, timeout=120) as browser:
        form = {"token": token_in(await browser.get("/log")), "new_id": "one", "label": "A decision"}
        attempts = [
            ({**form, "token": "guessed"}, {}),
            (form, {"sec-fetch-site": "same-site"}),
            (form, {"origin": "http://localhost:1"}),
        ]

        assert [(await browser.post("/log", data=data, headers=headers)).status_code for data, headers in attempts] == [
            403
        ] * 3
        assert await api.node("one") is None
        assert [(await browser.post("/log", data=form)).status_code for _ in range(2)] == [303, 303]
    assert await api.ask("{ recentDecisions { id } }") == [{"id": "one"}]


@pytest.mark.parametrize(
    "path",
    [
        "/node",
        "/node?id=a&as_of=soon",
        "/node?id=a&depth=9",
        "/search?q=a&outcome=x",
        "/search?q=a&since=x",
        "/decisions?after=x",
        "/decisions?outcome=x",
        "/decisions?list=due&page=0",
        "/events?before=x",
    ],
)
async def test_a_wrong_address_gets_a_page_that_says_why(http_server, path):
    async with httpx2.AsyncClient(base_url=http_server.url, trust_env=False, timeout=120) as browser:
        response = await browser.get(path)

    assert (response.status_code, "default-src 'none'" in response.headers["content-security-policy"]) == (400, True)


async def test_with_keys_on_it_asks_for_one_whose_cookie_opens_only_the_pages(http, key_for, api):
    key = (await key_for(api.tenant, "READ"))["x-api-key"]
    form = {"token": token_in(await http.get("/rules")), "next": "//example.org"}

    assert (await http.post("/sign-in", data={**form, "key": "wrong"})).status_code == 401
    assert (await http.post("/sign-in", data={**form, "key": key})).headers["location"] == "/"
    assert [(await http.get(path)).status_code for path in ("/rules", "/log", "/graphql?query={tenants}")] == [
        200,
        403,
        401,
    ]
    await http.post("/sign-out", data=form)
    assert (await http.get("/rules")).status_code == 401
