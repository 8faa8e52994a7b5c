"""Takes a note out of a learning, by detaching it or by deleting it."""

from decisis.core.graph.change import Change, run_change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.graph.remove import erase, owned_ids, run_erasure
from decisis.core.learnings.evidence import Evidence, evidence_of
from decisis.core.learnings.triggers import next_version
from decisis.model.enums import EdgeType, Kind
from decisis.model.errors import Invalid
from decisis.model.limits import Name, check
from decisis.store import Database


async def detach(database: Database, learning: str, note: str, author: str | None) -> Node:
    """Takes a note out of a learning's evidence, or out of what disputes it. The removed edge keeps it out."""
    check(Name, learning, "learning")
    check(Name, note, "note")
    check(Name, author, "author")

    async def work(change: Change) -> Node:
        await next_version(change)
        await change.lock([learning, note])
        change.require(note, ["note"])
        if (kind := change.require(learning, ["learning"]).kind) is not Kind.LEARNING:
            raise Invalid(f"{learning} is a node of kind {kind}. Name the learning first, then the note.", ["learning"])
        for type in (EdgeType.INFORMED, EdgeType.CONTRADICTS):
            await change.unlink(note, type, learning, author)
        [row] = await change.transaction.read("learnings/resting_on", id=note)
        if learning not in row["ids"]:
            raise Invalid(
                f"{note} is neither for nor against {learning}. Its evidence and disputedBy list those.", ["note"]
            )
        await change.run_triggers()
        return (await nodes_by_id(change.transaction, [learning]))[learning]

    return await run_change(database, work)


async def delete_node(database: Database, id: str, author: str | None = None) -> bool:
    """Deletes any node. A note's text is also erased from learnings and their history."""
    check(Name, id, "id")
    check(Name, author, "author")
    return await run_erasure(database, lambda change: delete_with_learnings(change, id, author))


async def delete_with_learnings(change: Change, id: str, author: str | None, *, with_subject: bool = False) -> bool:
    """With its subject, even a selection goes, and a learning that somebody has reworded."""
    await next_version(change)
    [dependent] = await change.transaction.read("learnings/resting_on", id=id)
    if not await erase(change, id, author=author, even_if_protected=with_subject):
        return False
    if dependent["ids"]:
        await change.lock(dependent["ids"])
        for learning, evidence in (await evidence_of(change.transaction, dependent["ids"])).items():
            is_theirs = with_subject and learning in dependent["supported"] and not evidence.supporting
            if is_theirs or _is_left_empty(evidence, id):
                await erase(change, learning, author=author)
        await change.run_triggers()
        await change.transaction.write("learnings/forget_words", ids=dependent["ids"], note=id, now=change.now)
    return True


def _is_left_empty(evidence: Evidence, id: str) -> bool:
    """Whether a learning has only the words and the support of this note."""
    return evidence.learning.worded_by == id and all(note.id == id for note in evidence.supporting)


async def preview_deletion(database: Database, id: str) -> list[Node]:
    """The node, and then what `delete_node` would erase with it."""
    check(Name, id, "id")
    [dependent] = await database.read("learnings/resting_on", id=id)
    learnings = [
        learning
        for learning, evidence in (await evidence_of(database, dependent["ids"])).items()
        if _is_left_empty(evidence, id)
    ]
    found = await nodes_by_id(database, ids := [id, *sorted(await owned_ids(database, id)), *learnings])
    return [found[one] for one in ids if one in found]
