import json

import pytest

from decisis.client import operations
from decisis.store import migrate
from decisis.store.migrations import migrations
from tests.core.graph.test_proposers import exported
from tests.core.learnings.test_consolidation import KEPT, KEPT_AGAIN, RESET, RESET_AGAIN
from tests.support import ERRORS, Refused, ids, problems

DETACH = f"mutation($learning: ID!, $note: ID!) {{ learningDetach(learning: $learning, note: $note) {{ {ERRORS} }} }}"


async def test_a_detached_note_stays_detached(api):
    for id in "abc":
        await api.note("Lunch is at noon", id=id, author=id)
    [before] = await api.consolidated()

    await api.ask(DETACH, learning=before["id"], note="a")
    await api.unlink("b", "INFORMED", before["id"])
    assert (await api.learnings())[0]["confidence"] < before["confidence"]
    await api.note("Lunch is at noon", id="d")

    assert [ids(one["evidence"]) for one in await api.consolidated()] == [["d", "c"]]
    assert {one["note"]["id"] for one in (await api.context("lunch"))["notes"]} == {"a", "b"}
    with pytest.raises(Refused, match="neither for nor against"):
        await api.ask(DETACH, learning=before["id"], note=await api.note("SHOP-1 is open"))


async def test_a_detached_lesson_gets_a_learning_of_its_own_and_one_with_no_note_is_deprecated(api):
    await api.note("Lunch is at noon", id="seen")
    await api.note("Lunch is at noon.", "learning", id="lesson")
    [first] = await api.consolidated()

    await api.ask(DETACH, learning=first["id"], note="lesson")
    assert sorted((one["content"], ids(one["evidence"])) for one in await api.consolidated()) == [
        ("Lunch is at noon", ["seen"]),
        ("Lunch is at noon.", ["lesson"]),
    ]

    await api.ask(DETACH, learning=first["id"], note="seen")
    assert ids(await api.consolidated(statuses=["DEPRECATED"])) == [first["id"]]


async def test_a_person_can_dispute_a_learning_and_take_that_back(api):
    await api.note("Lunch is at noon", "learning")
    [learning] = await api.consolidated()
    await api.add("objection")

    await api.link("objection", "CONTRADICTS", learning["id"])
    assert ids(await api.learnings(disputed=True)) == [learning["id"]]
    await api.ask(DETACH, learning=learning["id"], note="objection")

    assert [one["disputed"] for one in await api.learnings()] == [False]
    with pytest.raises(Refused, match="its notes decide"):
        await api.update(learning["id"], confidence=1)


@pytest.mark.parametrize("detached_first", [False, True])
async def test_a_deleted_note_leaves_no_word_behind(api, detached_first):
    await api.note("The key hunter2 is in vault/hunter2.txt", "learning", id="secret", tags=["hunter2"])
    [learning] = await api.consolidated()
    await api.add("other", label="The key is in the vault")
    await api.link("other", "INFORMED", learning["id"])
    await api.context("the key")
    await api.vote("secret", True, reason="hunter2 worked")
    if detached_first:
        await api.ask(DETACH, learning=learning["id"], note="secret")

    await api.delete("secret")

    everything = await api.cypher("MATCH (n {tenant: $tenant}) RETURN properties(n)")
    assert "hunter2" not in json.dumps(everything, default=str)
    assert [one["learning"]["content"] for one in (await api.context("the key"))["learnings"]] == [
        "The key is in the vault"
    ]


async def test_a_learning_goes_with_its_last_note(api):
    await api.note("The key is hunter2", "learning", id="secret")
    [learning] = await api.consolidated()

    await api.delete("secret")

    assert await api.node(learning["id"]) is None


WRONG, RIGHT = "The API allows 100 requests a minute", "The API allows 1000 requests a minute"


async def served(api, topic):
    found = await api.context(topic)
    return [one["learning"]["content"] for one in found["learnings"]], ids(one["note"] for one in found["notes"])


@pytest.mark.parametrize("field", ["content", "label"])
async def test_a_rewording_stays_whatever_happens_to_the_notes(api, field):
    for id in "abc":
        await api.note(WRONG, id=id, author=id)
    [learning] = await api.consolidated()
    await api.update(learning["id"], **{field: RIGHT})

    for loss in (
        lambda: api.ask(DETACH, learning=learning["id"], note="c"),
        lambda: api.update("b", status="REJECTED"),
        lambda: api.delete("a"),
    ):
        await loss()
        assert (await served(api, "How many requests does the API allow?"))[0] == [RIGHT]
    assert await api.learnings("label isReworded") == [{"label": RIGHT, "isReworded": True}]
    await api.indexed()
    assert await problems(api) == []


