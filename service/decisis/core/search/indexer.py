"""Works off the nodes that wait to be indexed, in the background, and lets a search wait for its tenant's."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence

from decisis.core.search import backlog
from decisis.core.search.backlog import Waiting
from decisis.core.search.generations import Generations
from decisis.core.search.index_queue import VERY_LONG, IndexQueue, log_failure
from decisis.store import NO_TENANT, Database

# How soon the writes of other processes are noticed when nobody searches.
_POLL_SECONDS = 2
# Writes come in runs, and one commit for twenty entries costs little more than a commit for one.
# So it waits for a pause in them, though not for ever.
_PAUSE_SECONDS = 0.1
_GATHER_SECONDS = 2


class Indexer:
    """Each tenant has a queue of its own, so one tenant's import does not hold up another's search."""

    def __init__(self, database: Database, generations: Generations) -> None:
        self._database, self._generations = database, generations
        self._written = asyncio.Event()
        self._queues: dict[str, IndexQueue] = {}

    def note_write(self) -> None:
        self._written.set()

    async def run(self) -> None:
        """Until cancelled."""
        try:
            while True:
                try:
                    await self._generations.follow()
                    tenant = NO_TENANT
                    while rows := await self._database.read("search/next_tenant_with_backlog", after=tenant):
                        self.start(tenant := rows[0]["tenant"])
                except Exception as error:
                    log_failure(error)
                await self._rest()
        finally:
            await asyncio.gather(*(queue.stop() for queue in self._queues.values()))

    def start(self, tenant: str) -> None:
        """Begins on the tenant's waiting nodes at once, and does not wait for them."""
        self._queue(tenant).start()

    async def index(self, tenant: str, nodes: Sequence[Waiting], seconds: float) -> None:
        """Returns once these are indexed as they were before this call, or indexing fails, or time runs out."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._queue(tenant).index(nodes)

    async def catch_up(
        self,
        tenant: str,
        seconds: float,
        conditions: Mapping[str, object] | None = None,
        *,
        skips_very_long: bool = False,
    ) -> None:
        """As `index`, for all that was written before this call and meets the conditions of search/could_match."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    count, batch = await backlog.within(self._database.for_tenant(tenant), conditions or {})
                    nodes = [node for node in batch if not (skips_very_long and node.length > VERY_LONG)]
                    if not (nodes and await self._queue(tenant).index(nodes)) or count == len(batch):
                        return

    def _queue(self, tenant: str) -> IndexQueue:
        if tenant not in self._queues:
            self._queues[tenant] = IndexQueue(self._database.for_tenant(tenant), self._generations)
        return self._queues[tenant]

    async def _rest(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._written.wait(), _POLL_SECONDS)
            async with asyncio.timeout(_GATHER_SECONDS):
                while self._written.is_set():
                    self._written.clear()
                    await asyncio.sleep(_PAUSE_SECONDS)
