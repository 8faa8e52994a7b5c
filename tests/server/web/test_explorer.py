"""The explorer in a real Chromium."""

import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import fill

MARKUP = '<img src=x onerror="document.title=1"></title></svg>{{ 7*7 }}'


@pytest.fixture(scope="module")
async def chromium():
    library = pytest.importorskip("playwright.async_api", reason="needs Playwright: uv run --all-groups pytest")
    async with library.async_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome") or playwright.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("needs Chromium: install it, or run `uv run --all-groups playwright install chromium`")
        browser = await playwright.chromium.launch(executable_path=program)
        yield browser
        await browser.close()


@pytest.fixture
async def page(chromium, http_server):
    """It fails if a page logs an error, as a breach of its policy does, or asks another host for anything."""
    async with await chromium.new_context(base_url=http_server.url) as context:
        context.set_default_timeout(120_000)
        page, faults = await context.new_page(), []
        page.on(
            "console", lambda said: said.type == "error" and "status of 4" not in said.text and faults.append(said.text)
        )
        page.on("request", lambda asked: asked.url.startswith(http_server.url) or faults.append(asked.url))
        yield page
    assert faults == []


async def is_accessible(page):
    from axe_playwright_python.async_playwright import Axe

    found = (await Axe().run(page)).response["violations"]
    assert [(page.url, one["id"], one["nodes"][0]["html"]) for one in found] == []


async def press(page, name, role="button"):
    async with page.expect_navigation():
        await page.locator("main").get_by_role(role, name=name, exact=True).first.click()


async def test_from_an_empty_home_page_to_the_reason_and_back_in_time(page):
    await page.goto("/")
    await press(page, "Add the demo")
    await is_accessible(page)

    await page.get_by_role("searchbox").fill("should we get bigger build machines?")
    await press(page, "Search")
    await is_accessible(page)
    await page.locator(".current").get_by_role("link").click()
    await page.get_by_role("heading", name="Cache dependency layers between builds").wait_for()
    await is_accessible(page)

    goal, outcome = [await page.locator(f".lineage .kind-{kind}").first.bounding_box() for kind in ("goal", "outcome")]
    assert goal["x"] < (await page.locator(".lineage .centre").bounding_box())["x"] < outcome["x"]
    success = await page.locator(".lineage .kind-outcome .shape").evaluate("shape => getComputedStyle(shape).stroke")
    await page.locator(".lineage").get_by_role("link", name="Buy bigger runners").click()
    await page.get_by_text("Superseded. Now current").wait_for()
    failure = page.locator(".lineage .kind-outcome.is-failed .shape")
    assert await failure.evaluate("shape => getComputedStyle(shape).stroke") != success
    await page.locator(".history > li > a").last.click()
    await page.get_by_text("had been recorded by").wait_for()
    await press(page, "Show")
    assert await page.locator(".heading .badge").count() == 0


async def test_a_person_makes_a_goal_and_logs_a_decision_once_with_its_findings(page, api):
    await api.log("cron", label="Send invoices from cron", outcome="FAILED", outcomeNotes="It ran twice")
    await api.add("load", label="The load peaks at night")
    await page.goto("/goal")
    await page.get_by_label("What is to be achieved").fill("Invoices on time")
    await page.get_by_label("Workspace", exact=True).fill("shop")
    await press(page, "Make it")
    await press(page, "Add a decision", "link")

    await page.get_by_label("What was decided").fill("Send invoices from cron")
    await page.locator("#findings").get_by_text("It ran twice").wait_for()
    await page.get_by_label("Evidence: search").fill("peaks")
    await page.get_by_label("The load peaks at night").check()
    await page.get_by_label("Chosen option").fill("A nightly job")
    await page.get_by_label("Rejected option 1").fill("Temporal")
    await page.get_by_label("Why option 1 was rejected").fill("It needs a cluster")
    await page.get_by_label("Paths").fill("src/db/**\n*.sql")
    await is_accessible(page)
    await press(page, "Log it")
    assert "Failed before" in await page.locator(".findings").inner_text()
    made = parse_qs(urlsplit(page.url).query)["id"]
    await page.go_back()
    assert [await page.locator("[name=new_id]").input_value()] == made
    assert await page.get_by_label("What was decided").input_value() == "Send invoices from cron"
    await press(page, "Log it")

    select = "workspace paths informedBy { id } options { option { label rationale } }"
    assert (await api.ask(f"{{ recentDecisions {{ {select} }} }}"))[:-1] == [
        {
            "workspace": "shop",
            "paths": ["src/db/**", "*.sql"],
            "informedBy": [{"id": "load"}],
            "options": [
                {"option": {"label": "A nightly job", "rationale": None}},
                {"option": {"label": "Temporal", "rationale": "It needs a cluster"}},
            ],
        }
    ]
    await page.goto("/search?q=Did we consider Temporal?")
    assert "Turned down Temporal: It needs a cluster" in await page.locator(".quote").all_inner_texts()


