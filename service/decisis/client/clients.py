"""The Python client, blocking and asynchronous. The methods of both are generated from methods/."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from itertools import chain
from typing import Self, TypeVar

from decisis.client.async_connection import AsyncConnection
from decisis.client.buffer import AsyncBuffer, Buffer
from decisis.client.config import DecisionsConfig, settings_of
from decisis.client.connection import Connection
from decisis.client.following import async_pages_after, pages_after
from decisis.client.generated import AsyncClientMethods, ClientMethods
from decisis.client.local_service import service_url
from decisis.client.methods.call import Call, Defaults, Workspaces
from decisis.client.methods.events import events
from decisis.client.outbox import Outbox
from decisis.types import Event, Kind

T = TypeVar("T")


class _Configured:
    def __init__(self, config: DecisionsConfig | str | None = None, **fields: object) -> None:
        """From a DecisionsConfig or a URL, and any of its fields. Nothing is sent or started until the first call."""
        given = {"url": config} if isinstance(config, str) else dict(config or ())
        self.config = DecisionsConfig(**given | fields)
        self._defaults = Defaults(settings_of(self.config), self.config.decision_limit)
        self._open()

    def _open(self) -> None:
        raise NotImplementedError


class Client(_Configured, ClientMethods):
    """Its methods are named after GraphQL's fields, and raise a DecisisError for each code. Threads may share it."""

    def _open(self) -> None:
        settings = self._defaults.settings
        self._outbox = Outbox(settings)
        self._connection = Connection(
            lambda: service_url(settings, lambda step: None), settings, before_request=self._outbox.flush
        )
        self.buffer = Buffer(self._defaults, self._outbox)

    def watch(
        self,
        *,
        after: str | None = None,
        from_start: bool = False,
        workspaces: Workspaces = None,
        kinds: Sequence[Kind | str] | None = None,
        subject: str | None = None,
    ) -> Iterator[Event]:
        """Each event as it happens, for ever, and by default from this call on. It waits out any outage."""
        call = events(
            self._defaults,
            after=after,
            from_start=from_start,
            workspaces=workspaces,
            kinds=kinds,
            subject=subject,
            first=1,
        )
        start = self._run(call)
        pages = pages_after(self._defaults.settings, call.variables, start.cursor)
        return chain(start.events, (Event.model_validate(event) for page in pages for event in page["events"]))

    def close(self) -> None:
        self._outbox.close()
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, call: Call[T]) -> T:
        return call.run(self._connection)


class AsyncClient(_Configured, AsyncClientMethods):
    """The same methods as Client, to be awaited."""

    def _open(self) -> None:
        self._connection = AsyncConnection(self._defaults.settings)
        self.buffer = AsyncBuffer(self._defaults, self._connection.outbox)

    async def watch(
        self,
        *,
        after: str | None = None,
        from_start: bool = False,
        workspaces: Workspaces = None,
        kinds: Sequence[Kind | str] | None = None,
        subject: str | None = None,
    ) -> AsyncIterator[Event]:
        """Each event as it happens, for ever, and by default from the start of the loop on. It waits out any outage."""
        call = events(
            self._defaults,
            after=after,
            from_start=from_start,
            workspaces=workspaces,
            kinds=kinds,
            subject=subject,
            first=1,
        )
        start = await self._run(call)
        for first in start.events:
            yield first
        async with aclosing(async_pages_after(self._defaults.settings, call.variables, start.cursor)) as pages:
            async for page in pages:
                for event in page["events"]:
                    yield Event.model_validate(event)

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _run(self, call: Call[T]) -> T:
        return await call.run_async(self._connection.execute)
