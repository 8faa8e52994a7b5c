"""Follows the feed of events for ever. Each request waits on the server for the next ones."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import closing

from decisis.client import operations, results
from decisis.client.async_connection import AsyncConnection
from decisis.client.connection import Connection
from decisis.client.local_service import service_url
from decisis.model.errors import RateLimited, TooLarge, Unavailable
from decisis.model.settings import Settings

WAIT_SECONDS = 20
_PAGE = 100
_PAUSE_SECONDS = 1


class _Position:
    """What to ask next."""

    def __init__(self, variables: Mapping[str, object], cursor: str) -> None:
        self._fixed = {
            name: variables[name] for name in ("workspaces", "kinds", "subject", "brief") if name in variables
        }
        self._cursor, self._first = cursor, _PAGE

    def variables(self) -> dict[str, object]:
        return {**self._fixed, "after": self._cursor, "first": self._first, "wait": WAIT_SECONDS}

    def advance(self, page: results.EventPage) -> None:
        self._cursor, self._first = page["cursor"], min(2 * self._first, _PAGE)

    def pause_after(self, failure: Unavailable | TooLarge) -> float:
        """A page of long nodes can be past the limit on an answer, and is then read in smaller parts."""
        if isinstance(failure, TooLarge):
            if self._first == 1:
                raise failure
            self._first = max(1, self._first // 4)
            return 0
        return failure.retry_after if isinstance(failure, RateLimited) else _PAUSE_SECONDS


def pages_after(
    settings: Settings,
    variables: Mapping[str, object],
    cursor: str,
    *,
    tenant: str | None = None,
    on_outage: Callable[[Unavailable], None] = lambda failure: None,
) -> Iterator[results.EventPage]:
    """Waits out any outage. It starts no service, or it would undo every `decisis stop`."""
    position, is_reachable = _Position(variables, cursor), True
    connection = Connection(lambda: service_url(settings, lambda step: None, start=False), settings, retries=False)
    connection.tenant = tenant
    with closing(connection):
        while True:
            try:
                page = connection.execute(operations.EVENTS, **position.variables())["events"]
            except (Unavailable, TooLarge) as failure:
                if isinstance(failure, Unavailable) and is_reachable:
                    on_outage(failure)
                    is_reachable = False
                time.sleep(position.pause_after(failure))
                continue
            is_reachable = True
            position.advance(page)
            yield page


async def async_pages_after(
    settings: Settings, variables: Mapping[str, object], cursor: str
) -> AsyncGenerator[results.EventPage]:
    position, connection = _Position(variables, cursor), AsyncConnection(settings, starts_service=False)
    try:
        while True:
            try:
                page = (await connection.execute(operations.EVENTS, **position.variables()))["events"]
            except (Unavailable, TooLarge) as failure:
                await asyncio.sleep(position.pause_after(failure))
                continue
            position.advance(page)
            yield page
    finally:
        await connection.close()
