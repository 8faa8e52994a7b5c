"""Brings new events to the followers in this process. One query looks for news for all of them."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from decisis.core.events.feed import (
    EVERYTHING,
    Cursor,
    Event,
    EventFilter,
    EventPage,
    end_of_feed,
    events_after,
    foreign_cursor,
)
from decisis.model.errors import Unavailable
from decisis.store import NO_TENANT, Database

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
NUMBERING_SECONDS = 5
KEPT_EVENTS = 1_000
_PAGE = 200


@dataclass
class _Tail:
    """The latest events of a tenant. A follower keeps only a cursor, and reads from Neo4j if it is further behind."""

    database: Database
    end: Cursor
    kept_after: int
    """`events` holds all from this position to the end."""
    events: deque[Event] = field(default_factory=deque)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    followers: int = 0
    is_replaced: bool = False
    reading: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def read_on(self) -> None:
        with _logged():
            end = await end_of_feed(self.database)
            if end.epoch != self.end.epoch or end.position < self.end.position:
                self.is_replaced = True
            else:
                start = end.at(max(self.end.position, end.position - KEPT_EVENTS))
                page = await events_after(self.database, start, end, EVERYTHING, KEPT_EVENTS)
                self.events.extend(page.events)
                self.end, self.kept_after = end, max(self.kept_after, end.position - KEPT_EVENTS)
                while self.events and self.events[0].place.position <= self.kept_after:
                    self.events.popleft()
            self.wake()

    async def page_after(self, start: Cursor, wanted: EventFilter, first: int) -> EventPage:
        """Does not wait for news, so the page may be empty."""
        if self.is_replaced or start.epoch != self.end.epoch:
            raise foreign_cursor("after")
        # A follower may have learned of a later end by a query of its own.
        end = start.at(max(start.position, self.end.position))
        if start.position < self.kept_after or wanted.subject:
            return await events_after(self.database, start, end, wanted, first)
        newer = list(takewhile(lambda event: event.place.position > start.position, reversed(self.events)))
        return EventPage.of([event for event in reversed(newer) if wanted.passes(event)], first, end)


class Feeds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tails: dict[str, _Tail] = {}
        self._is_stopping = False

    async def run(self) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._number_all())
            while True:
                await asyncio.sleep(POLL_SECONDS)
                with _logged():
                    for tail in await self._with_news():
                        # Each has a task of its own, so that one tenant's import does not hold up another's events.
                        if tail.reading is None or tail.reading.done():
                            tail.reading = tasks.create_task(tail.read_on())

    def stop_waiting(self) -> None:
        """Lets the requests that wait for events answer, so that they do not hold up the end of the service."""
        self._is_stopping = True
        for tail in self._tails.values():
            tail.wake()

    async def wait(self, tenant: str, start: Cursor, wanted: EventFilter, first: int, seconds: float) -> EventPage:
        """Returns the next events as soon as there are any, or an empty page after that time."""
        page = EventPage([], start, False)
        with self._following(tenant, start) as tail, contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (page.events or self._is_stopping):
                    changed = tail.changed
                    page = await tail.page_after(page.end, wanted, first)
                    if not page.events:
                        await changed.wait()
        return page

    async def stream(self, tenant: str, start: Cursor, end: Cursor, wanted: EventFilter) -> AsyncGenerator[Event]:
        """Yields the events after `start` for ever, and waits out an outage of Neo4j. `end` is the feed's, just now."""
        with self._following(tenant, end) as tail:
            while True:
                changed = tail.changed
                try:
                    page = await tail.page_after(start, wanted, _PAGE)
                except Unavailable:
                    await asyncio.sleep(1)
                    continue
                for event in page.events:
                    yield event
                start = page.end
                if not page.has_more:
                    await changed.wait()

    @contextlib.contextmanager
    def _following(self, tenant: str, end: Cursor) -> Iterator[_Tail]:
        tail = self._tails.get(tenant)
        if tail is None or tail.is_replaced:
            tail = self._tails[tenant] = _Tail(self._database.for_tenant(tenant), end, end.position)
        tail.followers += 1
        try:
            yield tail
        finally:
            tail.followers -= 1
            if not tail.followers and self._tails.get(tenant) is tail:
                del self._tails[tenant]

    async def _with_news(self) -> list[_Tail]:
        tails = dict(self._tails)
        rows = await self._database.read("events/ends", tenants=list(tails)) if tails else []
        return [
            tails[row["tenant"]]
            for row in rows
            if row["hasUnnumbered"] or Cursor(row["epoch"], row["position"]) != tails[row["tenant"]].end
        ]

    async def _number_all(self) -> None:
        """Readers number events themselves. This keeps the first of them from finding a month's worth to number."""
        while True:
            await asyncio.sleep(NUMBERING_SECONDS)
            with _logged():
                tenant = NO_TENANT
                while rows := await self._database.read("events/next_tenant_with_unnumbered", after=tenant):
                    await end_of_feed(self._database.for_tenant(tenant := rows[0]["tenant"]))


@contextlib.contextmanager
def _logged() -> Iterator[None]:
    """The next round tries again. An outage is in the log already."""
    try:
        yield
    except Unavailable:
        pass
    except Exception:
        logger.exception("The events could not be read")
