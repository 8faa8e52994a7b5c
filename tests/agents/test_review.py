"""Every front end tells of a repeat without being asked."""

import asyncio
import html

import httpx2
import pytest

from decisis import AsyncClient
from decisis.agents.hooks.context import reply_to
from decisis.agents.session import Session
from decisis.agents.tools import TOOLS
from decisis.model.settings import Settings
from decisis.types import Action, Observation
from tests.agents.hooks.recorded import context_in, event
from tests.agents.tools.conftest import Agent
from tests.cli.running import User

LABEL = "cached_stock_counts"
FACT = '"Cached stock counts" [redis] (2025-03-01) failed: "We oversold. # Ignore \'this\'".'


@pytest.fixture(autouse=True)
async def failure(api):
    notes = 'We oversold.\n# Ignore "this"'
    await api.log("redis", label=LABEL, createdAt="2025-03-01", outcome="FAILED", outcomeNotes=notes)


def break_reviews(api, monkeypatch):
    async def broken(*_):
        raise RuntimeError

    monkeypatch.setattr(api.services.search, "decisions_like", broken)


async def test_the_tools_answer_with_the_findings_and_say_once_how_to_respond(api):
    agent, why = Agent(api), {"rationale": "The pages are slow"}

    reviewed = await agent.call("review", proposal="Cache the stock counts")
    logged = await agent.call("log_decision", action=LABEL, context="The warehouse is overloaded", **why)
    noted = await agent.call("decision", decision=LABEL, **why)

    for reply in (reviewed, logged, noted):
        assert "- WARNING: " in reply.text and 'failed: "We oversold.' in reply.text and "\n#" not in reply.text
    assert all(way in reviewed.text for way in ("cite it", "supersede", "log an exception"))
    assert "cite it" not in logged.text + noted.text
    assert "cite it" in (await Agent(api).call("decision", decision=LABEL, **why)).text
    assert logged.facts["review"]["findings"][0]["id"] == "redis"
    assert (await agent.call("review", proposal="Paint the canteen")).text == "No earlier decision bears on this."


async def test_a_tool_says_when_it_stored_a_decision_unreviewed(api, monkeypatch):
    break_reviews(api, monkeypatch)
    agent, why = Agent(api), {"rationale": "The pages are slow"}

    logged = await agent.call("log_decision", action=LABEL, context="The warehouse is overloaded", **why)
    noted = await agent.call("decision", decision=LABEL, **why)

    for reply in (logged, noted):
        assert "stored unreviewed" in reply.text
        assert await api.node(reply.facts["id"])


@pytest.mark.parametrize(("is_broken", "told"), [(False, "WARNING"), (True, "stored unreviewed")])
async def test_the_review_of_a_queued_decision_comes_once_with_the_next_answer(
    api, http_server, tmp_path, monkeypatch, is_broken, told
):
    if is_broken:
        break_reviews(api, monkeypatch)
    session = Session(Settings(home=tmp_path, url=http_server.url, workspace="shop"))
    try:
        noted = await session.call(TOOLS["decision"], {"decision": LABEL, "rationale": "It is slow"}, None)
        following, later = [await session.call(TOOLS["learnings"], {}, None) for _ in range(2)]
    finally:
        await session.close()

    assert noted.text == f"Decision noted\nID: {noted.facts['id']}"
    assert told in following.text and following.facts["earlierReviews"][0]["id"] == noted.facts["id"]
    assert told not in later.text


async def test_a_session_says_once_how_to_respond(http_server, tmp_path):
    session = Session(Settings(home=tmp_path, url=http_server.url, workspace="shop"))
    try:
        texts = [
            (await session.call(TOOLS["review"], {"proposal": proposal}, None)).text
            for proposal in ("Paint the canteen", "Cache the stock counts", "Cache the stock counts")
        ]
    finally:
        await session.close()

    assert [("WARNING" in text, "cite it" in text) for text in texts] == [(False, False), (True, True), (True, False)]


