"""Works off the nodes that wait to be indexed, in the background, and lets a search wait for its tenant's."""

import asyncio
import contextlib
import logging
from collections import defaultdict

from decisis.core.search import batches
from decisis.core.search.batches import BATCH
from decisis.core.search.documents import read_documents
from decisis.core.search.generations import Generations
from decisis.model.errors import Unavailable
from decisis.store import NO_TENANT, Database

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 300
# How soon the writes of other processes are noticed when nobody searches.
_POLL_SECONDS = 2
# Writes come in runs, and one commit for twenty entries costs little more than a commit for one.
# So it waits for a pause in them, though not for ever.
_PAUSE_SECONDS = 0.1
_GATHER_SECONDS = 2


class Indexer:
    """Each tenant has a worker of its own, so one tenant's import does not hold up another's search."""

    def __init__(self, database: Database, generations: Generations) -> None:
        self._database, self._generations = database, generations
        self._written = asyncio.Event()
        self._workers: dict[str, asyncio.Task[None]] = {}
        self._searches: dict[str, list[asyncio.Event]] = defaultdict(list)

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
                    _log(error)
                await self._rest()
        finally:
            tasks = list(self._workers.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def catch_up(self, tenant: str, seconds: float) -> None:
        """Returns once what was written before this call is indexed, or indexing fails, or time runs out."""
        done = asyncio.Event()
        self._searches[tenant].append(done)
        self.start(tenant)
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), seconds)
        finally:
            self._searches[tenant].remove(done)

    async def _rest(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._written.wait(), _POLL_SECONDS)
            async with asyncio.timeout(_GATHER_SECONDS):
                while self._written.is_set():
                    self._written.clear()
                    await asyncio.sleep(_PAUSE_SECONDS)

    def start(self, tenant: str) -> None:
        """Begins on the tenant's waiting nodes at once, and does not wait for them."""
        if tenant not in self._workers or self._workers[tenant].done():
            self._workers[tenant] = asyncio.create_task(self._work(tenant))

    async def _work(self, tenant: str) -> None:
        database = self._database.for_tenant(tenant)
        try:
            while True:
                # Only a batch that is read after a search began is sure to hold the writes before that search.
                searches = list(self._searches[tenant])
                if await self._index_batch(database):
                    for search in searches:
                        search.set()
                    if all(search.is_set() for search in self._searches[tenant]):
                        return
        except Exception as error:
            _log(error)
            for search in self._searches[tenant]:
                search.set()

    async def _index_batch(self, database: Database) -> bool:
        """True if that was the last."""
        generation = self._generations.current
        [row] = await database.read("search/next_batch", retrySeconds=_RETRY_SECONDS, limit=BATCH)
        if not row["ids"]:
            return True
        batch = await read_documents(database, row["ids"], generation.number)
        errors = await batches.index_all(database, generation, batch, unqueue=True)
        if len(errors) < len(batch):
            # A deletion, another process or a change of model came first.
            await self._generations.follow()
            await asyncio.sleep(0.05)
        return len(errors) == len(batch) and len(row["ids"]) < BATCH


def _log(error: Exception) -> None:
    logger.warning("Indexing will be tried again.", exc_info=None if isinstance(error, Unavailable) else error)