async def test_notes_dispute_a_rewording_and_do_not_supersede_it(api):
    await api.note(RESET)
    await api.note(RESET_AGAIN, author="b")
    [learning] = await api.consolidated()
    await api.update(learning["id"], content="The staging database is reset every night, at two.")

    for author, text in enumerate((KEPT, KEPT_AGAIN, KEPT)):
        await api.note(text, author=str(author))

    assert {"id": learning["id"], "disputed": True} in await api.consolidated("id disputed")


@pytest.mark.parametrize("way", ["migration", "restore"])
async def test_a_rewording_that_a_release_stored_stays(api, other_api, way):
    for id in "ab":
        await api.note(WRONG, id=id, author=id)
    await api.note("Lunch is at noon", "learning")
    [id] = [one["id"] for one in await api.consolidated() if one["content"] == WRONG]
    await api.update(id, content=RIGHT)
    await api.cypher("MATCH (one:Node {tenant: $tenant, id: $id}) SET one.wordedBy = 'b'", id=id)

    if way == "migration":
        number = next(number for number, name in migrations().items() if name.endswith("_wording"))
        await api.cypher("MATCH (one:DecisisMigration) WHERE one.number >= $number DELETE one", number=number)
        await migrate(api.services.database, lambda _: None)
    else:
        records, api = await exported(api), other_api
        await api.ask(operations.RESTORE, records=records, dryRun=False)
    await api.ask(DETACH, learning=id, note="b")

    found = await api.learnings("content isReworded")
    assert {one["content"]: one["isReworded"] for one in found} == {RIGHT: True, "Lunch is at noon": False}


@pytest.mark.parametrize("status", ["REJECTED", "DEPRECATED"])
async def test_a_learning_that_was_turned_down_stays_out_until_it_is_reopened(api, status):
    await api.note(RESET, author="a")
    await api.note(RESET_AGAIN, author="b")
    [learning] = await api.consolidated()
    await api.update(learning["id"], status=status, rationale="Only in May")

    await api.note(RESET_AGAIN, author="c")
    await api.note(RESET, "learning", author="d")

    assert await api.consolidated() == [] and await served(api, "staging database") == ([], [])
    assert await api.learnings("evidenceCount notedAgain", statuses=[status]) == [{"evidenceCount": 4, "notedAgain": 2}]
    for _ in range(2):
        await api.ask(operations.NODE_REOPEN, id=learning["id"])
    assert await api.learnings("id notedAgain rationale") == [
        {"id": learning["id"], "notedAgain": 0, "rationale": None}
    ]


async def test_only_what_was_rejected_is_reopened_and_it_waits_to_replace_again(api):
    await api.log("cron")
    await api.as_proposer().log("queue", supersedes=["cron"])
    await api.ask(operations.DECISION_REJECT, id="queue", reason="Too soon")
    await api.add("note")

    await api.ask(operations.NODE_REOPEN, id="queue")

    reopened = await api.decision("queue", "status rejectionReason pendingSupersedes { id }")
    assert reopened == {"status": "PROPOSED", "rejectionReason": None, "pendingSupersedes": [{"id": "cron"}]}
    for id, code in (("cron", "CONFLICT"), ("note", "INVALID"), ("nothing", "NOT_FOUND")):
        with pytest.raises(Refused, match=code):
            await api.ask(operations.NODE_REOPEN, id=id)


async def test_age_alone_does_not_hide_a_lesson_and_what_a_threshold_hides_is_counted(api):
    lesson = "Never run the migration on the primary during business hours"
    await api.note(lesson, "learning", createdAt="2020-01-01")
    await api.consolidated()

    assert await served(api, lesson) == ([lesson], [])
    strict = await api.ask(operations.CONTEXT, topic=lesson, minConfidence=0.5, first=5)
    assert (strict["learnings"], strict["belowConfidence"]) == ([], 1)


async def test_the_notes_of_a_rejected_learning_warn_in_no_review(api):
    async def warned():
        await api.indexed()
        return await api.ask('{ review(proposal: "Upgrade the ORM") { findings(withNotes: true) { isWarning } } }')

    for author in "ab":
        await api.note("Upgrade the ORM", "done", outcome="FAILED", author=author)
    [learning] = await api.consolidated()
    assert {"isWarning": True} in (await warned())["findings"]

    await api.update(learning["id"], status="REJECTED")

    assert await warned() == {"findings": []}
