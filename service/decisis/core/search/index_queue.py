"""One tenant's nodes that wait to be indexed. Short ones go first, and those that a search waits for at once."""

import asyncio
import contextlib
import logging
from collections.abc import Collection, Sequence
from itertools import groupby

from decisis.core.search import batches
from decisis.core.search.backlog import BATCH, Waiting
from decisis.core.search.documents import read_documents
from decisis.core.search.generations import Generations
from decisis.model.errors import Unavailable
from decisis.store import Database

logger = logging.getLogger(__name__)

# In characters. Up to the first length, nodes keep their order. From the second, they take seconds, and have a lane
# of their own.
_SHORT, VERY_LONG = 2_000, 50_000
_MOST_KNOWN = 10_000
_RETRY_SECONDS = 300
_TRIES = 3


class IndexQueue:
    """A job indexes the nodes of one commit, and no node is in two jobs at once."""

    def __init__(self, database: Database, generations: Generations) -> None:
        self._database, self._generations = database, generations
        self._known: dict[str, Waiting] = {}
        self._has_unread = False
        self._reading, self._long_lane = asyncio.Lock(), asyncio.Lock()
        self._lanes: list[asyncio.Task[None]] = []
        self._jobs: dict[str, asyncio.Task[bool]] = {}

    def start(self) -> None:
        self._has_unread = True
        self._lanes = [lane for lane in self._lanes if not lane.done()]
        self._lanes += [asyncio.create_task(self._lane()) for _ in range(batches.LANES - len(self._lanes))]

    async def stop(self) -> None:
        tasks = [*self._lanes, *self._jobs.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def index(self, nodes: Sequence[Waiting]) -> bool:
        """Indexes these ahead of the others. False if indexing failed. What has begun outlasts a cancellation."""
        groups = groupby(sorted(nodes, key=lambda node: (_urgency(node), _turn(node))), _urgency)
        pending = (some for _, group in groups for some in batches.commits(group, _length))

        async def lane() -> bool:
            for some in pending:
                # A job that has begun may have read a node before the write that the caller waits for.
                begun = [node for node in some if node.id in self._jobs]
                if not (await _finished(self._begin(some)) and await _finished(self._begin(begun))):
                    return False
            return True

        return all(await asyncio.gather(*(lane() for _ in range(batches.LANES))))

    async def _lane(self) -> None:
        try:
            while jobs := await self._begin_next():
                if not await _finished(jobs):
                    self._known.clear()
                    return
        except Exception as error:
            log_failure(error)

    async def _begin_next(self) -> set[asyncio.Task[bool]]:
        """It reads on past the long nodes, since short ones may have been written after them."""
        async with self._reading:
            while (
                self._has_unread
                and len(self._known) + len(self._jobs) < _MOST_KNOWN
                and self._short_ones() < BATCH // 4
            ):
                self._has_unread = False
                [row] = await self._database.read(
                    "search/next_batch",
                    retrySeconds=_RETRY_SECONDS,
                    limit=BATCH,
                    asked={"known": [*self._known, *self._jobs]},
                )
                self._has_unread |= len(row["nodes"]) == BATCH
                for node in (Waiting(*found) for found in row["nodes"]):
                    if node.length > VERY_LONG:
                        self._begin([node])
                    else:
                        self._known[node.id] = node
                # Otherwise a steady stream of writes would keep it reading.
                if len(row["nodes"]) < BATCH:
                    break
            return self._begin(next(batches.commits(sorted(self._known.values(), key=_turn), _length), []))

    def _short_ones(self) -> int:
        return sum(node.length <= _SHORT for node in self._known.values())

    def _begin(self, nodes: Sequence[Waiting]) -> set[asyncio.Task[bool]]:
        """Returns the jobs that these nodes are in, after making one for those that are in none."""
        if new := [node for node in nodes if node.id not in self._jobs]:
            job = asyncio.create_task(self._job(new))
            self._jobs.update({node.id: job for node in new})
        for node in nodes:
            self._known.pop(node.id, None)
        return {self._jobs[node.id] for node in nodes}

    async def _job(self, nodes: list[Waiting]) -> bool:
        ids = [node.id for node in nodes]
        try:
            async with self._long_lane if nodes[0].length > VERY_LONG else contextlib.nullcontext():
                for _ in range(_TRIES):
                    if not (ids := await self._index(ids)):
                        break
                    # A deletion, another process or a change of model came first.
                    await self._generations.follow()
                    await asyncio.sleep(0.05)
            return True
        except Exception as error:
            log_failure(error)
            return False
        finally:
            for node in nodes:
                del self._jobs[node.id]

    async def _index(self, ids: list[str]) -> list[str]:
        """Returns those that were overtaken."""
        generation = self._generations.current
        batch = [one for one in await read_documents(self._database, ids, generation.number) if one.is_waiting]
        errors = await batches.index_all(self._database, generation, batch, unqueue=True)
        return [document.node.id for document in batch if document.node.id not in errors]


def log_failure(error: Exception) -> None:
    logger.warning("Indexing will be tried again.", exc_info=None if isinstance(error, Unavailable) else error)


async def _finished(jobs: Collection[asyncio.Task[bool]]) -> bool:
    return all([await asyncio.shield(job) for job in jobs])


def _urgency(node: Waiting) -> tuple[bool, bool]:
    return node.length > VERY_LONG, node.is_bulk


def _turn(node: Waiting) -> int:
    return max(node.length, _SHORT)


def _length(node: Waiting) -> int:
    return node.length
