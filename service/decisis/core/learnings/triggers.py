"""Updates learnings in the transaction of any change to their notes."""

from decisis.core.graph.change import Change, Effects
from decisis.core.graph.lookup import neighbours
from decisis.core.graph.nodes import Node
from decisis.core.learnings.evidence import reweigh
from decisis.model.enums import Direction, EdgeType, Kind

_SIDES = (EdgeType.INFORMED, EdgeType.CONTRADICTS)
# The properties of a note that a learning's weights, tags, subjects and paths follow from.
_EVIDENCE = {"status", "label", "content", "tags", "subjects"}


async def next_version(change: Change) -> int:
    """Locks the tenant's learnings and returns their version before this change, which increments it.

    Consolidation uses optimistic locking: a note that was judged against an older version is judged again.
    """
    [row] = await change.transaction.write("learnings/next_version")
    return int(row["version"])


async def update_learnings(change: Change, effects: Effects) -> None:
    edges = [
        (source, target) for source, type, target, kind in effects.edges if kind is Kind.LEARNING and type in _SIDES
    ]
    ids = {end for edge in edges for end in edge} | {id for id, keys in effects.revised.items() if keys & _EVIDENCE}
    if not ids:
        return
    [affected] = await change.transaction.read("learnings/affected", ids=sorted(ids))
    if not affected["ids"]:
        return
    await next_version(change)
    await change.lock(affected["ids"])
    await _reinstate(change, await reweigh(change, affected["ids"], change.author))
    if edges:
        await change.transaction.write("learnings/requeue", ids=[source for source, _ in edges])


async def _reinstate(change: Change, emptied: list[Node]) -> None:
    """Restores the learnings that these emptied ones superseded."""
    superseded = await neighbours(change.transaction, emptied, Direction.OUTGOING, [EdgeType.SUPERSEDES])
    for learning, older in zip(emptied, superseded, strict=True):
        for old in older:
            await change.transaction.lock("supersession")
            await change.lock([old.id])
            await change.unlink(learning.id, EdgeType.SUPERSEDES, old.id, change.author)
            await change.rederive([old.id], change.author)
