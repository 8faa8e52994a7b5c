"""Removes an edge (kept in history) or erases a node (with its history)."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from decisis.core.graph.change import Change, run_change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.graph.refusals import protected
from decisis.core.graph.subjects import bucket_of, unlink_subjects
from decisis.model.enums import EdgeType, Kind
from decisis.model.errors import Unavailable
from decisis.model.limits import Name, check
from decisis.model.record_keys import has_traces, traces
from decisis.store import Database, Runner

T = TypeVar("T")

_EXPORT_SECONDS = 20


async def remove_edge(database: Database, source: str, target: str, type: EdgeType, author: str | None = None) -> bool:
    """False if there was no such edge. Removing a SUPERSEDES edge undoes that supersession, or a pending one."""
    check(Name, source, "from")
    check(Name, target, "to")
    check(Name, author, "author")

    async def work(change: Change) -> bool:
        if type is EdgeType.SUPERSEDES:
            await change.transaction.lock("supersession")
        await change.lock([source, target])
        change.require_linkable(source, target, ())
        removed = await change.unlink(source, type, target, author)
        if removed and type in (EdgeType.SUPERSEDES, EdgeType.LEADS_TO):
            await change.rederive([target if type is EdgeType.SUPERSEDES else source], author)
        elif type is EdgeType.SUPERSEDES:
            return await change.unlink(source, EdgeType.WOULD_SUPERSEDE, target, author)
        return removed

    return await run_change(database, work)


class _Exporting(Unavailable):
    pass


async def run_erasure(database: Database, work: Callable[[Change], Awaitable[T]]) -> T:
    """Runs a change that erases, once no export is reading the history."""
    deadline = time.monotonic() + _EXPORT_SECONDS
    while True:
        try:
            return await run_change(database, work)
        except _Exporting:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.2)


async def begin_erasure(change: Change) -> None:
    [row] = await change.transaction.write("graph/begin_erasure")
    if row["isExporting"]:
        raise _Exporting(
            "An export is being read, and nothing is deleted meanwhile. Send the same request again shortly."
        )


async def erase(change: Change, id: str, *, author: str | None = None, even_if_protected: bool = False) -> bool:
    """False if it was deleted before. Options, outcomes and revisits that belong to it alone go with it."""
    await begin_erasure(change)
    await change.transaction.lock("supersession")
    await change.lock([id])
    if id in change.deleted:
        return False
    if change.require(id, ["id"]).is_protected and not even_if_protected:
        raise protected(id, ["id"])

    # Read twice: until they are locked, another node may link to one.
    await change.lock(await owned_ids(change.transaction, id))
    to_erase = [id, *await owned_ids(change.transaction, id)]
    await change.lock_owners(dict.fromkeys(to_erase), author)

    nodes = await nodes_by_id(change.transaction, to_erase)
    await _leave_traces(change, nodes[id])
    await unlink_subjects(change, to_erase)
    buckets = {node.id: ",".join(sorted(set(map(bucket_of, node.subjects)))) for node in nodes.values()}
    [row] = await change.transaction.write("graph/erase", ids=to_erase, buckets=buckets, author=author, now=change.now)
    record_erased_edges(change, row["evidence"])
    affected = set(row["affected"]).difference(to_erase)
    await change.lock(affected)
    await change.rederive(affected, author)
    await change.transaction.write("graph/forget_reasons", ids=list(affected), erased=to_erase)
    return True


async def _leave_traces(change: Change, node: Node) -> None:
    """By these an import knows the decision's record, even under another number."""
    if isinstance(state := node.record_state, dict) and isinstance(digests := state.get("digests"), dict):
        place = node.workspace, node.record_collection or "", node.record_name or "", node.record_number
        found = traces(*place, {name: str(value) for name, value in digests.items()})
        await change.transaction.write("graph/remember_deleted", ids=sorted({has_traces(node.id), *found}))


def record_erased_edges(change: Change, edges: list[list[str]]) -> None:
    change.effects.edges += [(source, EdgeType(type), target, Kind.LEARNING) for source, type, target in edges]


async def owned_ids(runner: Runner, *ids: str) -> list[str]:
    return [row["id"] for row in await runner.read("graph/owned_ids", ids=list(ids))]
