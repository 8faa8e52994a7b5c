"""Lets a search see the writes that the indexer has not reached.

A search's statement includes search/waiting, with the parameter that `waiting_for` gives. The search then hands the
`indexState` of the answer to `catch_up`, which returns at once if nothing waits.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from decisis.core.search import backlog, unindexed
from decisis.core.search.filters import SearchFilter
from decisis.core.search.generations import Generation
from decisis.core.search.index_queue import VERY_LONG
from decisis.core.search.indexer import Indexer
from decisis.core.search.unindexed import Unindexed
from decisis.store import Database

# A few writes are waited for even if Neo4j is slow just then. An import is not.
SHORT_BACKLOG = 64
SHORT_BACKLOG_SECONDS = 15
LONG_BACKLOG_SECONDS = 2

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@dataclass(frozen=True)
class IndexState:
    generation: int | None
    waiting: list[str]
    failed: int

    @property
    def is_behind(self) -> bool:
        return bool(self.waiting or self.failed)


@dataclass(frozen=True)
class CaughtUp:
    unindexed: dict[str, Unindexed]
    """The nodes that are not indexed yet, and are scored in this process."""
    unseen: int
    """How many others are not indexed."""
    has_waited: bool = False
    """If so, the indexes have changed, and what was read from them has to be read again."""


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """The searches inside wait no longer than this in all, and not at all for a very long record."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def waiting_for(within: SearchFilter) -> dict[str, object]:
    return backlog.conditions(within.wanted) | {"kinds": within.kinds, "limit": backlog.FEW + 1}


async def catch_up(
    indexer: Indexer, database: Database, generation: Generation, within: SearchFilter, state: IndexState
) -> CaughtUp:
    """A few short nodes are scored in this process. More are waited for, and the latest of what is left are scored."""
    tenant, conditions, deadline = within.scope.tenant, waiting_for(within), _deadline.get()
    fresh = await unindexed.embed_all(database, generation, state.waiting)
    # Under a steady stream of writes the indexer finds no pause, and each search would have more to score.
    if fresh is None or len(state.waiting) >= backlog.FEW // 2:
        indexer.start(tenant)
    if fresh is not None:
        return CaughtUp(fresh, state.failed)

    count, nodes = await backlog.within(database, conditions)
    seconds: float = SHORT_BACKLOG_SECONDS if count <= SHORT_BACKLOG else LONG_BACKLOG_SECONDS
    if deadline is not None:
        seconds = min(seconds, deadline - time.monotonic())
    failed, listed = state.failed, {node.id for node in nodes}
    awaited = [node for node in nodes if deadline is None or node.length <= VERY_LONG] if seconds > 0 else []
    # The indexer may also have finished with some since the search read the indexes.
    has_changed = bool(awaited) or not listed.issuperset(state.waiting)
    if awaited:
        await indexer.index(tenant, awaited, seconds)
        count, nodes = await backlog.within(database, conditions)
    if has_changed:
        [row] = await database.read("search/waiting", waiting=conditions)
        failed = row["indexState"]["failed"]
    fresh = await unindexed.embed_some(database, generation, [node for node in nodes if not node.is_bulk])
    whole = sum(node.id in fresh and node.length <= unindexed.BEGINNING for node in nodes)
    return CaughtUp(fresh, failed + count - whole, has_waited=has_changed)
