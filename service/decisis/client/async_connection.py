"""The asyncio GraphQL connection, which retries during short outages."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import TypeVar, cast

import httpx2

from decisis.client.documents import Operation
from decisis.client.local_service import service_url
from decisis.client.outbox import Outbox
from decisis.client.responses import data_of
from decisis.client.transport import RetryPolicy, encoded, http_client, reaching
from decisis.model.errors import Unavailable
from decisis.model.progress import Step
from decisis.model.settings import Settings

T = TypeVar("T")


class AsyncConnection:
    """Requests must be idempotent: give new nodes an id."""

    def __init__(self, settings: Settings, *, proposes: bool = False, starts_service: bool = True) -> None:
        """With `proposes`, it asks to be held to the role PROPOSE, whatever its key allows."""
        self._settings, self._starts_service = settings, starts_service
        self._headers = {"decisis-role": "propose"} if proposes else None
        self.outbox = Outbox(settings)
        self._located: Future[str] | None = None
        self._http: httpx2.AsyncClient | None = None
        self._retry_policy = RetryPolicy()
        self.waiting_for: Step | None = None
        """What the local service is doing, while it is not ready."""

    def begin_to_locate(self) -> Future[str]:
        """Finds the service, or starts the local one, in a thread that all requests share and none has to await."""
        if self._located is None or (self._located.done() and self._located.exception()):
            located: Future[str] = Future()
            self._located = located
            located.set_running_or_notify_cancel()
            threading.Thread(target=self._locate, args=[located], daemon=True).start()
        return self._located

    async def execute(self, query: Operation[T], /, **variables: object) -> T:
        body = encoded(query, variables)
        wait_after = self._retry_policy.for_one_request()
        is_repeat = False
        while True:
            located = self.begin_to_locate()
            url = located.result() if located.done() else await asyncio.wrap_future(located)
            if self.outbox.has_waiting():
                await asyncio.to_thread(self.outbox.flush)
            self._http = self._http or http_client(httpx2.AsyncClient, url, self._settings)
            try:
                with reaching(url):
                    response = await self._http.post(f"{url}/graphql", content=body, headers=self._headers)
                self._retry_policy.has_answered = True
                return cast(T, data_of(response, query, is_repeat=is_repeat))
            except Unavailable as failure:
                if self._located is located:
                    self._located = None
                pause, is_repeat = wait_after(failure), True
            await asyncio.sleep(pause)

    async def post(self, kind: str, input: Mapping[str, object]) -> None:
        await asyncio.to_thread(self.outbox.post, kind, input)

    async def close(self) -> None:
        await asyncio.to_thread(self.outbox.close)
        http, self._http = self._http, None
        if http is not None:
            await http.aclose()

    def _locate(self, located: Future[str]) -> None:
        def report(step: Step) -> None:
            self.waiting_for = step

        try:
            located.set_result(service_url(self._settings, report, start=self._starts_service))
        except Exception as error:
            located.set_exception(error)
        finally:
            self.waiting_for = None
