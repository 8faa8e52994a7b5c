import asyncio
from dataclasses import replace

import httpx2
import neo4j
import pytest
from starlette.routing import Route

from decisis.core.auth import authenticator
from decisis.model.progress import Step
from decisis.server.app import create_app
from decisis.server.mcp import lazy_app
from decisis.server.services import Readiness
from decisis.store import Database

QUERY = {"query": "{ status { version } }"}
GRAPHQL_RESPONSE = "application/graphql-response+json"
JSON = {"content-type": "application/json"}


def client(readiness, *allowed_hosts):
    return httpx2.AsyncClient(
        transport=httpx2.ASGITransport(create_app(readiness, allowed_hosts)), base_url="http://localhost:7464"
    )


@pytest.fixture
def http(services):
    return client(Readiness(services), "decisis.internal")


def code(response):
    return response.status_code, response.json()["errors"][0]["extensions"]["code"]


async def test_a_starting_service_is_alive_and_says_what_it_waits_for():
    http = client(Readiness(step=Step("Starting Neo4j")))

    ready = await http.get("/readyz")

    assert (await http.get("/healthz")).status_code == 200
    assert (ready.status_code, ready.json()["detail"]) == (503, "Starting Neo4j")
    assert code(await http.post("/graphql", json=QUERY)) == (503, "UNAVAILABLE")


async def test_a_refusal_at_mcp_has_a_code_outside_the_reserved_range(monkeypatch):
    monkeypatch.setattr(lazy_app, "_STARTING_SECONDS", 0)
    readiness = Readiness()
    app = create_app(readiness, (), routes=[Route("/mcp", lazy_app.LazyMcpApp(readiness))])
    http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost:7464")

    refused = await http.post("/mcp", json={})

    assert (refused.status_code, refused.json()["error"]["code"]) == (503, 503)


async def test_a_service_whose_neo4j_is_away_is_not_ready_and_says_so(services, unused_tcp_port):
    async with neo4j.AsyncGraphDatabase.driver(f"bolt://127.0.0.1:{unused_tcp_port}") as driver:
        http = client(Readiness(replace(services, database=replace(services.database, driver=driver))))

        assert [(await http.get(path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        for query in ("{ briefing }", 'mutation { nodeDelete(id: "a") { deleted } }'):
            assert code(await http.post("/graphql", json={"query": query}))[1] == "UNAVAILABLE"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "127.0.0.1:9"}, 200),
        ({"host": "[::1]:7464"}, 200),
        ({"host": "Decisis.Internal", "origin": "https://decisis.internal"}, 200),
        ({"origin": "http://localhost:7464"}, 200),
        ({"host": "example.org"}, 400),
        ({"host": "localhost.example.org:7464"}, 400),
        ({"origin": "http://example.org"}, 403),
        ({"origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
async def test_a_foreign_host_or_origin_is_refused_on_every_route(http, headers, status):
    responses = [await http.post("/graphql", json=QUERY, headers=headers), await http.get("/readyz", headers=headers)]

    assert [response.status_code for response in responses] == [status, status]


async def test_get_reads_but_does_not_write(http):
    assert "version" in (await http.get("/graphql", params=QUERY)).json()["data"]["status"]
    refused = await http.get("/graphql", params={"query": 'mutation { nodeDelete(id: "a") { deleted } }'})
    assert (code(refused), refused.headers["allow"]) == ((405, "INVALID"), "POST")
    assert code(
        await http.post("/graphql", content=b'{"query": "{ briefing }"}', headers={"content-type": "text/plain"})
    ) == (415, "INVALID")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b'{"query": 1}',
        b'{"query": "{ briefing }", "variables": []}',
        b"\xff",
        rb'{"query": "{ briefing }", "variables": {"a": "\ud83d"}}',
    ],
)
async def test_a_malformed_request_is_a_bad_request(http, body):
    assert code(await http.post("/graphql", content=body, headers=JSON)) == (400, "INVALID")


async def test_a_request_past_the_limits_is_refused_with_or_without_a_length(http):
    async def endless():
        while True:
            yield b" " * 2**16

    for body in (b" " * (4 * 2**20 + 1), endless(), b"[" * 200_000):
        assert code(await http.post("/graphql", content=body, headers=JSON)) == (413, "TOO_LARGE")


async def test_every_answer_has_a_request_id_which_is_the_callers_if_that_is_plain(http):
    sent = [await http.get("/healthz", headers={"x-request-id": id}) for id in ("run-7", "two words")]

    assert sent[0].headers["x-request-id"] == "run-7"
    assert len(sent[1].headers["x-request-id"]) == 32


async def test_an_allowed_origin_gets_cors_headers_and_no_other_does(services):
    app = create_app(Readiness(services), allowed_origins=["https://UI.example/"])
    http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost")
    preflight = {"access-control-request-method": "POST", "access-control-request-headers": "x-api-key"}

    allowed, other = [
        await http.options("/graphql", headers={"origin": f"https://{name}.example", **preflight})
        for name in ("ui", "other")
    ]

    assert (allowed.headers["access-control-allow-origin"], other.status_code) == ("https://ui.example", 403)


async def test_while_neo4j_hangs_requests_are_turned_away_and_afterwards_served(services, monkeypatch):
    own = authenticator.Authenticator(services.database, "token", is_open=True)
    answering, write = asyncio.Event(), Database.write
    http = client(Readiness(replace(services, authenticator=own)))

    async def hanging(*arguments, **parameters):
        await answering.wait()
        return await write(*arguments, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(authenticator, "_TIMEOUT_SECONDS", 0.1)
        patch.setattr(Database, "write", hanging)
        assert code(await http.post("/graphql", json=QUERY)) == (503, "UNAVAILABLE")
        assert "decisis_neo4j_up 0" in (await http.get("/metrics")).text
        answering.set()

    assert (await http.post("/graphql", json=QUERY)).status_code == 200
    assert "decisis_neo4j_up 1" in (await http.get("/metrics")).text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (QUERY, 200),
        ({"query": "{ nodes(first: 0) { nodes { id } } }"}, 200),
        ({"query": "{"}, 400),
        ({"query": "{ unknown }"}, 400),
        ({"query": "query A { briefing } query B { briefing }"}, 400),
        ({"query": "query($id: ID!) { node(id: $id) { id } }"}, 400),
    ],
)
async def test_a_request_error_is_a_400_without_data_only_in_the_graphql_media_type(http, body, status):
    new = await http.post("/graphql", json=body, headers={"accept": GRAPHQL_RESPONSE})
    old = await http.post("/graphql", json=body)

    assert (new.status_code, new.headers["content-type"]) == (status, f"{GRAPHQL_RESPONSE}; charset=utf-8")
    assert ("data" in new.json()) == (status == 200)
    assert (old.status_code, old.headers["content-type"]) == (200, "application/json")


@pytest.mark.parametrize(
    ("accept", "is_new"),
    [
        (f"{GRAPHQL_RESPONSE}; charset=utf-8, application/json;q=0.9", True),
        (f"application/json, {GRAPHQL_RESPONSE.upper()}", True),
        (f"{GRAPHQL_RESPONSE};q=0.5, application/json", False),
        (f"{GRAPHQL_RESPONSE};q=0", False),
        ("application/*;q=what", False),
    ],
)
async def test_the_media_type_follows_the_clients_preference(http, accept, is_new):
    response = await http.post("/graphql", json={}, headers={"accept": accept})

    assert (response.status_code, GRAPHQL_RESPONSE in response.headers["content-type"]) == (400, is_new)
