import asyncio
import json

import pytest

from decisis.client import operations
from decisis.core.decisions import proposals
from decisis.core.graph.nodes import Node
from tests.support import Refused, everything, problems

# The field in the history, the part's kind, and its edge.
PARTS = [
    ("options", "OPTION", ("tls", "CHOSEN", "part")),
    ("options", "OPTION", ("tls", "REJECTED", "part")),
    ("actions", "ACTION", ("tls", "LEADS_TO", "part")),
    ("outcomes", "OUTCOME", ("tls", "LEADS_TO", "part")),
    ("evidence", "OBSERVATION", ("part", "INFORMED", "tls")),
]


async def history(api, id="tls"):
    """Oldest first, without the creation: the author, and each change with the labels of its two sides."""

    def label(side):
        return side.get("label", "?") if isinstance(side, dict) else side

    revisions = (await api.node(id, "history { author changes { field before after } }"))["history"]
    return [
        (
            one["author"],
            *((change["field"], label(change["before"]), label(change["after"])) for change in one["changes"]),
        )
        for one in reversed(revisions[:-1])
    ]


async def accept(api, revision=None):
    return await api.ask(operations.DECISION_ACCEPT, id="tls", ifRevision=revision)


@pytest.fixture
async def option(api):
    await api.log("tls", status="PROPOSED", chosen="TLS 1.3 only")
    return (await api.decision("tls", "options { option { id } }"))["options"][0]["option"]["id"]


@pytest.mark.parametrize(("field", "kind", "edge"), PARTS)
async def test_whatever_happens_to_a_part_is_one_revision_of_its_decision(api, other_api, field, kind, edge):
    source, type, target = edge
    await api.log("tls")
    await api.add("part", kind, label="First")

    for _ in ("once", "again"):
        await api.link(*edge, author="adder")
        await api.update("part", label="Second", author="editor")
    await api.ask(operations.EDGE_REMOVE, source=source, target=target, type=type, author="remover")
    await api.update("part", label="Secret")

    assert await history(api) == [
        ("adder", (field, None, "First")),
        ("editor", (field, "First", "Second")),
        ("remover", (field, "Second", None)),
    ]
    await other_api.ask(operations.RESTORE, records=await everything(api), dryRun=False)
    assert await history(other_api) == await history(api)

    await api.link(*edge)
    await api.ask('mutation { nodeDelete(id: "part", author: "eraser") { deleted } }')

    assert (await history(api))[3:] == [(None, (field, None, "?")), ("eraser", (field, "?", None))]
    kept = json.dumps(await everything(api))
    assert not any(text in kept for text in ("First", "Second", "Secret"))
    assert await problems(api) == []


async def test_a_pending_supersession_counts_when_it_is_added_changed_withdrawn_or_deleted(api, option):
    await api.log("old")
    await api.supersede("old", "tls", author="adder")
    await api.supersede("old", "tls", author="adder")
    await api.update("old", label="Old")
    await api.supersede("old", "tls", split=True, author="editor")
    await api.unlink("tls", "SUPERSEDES", "old")

    assert await history(api) == [
        ("adder", ("pendingSupersedes", None, "old")),
        ("editor", ("pendingSupersedes", "Old", None), ("pendingSupersedes", None, "Old")),
        (None, ("pendingSupersedes", "Old", None)),
    ]
    assert (await api.ask(operations.NODE_SUPERSEDE, old="old", new="tls"))["new"]["revision"] == 5
    await api.delete("old")
    with pytest.raises(Refused, match="CONFLICT: tls is at revision 6"):
        await accept(api, 5)


async def test_logging_with_parts_is_one_revision_and_so_is_accepting_it(api):
    await api.log("old")
    await api.add("scan")
    parts = {"chosen": "A", "alternatives": ["B"], "informedBy": ["scan"], "supersedes": ["old"], "outcome": "FAILED"}

    assert await api.log("tls", "revision", status="PROPOSED", **parts) == {"revision": 1}
    await accept(api, 1)

    assert await history(api) == [(None, ("status", "PROPOSED", "ACTIVE"), ("resolvedRevision", None, 1))]


async def test_every_outcome_is_one_revision_even_if_the_result_stays(api):
    await api.log("tls")

    await api.outcome("tls", "FAILED", author="first")
    answer = await api.outcome("tls", "FAILED", notes="Again", author="second")

    assert await history(api) == [
        ("first", ("outcome", "PENDING", "FAILED"), ("outcomes", None, "Failed")),
        ("second", ("outcomes", None, "Again")),
    ]
    assert await api.decision("tls", "outcome updatedAt") == answer


