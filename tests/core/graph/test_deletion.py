"""What goes with a deleted node."""

import json

from decisis.client import operations
from tests.support import ids, problems


async def words(api):
    return json.dumps(await api.cypher("MATCH (n {tenant: $tenant}) RETURN properties(n) AS n"), default=str)


async def preview(api, id):
    return ids(await api.ask(operations.DELETION_PREVIEW, id=id))


async def test_a_decision_takes_its_revisit_and_former_options_along(api):
    await api.log("d")
    await api.ask(operations.DECISION_REVISIT, decision="d", notes="Private words", id="r")
    await api.add("o", "OPTION", label="Private option")
    await api.link("d", "REJECTED", "o")
    await api.unlink("d", "REJECTED", "o")
    assert await preview(api, "d") == ["d", "o", "r"]

    await api.delete("d")

    assert "Private" not in await words(api)
    assert await preview(api, "d") == []


async def test_a_revisit_that_leads_on_stays(api):
    await api.log_all([{"id": id, "label": id} for id in ("d", "next")])
    await api.ask(operations.DECISION_REVISIT, decision="d", notes="We turn", id="r")
    await api.link("r", "LEADS_TO", "next")

    await api.delete("d")

    assert await api.node("r") == {"id": "r"}


async def test_the_reason_of_a_deleted_successor_leaves_the_history_of_the_old_node(api):
    await api.log_all([{"id": id, "label": id} for id in ("old", "undone", "kept", "new")])
    for id, reason in (("undone", "Private first"), ("kept", "Public reason")):
        await api.supersede("old", id, rationale=reason)
        await api.unlink(id, "SUPERSEDES", "old")
    await api.supersede("old", "new", rationale="Private second")

    await api.delete("new")
    await api.delete("undone")

    assert "Private" not in await words(api)
    assert "Public reason" in await words(api)
    assert await problems(api) == []


async def test_the_preview_names_a_learning_that_rests_on_the_note_alone(api):
    note = await api.note("Never deploy on a Friday", "learning")
    [learning] = await api.consolidated()

    assert await preview(api, note) == [note, learning["id"]]