async def test_the_findings_on_a_long_proposal_follow_the_inbox(page, api):
    await api.log("cron", label="Run the jobs from cron", outcome="FAILED")
    await api.log("again", label="Run the jobs from cron", status="PROPOSED", content="It is simple. " * 200)

    await page.goto("/inbox")

    assert "[cron]" in await page.locator(".proposal .findings").inner_text()
    assert await page.locator(".proposal .notice").count() == 0


async def test_a_person_works_through_the_inbox(page, api):
    await api.log("refunds", label="Discounts of up to 30%")
    await api.log("discount", label="Give Acme 25%", policyApplied="Refunds")
    await api.log("free", label="Discounts of up to 100%", status="PROPOSED")
    await api.log("cap", label="No discounts above 10%", status="PROPOSED", supersedes=["refunds"])

    await page.goto("/inbox")
    assert "It would supersede Discounts of up to 30%" in await page.locator(".proposal").first.inner_text()
    await is_accessible(page)
    await press(page, "Accept")
    await page.get_by_label("Reason").fill("We would earn nothing")
    await press(page, "Reject")
    await press(page, "Reject it")
    await press(page, "Revisit Give Acme 25%", "link")
    await page.get_by_label("What you found").fill("The contract runs until May.")
    await press(page, "Record it")
    await press(page, "Record an outcome", "link")
    await page.get_by_label("Partial").check()
    await press(page, "Record it")
    await press(page, "Edit", "link")
    await page.get_by_label("Title", exact=True).fill("Give Acme 20%")
    await api.update("discount", label="Give Acme 15%")
    await press(page, "Save")
    await is_accessible(page)
    await press(page, "Save")

    stored = await api.ask("{ recentDecisions { label status outcome rejectionReason concerns { at } } }")
    assert [tuple(one.values()) for one in stored] == [
        ("No discounts above 10%", "ACTIVE", "PENDING", None, []),
        ("Discounts of up to 100%", "REJECTED", "PENDING", "We would earn nothing", []),
        ("Give Acme 20%", "ACTIVE", "PARTIAL", None, []),
        ("Discounts of up to 30%", "SUPERSEDED", "PENDING", None, []),
    ]


async def test_every_page_fits_a_phone_and_shows_stored_markup_as_text(page, api):
    ids = await fill(api)
    fields = dict.fromkeys(("context", "rationale", "chosen", "domain", "workspace", "author", "outcomeNotes"), MARKUP)
    wide = f"| {' | '.join(['column'] * 20)} |\n|{'-|' * 20}\n\n```\n{'w' * 200}\n```"
    await api.log(
        MARKUP,
        label=MARKUP + "w" * 200,
        content=f"## Decision\n\n![a](https://example.org/a.png)\n\n{wide}\n\n### {MARKUP}\n\n{'Long. ' * 700}",
        informedBy=ids[:1],
        outcome="FAILED",
        confidence=0.5,
        tags=[MARKUP],
        metadata={MARKUP: MARKUP},
        **fields,
    )
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.emulate_media(color_scheme="dark")
    checked = ["/decisions?outcome=failed", "/learnings", "/track-record", "/events", f"/node?id={MARKUP}"]
    others = ["/", "/inbox", "/rules", "/log", f"/search?q={MARKUP}", *(f"/node?id={id}" for id in ids)]
    others += [f"/{name}?id={MARKUP}" for name in ("links", "history", "edit", "supersede", "delete")]

    for path in checked + others:
        assert (await page.goto(path)).status == 200, path
        assert await page.locator("main img").count() == 0, path
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360, path
        if path in checked:
            await is_accessible(page)


