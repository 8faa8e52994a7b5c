"""Lets a search see the writes that the indexer has not reached.

A search's statement includes search/waiting, with the parameter that `waiting_for` gives. The search then hands the
`indexState` of the answer to `catch_up`, which returns at once if nothing waits.
"""

from dataclasses import dataclass

from decisis.core.search import backlog, unindexed
from decisis.core.search.filters import SearchFilter
from decisis.core.search.generations import Generation
from decisis.core.search.indexer import Indexer
from decisis.core.search.unindexed import Unindexed
from decisis.store import Database

# A few writes are waited for even if Neo4j is slow just then. An import is not.
SHORT_BACKLOG = 64
SHORT_BACKLOG_SECONDS = 15
LONG_BACKLOG_SECONDS = 2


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


def waiting_for(within: SearchFilter) -> dict[str, object]:
    return {"limit": unindexed.MOST_NODES + 1}


async def catch_up(
    indexer: Indexer, database: Database, generation: Generation, within: SearchFilter, state: IndexState
) -> CaughtUp:
    fresh = await unindexed.embed_unindexed(database, generation, state.waiting, within)
    if fresh is not None:
        # Under a steady stream of writes the indexer finds no pause, and each search would have more to score.
        if len(state.waiting) >= unindexed.MOST_NODES // 2:
            indexer.start(within.scope.tenant)
        return CaughtUp(fresh, state.failed)

    waiting = await backlog.measure(database)
    is_short = waiting.unindexed - waiting.failed <= SHORT_BACKLOG
    await indexer.catch_up(within.scope.tenant, SHORT_BACKLOG_SECONDS if is_short else LONG_BACKLOG_SECONDS)
    return CaughtUp({}, (await backlog.measure(database)).unindexed, has_waited=True)
