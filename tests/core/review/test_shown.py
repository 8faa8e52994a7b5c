"""What a decision's author was shown is kept, and its review has no hindsight."""

import pytest

from decisis.client import operations
from decisis.core.backup.texts import rewritten
from tests.support import everything

LABEL = "Give a discount of 30% to keep the customer"
SHOWN = "... on Decision { shown { kind isWarning isUnanswered decision { id } } }"
WARNING = {"kind": "FAILED_BEFORE", "isWarning": True, "isUnanswered": True, "decision": {"id": "first"}}


async def log_reviewed(api, id, **fields):
    return await api.ask(operations.DECISION_LOG, input={"id": id, "label": LABEL, **fields}, review=True)


async def reviewed(api, id):
    found = await api.ask(f'{{ decisionReview(id: "{id}") {{ findings {{ kind decision {{ id }} }} }} }}')
    return {one["decision"]["id"]: one["kind"] for one in found["findings"]}


async def unanswered(api, wanted="true"):
    page = await api.ask(f"{{ nodes(filter: {{hasUnansweredWarning: {wanted}}}) {{ nodes {{ id }} }} }}")
    return {node["id"] for node in page["nodes"]}


@pytest.fixture
async def warned(api):
    await api.log("first", label=LABEL, action="Big_Discount", outcome="FAILED", outcomeNotes="They left anyway.")
    await log_reviewed(api, "second")
    return api


async def test_it_is_kept_without_a_revision_and_nothing_later_changes_it(warned):
    api = warned
    assert await api.node("second", f"revision {SHOWN}") == {"revision": 1, "shown": [WARNING]}

    await api.outcome("first", "SUCCESSFUL")
    await api.log("third", label=LABEL, outcome="FAILED")
    await log_reviewed(api, "second")
    await api.ask(operations.DECISION_SHOW, id="second")
    await api.outcome("second", "FAILED")

    assert await api.node("second", SHOWN) == {"shown": [WARNING]}
    story = await api.ask('{ decisionContext(id: "second") { replay { shown { decision { outcome } } } } }')
    assert story["replay"]["shown"] == [{"decision": {"outcome": "FAILED"}}]
    assert await api.node("third", SHOWN) == {"shown": []}
    assert await reviewed(api, "second") == {"first": "FAILED_BEFORE"}


async def test_a_deleted_one_is_null_and_needs_no_answer(warned):
    await warned.ask('mutation { nodeDelete(id: "first") { deleted } }')

    assert await warned.node("second", SHOWN) == {"shown": [{**WARNING, "isUnanswered": False, "decision": None}]}
    assert await unanswered(warned) == set()


@pytest.mark.parametrize(
    "answer",
    [
        'graphAdd(edges: [{from: "first", to: "second", type: INFORMED}])',
        'nodeSupersede(old: "first", new: "second")',
        'nodeUpdate(id: "second", changes: {isException: true, exceptionType: "vip", policyApplied: "big_discount"})',
        'decisionLog(input: {label: "x", isException: true, exceptionType: "vip", policyApplied: "first", supersedes: ["second"]})',
    ],
)
async def test_a_warning_is_unanswered_until_it_is_cited_superseded_or_excepted(warned, answer):
    async def counted():
        return (await warned.ask("{ trackRecord { unanswered { decisions } } }"))["unanswered"]["decisions"]

    assert (await unanswered(warned), await unanswered(warned, "false"), await counted()) == ({"second"}, {"first"}, 1)

    assert await warned.ask(f"mutation {{ {answer} {{ userErrors {{ message }} }} }}") == {"userErrors": []}

    assert (await unanswered(warned), await counted()) == (set(), 0)


async def test_one_that_was_stored_unreviewed_keeps_what_its_author_is_shown_afterwards(api):
    await api.log("first", label=LABEL, outcome="FAILED")
    await api.log("second", label=LABEL)
    await reviewed(api, "second")
    await api.ask(
        'mutation { decisionRecordOutcome(input: {decision: "second", result: PARTIAL}) { review { findings { kind } } } }'
    )
    assert await api.node("second", SHOWN) == {"shown": []}

    await api.ask(operations.DECISION_SHOW, id="second")

    story = await api.ask(f'{{ decisionContext(id: "second") {{ replay {{ decision {{ {SHOWN} }} }} }} }}')
    assert story["replay"]["decision"] == await api.node("second", SHOWN) == {"shown": [WARNING]}


async def test_a_review_knows_nothing_later_unless_the_proposal_is_still_open(api):
    await api.log("first", label=LABEL)
    await api.log("second", label=LABEL)
    await api.log("open", label=LABEL, status="PROPOSED")
    await api.ask('mutation { nodeUpdate(id: "first", changes: {status: DEPRECATED}) { node { id } } }')
    await api.log("third", label=LABEL, outcome="FAILED")

    assert await reviewed(api, "first") == {}
    assert await reviewed(api, "second") == {"first": "STANDING"}
    assert (await reviewed(api, "open"))["third"] == "FAILED_BEFORE"


async def test_a_backdated_one_is_reviewed_by_the_dates(api):
    await api.log("june", label=LABEL, createdAt="2024-06-01")
    await api.log("march", label=LABEL, createdAt="2024-03-01")
    await api.outcome("march", "FAILED", createdAt="2024-09-01")

    assert (await reviewed(api, "march"), await reviewed(api, "june")) == ({}, {"march": "STANDING"})


async def test_only_the_key_that_logged_it_has_findings_kept(api):
    await api.log("first", label=LABEL, outcome="FAILED")
    await api.log("second", label=LABEL)

    await api.as_proposer().ask(operations.DECISION_SHOW, id="second")
    await log_reviewed(api.as_proposer(), "own")

    assert (await api.node("second", SHOWN), await unanswered(api)) == ({"shown": []}, {"own"})


async def test_keeping_them_leaves_the_revision_and_an_approval_alone(api):
    await api.log("first", label=LABEL, outcome="FAILED")
    await api.log("second", label=LABEL, status="PROPOSED")
    await api.ask('mutation { decisionAccept(id: "second") { decision { id } } }')
    state = "revision updatedAt history { changes { field } } ... on Decision { approval { isOutdated } }"
    before = await api.node("second", state)

    await api.ask(operations.DECISION_SHOW, id="second")

    assert await api.node("second", f"{state} {SHOWN}") == before | {"shown": [WARNING]}


async def test_they_survive_a_restore_and_hold_no_text_to_rewrite(warned, other_api):
    records = await everything(warned)

    await other_api.ask(operations.RESTORE, records=records, dryRun=False)

    assert (await other_api.node("second", SHOWN), await unanswered(other_api)) == ({"shown": [WARNING]}, {"second"})
    [kept] = [one["properties"] for one in records if "warnedOf" in one.get("properties", ())]
    assert "anyway" not in str(kept)
    assert not {"shownFindings", "warnedOf"} & rewritten(kept, lambda *_: "gone").keys()