async def test_the_lineage_reads_from_cause_to_effect_and_on_a_phone_names_both_ends(page, api):
    await api.log("PEP-1", label="First")
    await api.log("PEP-2", label="Second", supersedes=["PEP-1"])
    await api.log("PEP-3", label="Third", supersedes=["PEP-2"])
    await api.log("PEP-4", label="Fourth", supersedes=["PEP-3"], informedBy=["PEP-1"])
    await api.log("PEP-5", label="Cites", informedBy=["PEP-4"])
    await api.log_all([{"id": f"PEP-1{n}", "label": "Later", "informedBy": ["PEP-5"]} for n in range(10)])

    await page.goto("/node?id=PEP-1")
    boxes = [page.locator(".lineage").get_by_role("link", name=name) for name in ("First", "Second", "Third")]
    places = [(await box.bounding_box())["x"] for box in boxes]
    assert places == sorted(set(places))
    assert await page.locator(".lineage .box:not(.more)").count() == 3
    assert [text.strip() for text in await page.locator(".edge-label").all_text_contents()] == ["superseded by"] * 2

    await page.set_viewport_size({"width": 360, "height": 700})
    await page.goto("/node?id=PEP-4")
    assert await page.locator(".layers p").all_inner_texts() == [
        "PEP-4 supersedes:",
        "1 more that led to PEP-4",
        "PEP-3 supersedes:",
        "PEP-4 informed:",
        "PEP-5 informed:",
        "3 more that came of PEP-5",
    ]
    await is_accessible(page)


async def test_the_pages_of_a_search_come_from_one_ranking_and_name_records_in_words(page, api):
    topics = ["generators", "context managers", "iterators", "comprehensions", "sockets", "queues", "locks", "streams"]
    uses = ["in the standard library", "for type checkers", "in the interpreter", "on the web", "in tests", "in docs"]
    labels = [f"Async {topic} {use}" for topic in topics for use in uses]
    await api.log_all([{"id": f"a-long-made-id-{n}x", "label": label} for n, label in enumerate(labels)])
    await api.log(
        "new", label="Async generators", informedBy=["a-long-made-id-0x"], status="PROPOSED", chosen="Allow yield"
    )
    await api.indexed()
    ranking = await api.find("async generators", first=100)

    await page.goto("/search?q=async+generators")
    first = page.locator(".results > li").first
    assert "Proposed: Allow yield" in await first.inner_text()
    assert "builds on “Async generators in the standard library”" in await first.inner_text()
    shown = []
    while True:
        shown += await page.locator(".results h2 a").evaluate_all("all => all.map(a => a.search.slice(4))")
        if not await page.get_by_role("link", name="Next page").count():
            break
        await press(page, "Next page", "link")
    assert shown == ranking and len(shown) > 20


async def test_a_record_reads_as_its_team_wrote_it(page, api):
    diagram = "+--------+" + "-" * 60 + "> queue\n| worker |"
    text = f"> [!WARNING]\n> Drain it first.[^1]\n\n- [x] Measured\n- [ ] Rolled out\n\n```\n{diagram}\n```\n\n[^1]: It takes a day."
    await api.log("queue", content=text)
    await api.outcome("queue", "FAILED", id="result", metrics={"latency_ms": {"p50": 12.5}, "regions": ["eu", "us"]})
    await api.update("queue", revisitAfter="2030-01-02", metadata={"review": {"done": True}})
    await api.update("result", label="Successful", result="SUCCESSFUL")
    await page.set_viewport_size({"width": 360, "height": 700})

    await page.goto("/node?id=queue")

    assert await page.locator(".callout.warm > p").all_inner_texts() == ["Warning", "Drain it first.1"]
    assert await page.locator(".task-list-item").all_inner_texts() == ["☑ Measured", "☐ Rolled out"]
    assert await page.locator(".prose pre").evaluate("pre => pre.scrollWidth > pre.clientWidth")
    assert await page.locator("#outcomes dl > *").all_inner_texts() == ["latency ms / p50", "12.5", "regions", "eu, us"]
    assert {"2030-01-02", "review / done: yes"} <= set(await page.locator(".history ins").all_inner_texts())
    assert "as edited on" in await page.locator("#timeline").inner_text()
    await is_accessible(page)
    await page.goto("/events?kind=outcome")
    assert await page.locator(".events li > span > a:first-of-type").all_inner_texts() == ["Successful", "Failed"]


