"""Consolidates waiting notes in the background, oldest first."""

import asyncio
import contextlib
import logging
import time
import uuid
from dataclasses import dataclass

from decisis.core.graph.change import Change, run_change
from decisis.core.graph.listing import named_workspaces
from decisis.core.graph.nodes import Node
from decisis.core.learnings.entailment import Entailment
from decisis.core.learnings.merge import merge_note
from decisis.core.learnings.neighbours import Neighbourhood, neighbourhood_of
from decisis.core.learnings.triggers import next_version
from decisis.core.search.catching_up import SHORT_BACKLOG_SECONDS
from decisis.core.search.engine import SearchEngine
from decisis.model.enums import Kind, Status
from decisis.model.errors import SetupError, Unavailable
from decisis.model.settings import Settings
from decisis.store import NO_TENANT, Database

logger = logging.getLogger(__name__)

# Notes per tenant in one round.
_BATCH = 8
_POLL_SECONDS = 2
# Skip a tenant that another process served this recently, which may avoid loading the model.
_YIELD_SECONDS = 10
_RETRY_SECONDS = 60
_UNLOAD_SECONDS = 600
_TRIES = 3
_NOTES = {"kinds": [Kind.OBSERVATION.value, Kind.ACTION.value, Kind.LEARNING.value]}


@dataclass(frozen=True)
class Consolidation:
    waiting: int
    activity: str | None
    blocked_by: str | None


class Consolidator:
    """Several processes may run one: each step uses optimistic locking."""

    def __init__(self, database: Database, search: SearchEngine, settings: Settings) -> None:
        self._database, self._search = database, search
        self._name = uuid.uuid4().hex
        self.entailment = Entailment(settings)
        self._woken = asyncio.Event()
        self._requests: dict[asyncio.Event, tuple[str, list[str] | None]] = {}
        self._failures: dict[tuple[str | None, str], int] = {}
        self._blocked_by: str | None = None
        self._blocked_until = 0.0

    async def state(self, database: Database, workspaces: list[str] | None = None) -> Consolidation:
        [row] = await database.read("learnings/count_waiting", workspaces=named_workspaces(workspaces))
        step = self.entailment.step
        if not row["count"]:
            return Consolidation(0, None, None)
        return Consolidation(row["count"], str(step) if step else None, None if step else self._blocked_by)

    async def consolidate(self, database: Database, workspaces: list[str] | None, seconds: float) -> Consolidation:
        """Puts these notes first, and waits until they are done, the work is blocked, or time runs out."""
        assert database.tenant is not None
        done = asyncio.Event()
        self._requests[done] = database.tenant, named_workspaces(workspaces)
        self._blocked_until = 0
        self._woken.set()
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), seconds)
        finally:
            del self._requests[done]
        return await self.state(database, workspaces)

    async def run(self) -> None:
        last_busy = time.monotonic()
        try:
            while True:
                self._woken.clear()
                if await self._round():
                    last_busy = time.monotonic()
                    continue
                if time.monotonic() - last_busy > _UNLOAD_SECONDS:
                    await self.entailment.close()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)
        finally:
            await self.entailment.close()

    async def _round(self) -> bool:
        """A batch for each tenant. True if there may be more to do at once."""
        busy, tenant = await self._serve_requests(), NO_TENANT
        try:
            while rows := await self._database.read("learnings/next_tenant_with_notes", after=tenant):
                busy |= await self._batch(tenant := rows[0]["tenant"], None, yields=True)
                busy |= await self._serve_requests()
        except Exception as error:
            _log(error)
        return busy

    async def _serve_requests(self) -> bool:
        busy = False
        for done, (tenant, workspaces) in list(self._requests.items()):
            if not done.is_set():
                if await self._batch(tenant, workspaces, yields=False):
                    busy = True
                else:
                    done.set()
        return busy

    async def _batch(self, tenant: str, workspaces: list[str] | None, *, yields: bool) -> bool:
        """Returns whether it found work."""
        if time.monotonic() < self._blocked_until:
            return False
        database = self._database.for_tenant(tenant)
        try:
            await self._search.indexer.catch_up(tenant, SHORT_BACKLOG_SECONDS, _NOTES)
            rows = await database.read(
                "learnings/waiting",
                workspaces=workspaces,
                worker=self._name,
                yieldSeconds=_YIELD_SECONDS if yields else 0,
                limit=_BATCH,
            )
            for row in rows:
                if not await self._step(database, Node(row["note"])):
                    break
        except SetupError as error:
            if self._blocked_by != str(error):
                logger.warning("Notes are stored and served, but not consolidated. %s", error)
            self._blocked_by, self._blocked_until = str(error), time.monotonic() + _RETRY_SECONDS
            return False
        except Exception as error:
            _log(error)
            return False
        if rows:
            self._blocked_by = None
        return bool(rows)

    async def _step(self, database: Database, note: Node) -> bool:
        """False on a version conflict. A note that keeps failing is left unmerged, so it blocks no others."""
        key = database.tenant, note.id
        nearby: Neighbourhood | None = None

        async def work(change: Change) -> None:
            version = await next_version(change)
            if nearby is not None and nearby.version != version:
                raise _StaleVersion
            await change.transaction.lock("supersession")
            await change.lock([note.id])
            if not await change.transaction.write("learnings/take_note", id=note.id, worker=self._name, now=change.now):
                raise _StaleVersion
            if note.status in (Status.ACTIVE, Status.COMPLETED) and self._failures.get(key, 0) <= _TRIES:
                await merge_note(change, note, nearby.neighbours if nearby else [])

        try:
            if self._failures.get(key, 0) < _TRIES:
                nearby = await neighbourhood_of(database, note, self._search.generations.current, self.entailment)
            await run_change(database, work)
        except _StaleVersion:
            return False
        except (SetupError, Unavailable):
            raise
        except Exception:
            self._failures[key] = self._failures.get(key, 0) + 1
            raise
        if self._failures.pop(key, 0) >= _TRIES:
            logger.error("The note %r could not be compared with others, and stays alone.", note.id)
        return True


class _StaleVersion(Exception):
    pass


def _log(error: Exception) -> None:
    logger.warning("Consolidation will be tried again.", exc_info=None if isinstance(error, Unavailable) else error)