async def test_a_cited_decision_counts_only_for_its_words_and_only_for_an_open_proposal(api):
    await api.log("precedent")
    await api.log("tls", status="PROPOSED", informedBy=["precedent"])
    await api.log("standing", informedBy=["precedent"])

    await api.update("precedent", tags=["security"])
    await api.outcome("precedent", "FAILED")
    await api.update("precedent", label="Reworded")

    assert await history(api) == [(None, ("evidence", "precedent", "Reworded"))]
    assert await history(api, "standing") == []


async def test_superseding_an_option_counts(api, option):
    await api.add("weaker", "OPTION")

    await api.supersede(option, "weaker", author="writer")

    assert await history(api) == [("writer", ("options", "TLS 1.3 only", "TLS 1.3 only"))]


async def test_an_option_that_another_writer_changed_after_the_reading_is_not_accepted(api, option):
    await api.update(option, label="Allow TLS 1.0", author="writer")

    with pytest.raises(Refused, match="CONFLICT: tls is at revision 2"):
        await accept(api, 1)


@pytest.mark.parametrize("delay", [0, 0.002, 0.005, 0.01, 0.02])
async def test_an_edit_that_races_the_accept_is_either_before_it_or_after_it(api, option, delay):
    async def accept_later():
        await asyncio.sleep(delay)
        return await accept(api, 1)

    answer, _ = await asyncio.gather(accept_later(), api.update(option, label="Allow TLS 1.0"), return_exceptions=True)

    now = await api.decision("tls", "revision approval { at isOutdated }")
    if isinstance(answer, Refused):
        assert (answer.code, now) == ("CONFLICT", {"revision": 2, "approval": None})
    else:
        assert (now["revision"], now["approval"]["isOutdated"]) == (3, True)
        assert await api.node(option, "label", now["approval"]["at"]) == {"label": "TLS 1.3 only"}


async def test_parts_that_change_at_once_each_get_their_revision(api):
    await api.log("tls", alternatives=list("abcdef"))
    options = [one["option"] for one in (await api.decision("tls", "options { option { id label } }"))["options"]]

    await asyncio.gather(*(api.update(one["id"], label=one["label"].upper(), author=one["label"]) for one in options))

    assert sorted(await history(api)) == [(name, ("options", name, name.upper())) for name in "abcdef"]


@pytest.fixture
async def proposer(api):
    agent = api.as_proposer()
    await agent.log("tls")
    await agent.add_graph(
        [{"id": "rollout", "kind": "ACTION", "label": "Turn off TLS 1.0"}],
        [{"from": "tls", "type": "LEADS_TO", "to": "rollout"}],
    )
    return agent


@pytest.mark.parametrize("by_status", [False, True])
async def test_a_proposer_can_complete_an_accepted_action_but_not_rewrite_or_unlink_it(api, proposer, by_status):
    await (api.update("tls", status="ACTIVE") if by_status else accept(api, 2))

    with pytest.raises(Refused, match="FORBIDDEN"):
        await proposer.update("rollout", label="Turn on TLS 1.0")
    with pytest.raises(Refused, match="FORBIDDEN"):
        await proposer.unlink("tls", "LEADS_TO", "rollout")
    await proposer.update("rollout", status="COMPLETED")

    assert (await api.node("tls", "history(first: 1) { revision keyName }"))["history"] == [
        {"revision": 4, "keyName": "agent"}
    ]


@pytest.mark.parametrize("delay", [0, 0.002, 0.005, 0.01, 0.02])
async def test_of_a_proposers_rewrite_and_the_accept_only_one_succeeds(api, proposer, delay):
    async def accept_later():
        await asyncio.sleep(delay)
        return await accept(api, 2)

    answers = await asyncio.gather(
        accept_later(), proposer.update("rollout", label="Turn on TLS 1.0"), return_exceptions=True
    )

    assert [getattr(answer, "code", None) for answer in answers] in (["CONFLICT", None], [None, "FORBIDDEN"])


def test_a_newly_declared_field_counts_for_an_approval_and_leaves_stored_ones_alone(monkeypatch):
    stored = {"label": "TLS", "content": "", "action": "pin", "query": "Which?", "paths": ["a/*"], "importance": 7}
    released = "bc24c750f50a2e4bfc0728f0e2762a55"
    assert proposals._digest(Node(stored), []) == released

    monkeypatch.setattr(proposals, "SUBSTANCE", proposals.SUBSTANCE | {"scope", "importance"})

    assert proposals._digest(Node(stored), []) == released
    assert proposals._digest(Node({**stored, "scope": "Public hosts"}), []) != released