async def test_a_phone_shows_the_success_rate_and_the_goals_of_any_status(page, api):
    await api.log("cache", domain="continuous integration", outcome="SUCCESSFUL")
    await api.add("open", "GOAL")
    await api.add("reached", "GOAL", status="COMPLETED")
    await page.set_viewport_size({"width": 360, "height": 700})

    await page.goto("/track-record")
    rate = await page.get_by_role("cell", name="100%").bounding_box()
    assert rate["x"] + rate["width"] <= 330
    assert await page.locator(".scroll").evaluate("table => table.scrollWidth == table.clientWidth")

    await page.goto("/decisions?list=goals&status=active")
    assert await page.locator(".total").inner_text() == "1 goal"
    await page.get_by_label("Status").select_option(label="any")
    await press(page, "Apply")
    assert await page.locator(".total").inner_text() == "2 goals"


async def test_on_a_phone_a_draft_is_never_left_with_an_old_answer_or_without_its_evidence(page, api):
    await api.log("cron", label="Send invoices from cron", outcome="FAILED", outcomeNotes="It ran twice")
    await api.add("load", label="The load peaks at night")
    await page.set_viewport_size({"width": 390, "height": 800})
    await page.goto("/log")
    findings, label = page.locator("#findings"), page.get_by_label("What was decided")

    await label.fill("Paint the office green")
    await findings.locator(".none").wait_for()
    await page.route("**/fragments/findings*", lambda route: route.fulfill(status=429))
    await label.fill("Send invoices from cron")
    await findings.get_by_text("The check failed").wait_for()
    assert await findings.locator(".none").count() == 0
    await page.unroute("**/fragments/findings*")
    await page.get_by_label("Chosen option").fill("Cron")
    await findings.get_by_text("It ran twice").wait_for()
    assert (await findings.bounding_box())["y"] < (await page.get_by_role("button", name="Log it").bounding_box())["y"]

    await page.get_by_label("Evidence: search").fill("peaks")
    await page.get_by_label("The load peaks at night").check()
    await page.goto("/inbox")
    await page.go_back()
    await page.locator("[name=evidence]:checked").wait_for()
    await press(page, "Log it")

    assert (await api.ask("{ recentDecisions { informedBy { id } } }"))[0] == {"informedBy": [{"id": "load"}]}


async def test_a_reviewer_sees_what_changed_and_can_take_a_rejection_back(page, api):
    agent = api.as_proposer()
    await api.log("refunds", label="Discounts of up to 30%")
    await agent.log("cap", label="No discounts above 10%")
    await agent.supersede("refunds", "cap", rationale="Margins have halved")
    await page.goto("/inbox")
    await page.get_by_text("Margins have halved").wait_for()
    await agent.update("cap", label="No discounts above 90%")

    await press(page, "Accept")
    assert "90%" in await page.locator("#changes ins").inner_text()
    await is_accessible(page)
    await page.get_by_role("button", name="Accept it").click()
    await press(page, "Cancel", "link")
    await press(page, "Reject")
    await press(page, "Reject it")
    await page.goto("/node?id=cap")
    await press(page, "Reopen", "link")
    await press(page, "Reopen it")

    history = (await api.node("cap", "history { changes { after } }"))["history"]
    assert (await api.node("cap", "status")) == {"status": "PROPOSED"} and "ACTIVE" not in str(history)
