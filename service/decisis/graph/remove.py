"""Removes an edge, which history remembers, or erases a node, which it does not."""

from decisis.graph.change import Change, FollowUp, in_one_change
from decisis.limits import Name, check
from decisis.store import Database
from decisis.vocabulary import EdgeType


async def remove_edge(
    database: Database,
    source: str,
    target: str,
    type: EdgeType,
    author: str | None = None,
    then: FollowUp | None = None,
) -> bool:
    """False if there was no such edge. Removing a SUPERSEDES edge undoes that supersession."""
    check(Name, source, "from")
    check(Name, target, "to")
    check(Name, author, "author")

    async def work(change: Change) -> bool:
        if type is EdgeType.SUPERSEDES:
            await change.transaction.lock_guard("supersession")
        await change.lock([source, target])
        change.require_linkable(source, target, ())
        removed = await change.unlink(source, type, target, author)
        if removed and type in (EdgeType.SUPERSEDES, EdgeType.LEADS_TO):
            await change.settle([target if type is EdgeType.SUPERSEDES else source], author)
        return removed

    return await in_one_change(database, work, then)


async def erase(change: Change, id: str, *, even_if_guarded: bool = False) -> bool:
    """False if it was deleted before. Options and outcomes that belong to it alone go with it."""
    # The indexer writes behind the first guard, so it cannot bring back what is erased here.
    await change.transaction.lock_guard("search")
    await change.transaction.lock_guard("supersession")
    await change.lock([id])
    if id in change.deleted:
        return False
    (change.require if even_if_guarded else change.require_unguarded)(id, ["id"])

    # Until they are locked, another node may still claim one of them.
    await change.lock(await _belongings(change, id))
    doomed = [id, *await _belongings(change, id)]

    affected: set[str] = set()
    for erased in doomed:
        [row] = await change.transaction.write("graph/erase", id=erased)
        affected.update(row["affected"])
    affected.difference_update(doomed)
    await change.lock(affected)
    await change.settle(affected, author=None)
    return True


async def _belongings(change: Change, id: str) -> list[str]:
    return [row["id"] for row in await change.transaction.read("graph/belongings", id=id)]