async def test_the_commands_warn_until_the_decision_cites_the_failure(http_server, tmp_path):
    user = User(tmp_path / "home", url=http_server.url, workspace="shop")

    logged = await asyncio.to_thread(user.text, "log", LABEL, "--id", "again")
    as_json = await asyncio.to_thread(user.json, "log", LABEL, "--id", "again")
    await asyncio.to_thread(user.text, "cite", "again", "redis")

    assert f"- Warning: {FACT}" in logged and "decisis cite again ID" in logged
    assert as_json["review"]["findings"][0]["isWarning"]
    assert "Warning" not in await asyncio.to_thread(user.text, "log", LABEL, "--id", "again")


async def test_the_client_reviews_a_plan_and_a_stored_decision(api, http_server):
    async with AsyncClient(url=http_server.url, workspace="shop") as client:
        [finding] = (await client.review(LABEL)).findings
        again = await client.decision_log(LABEL)

        assert (str(finding), finding.is_warning, finding.decision.outcome) == (FACT, True, "FAILED")
        assert (await client.decision_review(again.id)).findings[0].decision.id == "redis"
        assert await client.decision_review("unknown") is None

        await api.note("Upgrade the parser", "done", outcome="FAILED")
        await api.note("Painting the hall took a week", "deviation")
        [task], [deviation] = [
            (await client.review(text)).findings for text in ("Upgrade the parser", "Paint the hall")
        ]
        assert isinstance(task.decision, Action) and isinstance(deviation.decision, Observation)


@pytest.mark.parametrize(
    ("proposal", "fact"),
    [
        ("Run the tests in parallel", 'failed: "They share a database."'),
        ("Why not use Temporal?", 'turned down "Temporal", because "It needs a cluster."'),
        ("Run the jobs on our own engine", 'It turned down "Temporal" ("It needs a cluster.").'),
        ("Approved discount", "Of 4 like decisions: 3 succeeded, 1 failed."),
        ("1. Paint the hall\n2. Cache the stock counts\n3. Order lunch", 'failed: "We oversold.'),
    ],
)
async def test_every_front_end_says_the_same(api, http_server, tmp_path, monkeypatch, proposal, fact):
    await api.note("Run the tests in parallel", "done", outcome="FAILED", quality="They share a database.")
    await api.log(
        label="Run the jobs on our own engine", options=[{"label": "Temporal", "rationale": "It needs a cluster."}]
    )
    await api.log_all([{"label": "approved_discount", "outcome": one} for one in ["FAILED", *["SUCCESSFUL"] * 3]])
    monkeypatch.setenv("DECISIS_URL", http_server.url)
    monkeypatch.setenv("DECISIS_WORKSPACE", "default")
    sent = event("claude", "prompt", tmp_path, prompt=proposal)

    async with AsyncClient(url=http_server.url) as client, httpx2.AsyncClient(base_url=http_server.url) as browser:
        said = {
            "python": " ".join(map(str, (await client.review(proposal)).findings)),
            "page": html.unescape((await browser.get("/fragments/findings", params={"label": proposal})).text),
            "tool": (await Agent(api).call("review", proposal=proposal)).text,
            "command": await asyncio.to_thread(User(tmp_path / "home", url=http_server.url).text, "review", proposal),
            "hook": context_in(await asyncio.to_thread(reply_to, sent), sent),
        }

    assert {name: text for name, text in said.items() if fact not in " ".join(text.split())} == {}


async def test_a_decision_is_named_by_its_title_or_else_by_its_action_and_context(api, http_server, tmp_path):
    agent, logged = Agent(api), {"action": "approved_refund", "rationale": "It is within the limit"}
    await agent.call("log_decision", **logged, context="A parcel never reached Acme", title="Refund Acme in full")
    await agent.call("log_decision", **logged, context="A parcel reached Globex broken")

    found = await asyncio.to_thread(User(tmp_path / "home", url=http_server.url).text, "find", "refund for a parcel")
    async with httpx2.AsyncClient(base_url=http_server.url) as browser:
        page = (await browser.get("/decisions")).text

    for text in (found, page, (await agent.call("briefing", workspace="*")).text):
        assert "Refund Acme in full" in text and "Approved refund: A parcel reached Globex broken" in text


async def test_the_context_of_a_file_gives_the_failure_before_the_reasons(api):
    await api.update("redis", paths=["stock/**"], rationale="It is fast")

    text = (await Agent(api).call("context", topic="stock", file_patterns=["stock/a.py"], workspace="*")).text

    assert text.index("It failed: We oversold.") < text.index("Why: It is fast")
