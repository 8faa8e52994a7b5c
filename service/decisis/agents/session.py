"""One agent's calls to the tools, through a queue. An answer also tells what became of earlier queued notes."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from decisis.agents.tools import Caller, Reply, Tool, with_refusals
from decisis.agents.tools.review import review_of_stored, with_earlier_reviews
from decisis.agents.tools.tool import with_redactions
from decisis.client import operations, results
from decisis.client.async_connection import AsyncConnection
from decisis.client.defaults import default_workspace, policy_workspace
from decisis.client.syncing import write_in_background
from decisis.model.enums import Role
from decisis.model.errors import DecisisError
from decisis.model.limits import REVIEW_SECONDS
from decisis.model.redactions import Redaction
from decisis.model.settings import Settings

_RETRY_SECONDS = 2
_ROLE_SECONDS = 1
_CHANGE_RECORDS = ("log_decision", "update_decision_outcome", "decision", "add_node", "update_node", "supersede")


class Session:
    def __init__(self, settings: Settings, *, proposes: bool = False) -> None:
        """With `proposes`, the agent is held to the role PROPOSE, whatever its key allows."""
        self.connection = AsyncConnection(settings, proposes=proposes)
        self._proposes, self._has_key = proposes, settings.api_key is not None
        self._asking_role: asyncio.Task[None] | None = None
        self._workspace, self._policy_workspace = default_workspace(settings), policy_workspace(settings)
        key = settings.api_key.get_secret_value() if settings.api_key else None
        store = {"DECISIS_HOME": settings.home.absolute(), "DECISIS_URL": settings.url, "DECISIS_API_KEY": key}
        self._store = {name: str(value) for name, value in store.items() if value}
        self._reviews: dict[str, asyncio.Task[results.Review | None]] = {}
        self._said = set[str]()
        self._redactions: list[Redaction] = []
        self.connection.outbox.on_redactions = self._redactions.extend
        # One review at a time, so that a backlog of decisions does not flood a service that has just come back.
        self._reviewing = asyncio.Lock()

    async def call(self, tool: Tool, arguments: Mapping[str, object] | None, author: str | None) -> Reply:
        earlier, has_queued = list(self._reviews), False

        async def enqueue(kind: str, input: Mapping[str, object]) -> None:
            nonlocal has_queued
            await self.connection.post(kind, input)
            has_queued = True
            if kind == "decision":
                id = str(input["id"])
                self._reviews[id] = asyncio.create_task(self._review_once_stored(id))

        if tool.name in ("decision", "done") and self._has_key and not self._proposes and not self._asking_role:
            self._asking_role = asyncio.create_task(self._ask_role())
            await asyncio.wait([self._asking_role], timeout=_ROLE_SECONDS)
        caller = Caller(
            self.connection.execute,
            self._workspace,
            author,
            enqueue,
            self._policy_workspace,
            self._proposes,
            self._said,
            Path(),
        )
        reply = await tool.call(caller, arguments)
        if tool.name in _CHANGE_RECORDS and not self._proposes:
            write_in_background(Path(), self._workspace, self._store)
        # The outbox's thread may add more meanwhile.
        redactions = [self._redactions.pop(0) for _ in range(len(self._redactions))]
        reply = with_redactions(reply, redactions, "About a note that was queued: ")
        refusals = self.connection.outbox.refusals()
        for id in refusals.keys() & self._reviews.keys():
            self._reviews.pop(id).cancel()
        # A call that has waited for the service anyway also waits for the reviews that are under way.
        if not has_queued and (pending := [self._reviews[id] for id in earlier if id in self._reviews]):
            await asyncio.wait(pending, timeout=REVIEW_SECONDS)
        ready = [id for id in earlier if id in self._reviews and self._reviews[id].done()]
        return with_refusals(
            with_earlier_reviews(caller, reply, {id: self._reviews.pop(id).result() for id in ready}), refusals
        )

    async def close(self) -> None:
        for review in self._reviews.values():
            review.cancel()
        if self._asking_role:
            self._asking_role.cancel()
        await self.connection.close()

    async def _ask_role(self) -> None:
        """The service holds a key to its role anyway. This is only so that a queued note's answer can say so."""
        try:
            self._proposes = (await self.connection.execute(operations.IDENTITY))["status"]["role"] == Role.PROPOSE
        except DecisisError:
            self._asking_role = None

    async def _review_once_stored(self, id: str) -> results.Review | None:
        """Any process may deliver the note, so the review is asked for apart from the delivery. None if it fails."""
        async with self._reviewing:
            while not await asyncio.to_thread(self.connection.outbox.flush):
                await asyncio.sleep(_RETRY_SECONDS)
            return await review_of_stored(self.connection.execute, id)
