import asyncio
from unittest.mock import AsyncMock

import pytest

from decisis import AsyncClient, DecisionsConfig
from decisis.client import operations
from tests.cli.running import User


@pytest.fixture
def run(http_server, tmp_path):
    user = User(tmp_path / "home", url=http_server.url, workspace="default", author="lead")
    return lambda *arguments: asyncio.to_thread(user.text, *arguments)


async def test_both_sides_show_the_pending_replacement_and_a_rejection_stays_precedent(api, run):
    await api.log("cron", label="Send invoices from cron")
    await api.log("queue", label="Send invoices from a queue", status="PROPOSED")

    assert "retires nothing yet" in await run("supersede", "cron", "queue")
    assert "Proposed to replace it\n  queue Send invoices from a queue" in await run("show", "cron")
    assert "Supersedes once it is accepted\n  cron Send" in await run("show", "queue")

    await run("reject", "queue", "--reason", "Nobody can run a broker")

    assert "Rejected by lead on " in await run("show", "queue")
    assert "Rejected because: Nobody can run a broker" in await run("find", "send invoices from a queue")
    assert (await run("proposals")).startswith("No proposals in default.")
    assert await run("reopen", "queue") == "queue is proposed again: Send invoices from a queue\n"


async def test_a_goal_is_added_and_edited_and_an_empty_value_clears(api, run):
    await run("goal", "Bill on time", "--id", "top")
    await run("goal", "Send once", "--id", "once", "--parent", "top", "--tag", "billing", "--why", "Refunds")

    await run("edit", "once", "--tag", "", "--status", "proposed", "--if-revision", "1")

    assert await api.node("once", "kind tags rationale") == {"kind": "GOAL", "tags": [], "rationale": "Refunds"}
    assert await api.depths("ancestors", "once") == [("top", 1)]
    assert (await run("proposals")).startswith("once Send once\n  goal · revision 2")


async def test_check_mentions_what_a_proposal_retired_and_passes(api, run):
    await api.log("cron")
    await api.log("queue", status="PROPOSED")
    await api.ask(operations.NODE_SUPERSEDE, old="cron", new="queue", evenIfProposed=True)

    assert "cron It was retired by queue, which is proposed." in await run("check")
    await run("accept", "queue")
    assert "retired" not in await run("check")


async def test_the_client_lists_accepts_and_rejects(api, http_server):
    async with AsyncClient(DecisionsConfig(url=http_server.url, workspace="shop", author="lead")) as client:
        goal = await client.goal_add("Bill on time")
        old = await client.decision_log("Cron", parent=goal.id)
        for id in ("queue", "stream"):
            await client.decision_log(id, id=id, status="proposed", supersedes=[old.id])

        stream, queue = (await client.proposals()).items
        pending = (await client.decision_context(old.id)).pending_superseded_by
        rejected = await client.decision_reject(stream.id, reason="Too large")
        accepted = await client.decision_accept(queue.id, if_revision=queue.revision)

    assert ([one.id for one in queue.pending_supersedes], [one.id for one in pending]) == (
        [old.id],
        ["queue", "stream"],
    )
    assert (rejected.rejection.reason, accepted.approval.author, accepted.status) == ("Too large", "lead", "ACTIVE")


async def test_an_import_by_a_proposer_says_that_its_records_are_proposals(api, http_server, tmp_path, monkeypatch):
    monkeypatch.setattr(api.services.authenticator, "authenticate", AsyncMock(return_value=api.as_proposer().principal))
    (tmp_path / "log.jsonl").write_text('{"id": "cron", "title": "Cron"}')
    user = User(tmp_path / "home", url=http_server.url)

    summary = await asyncio.to_thread(user.json, "import", tmp_path / "log.jsonl")

    assert "may only propose" in summary["warnings"][0]
    assert await api.node("cron", "status") == {"status": "PROPOSED"}
