"""Tool, and the Caller and Reply of a call."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from decisis.agents.tools.formatting import with_way_to_read_on
from decisis.agents.tools.parameters import Parameters
from decisis.client import operations
from decisis.client.documents import Send
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.error_codes import exception_for
from decisis.model.errors import Invalid


@dataclass(frozen=True)
class Caller:
    """A caller's connection and defaults."""

    ask: Send
    workspace: str
    author: str | None
    enqueue: Callable[[str, dict[str, Any]], Awaitable[None]] | None = None
    """Puts a note into a durable queue. Without one, a note goes straight to the service."""
    policy_workspace: str = "default"
    proposes: bool = False
    """It is known to have the role PROPOSE. A note's answer needs this, since it does not wait for the service."""

    async def post(self, kind: str, input: dict[str, Any]) -> None:
        if self.enqueue is not None:
            return await self.enqueue(kind, input)
        [receipt] = (await self.ask(operations.NOTE_BATCH, items=[{kind: input}]))["noteBatch"]["receipts"]
        if receipt["userErrors"]:
            raise exception_for(receipt["userErrors"])
        return None

    def workspace_to_write(self, named: str | None) -> str:
        if (named or self.workspace) == ALL_WORKSPACES:
            raise Invalid("A write goes to one workspace, and * means all of them. Name one as workspace.")
        return named or self.workspace

    def workspaces_to_list(self, named: str | None) -> list[str] | None:
        return workspaces_to_search(named or self.workspace)


def workspaces_to_search(named: str | None) -> list[str] | None:
    """Precedent crosses projects, so a search covers all of them unless one is named."""
    return None if not named or named == ALL_WORKSPACES else [named]


@dataclass(frozen=True)
class Reply:
    """Short text for the model, and the same facts for a program."""

    text: str
    facts: dict[str, Any]


Handler = Callable[[Caller, Any], Awaitable[Reply]]


@dataclass(frozen=True)
class Tool:
    handler: Handler
    read_only: bool
    idempotent: bool
    destructive: bool = False
    """It overwrites or retires what is stored, where the other tools add to it."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join(inspect.cleandoc(self.handler.__doc__ or "").split())

    @cached_property
    def parameters(self) -> type[Parameters]:
        declared: type[Parameters] = get_type_hints(self.handler)["given"]
        return declared

    async def call(self, caller: Caller, arguments: Mapping[str, Any] | None) -> Reply:
        """Raises a DecisisError, whose message is meant for the model."""
        reply = await self.handler(caller, self.parameters.read(arguments or {}))
        return Reply(with_way_to_read_on(reply.text), reply.facts)


def reads(handler: Handler) -> Tool:
    """The handler's name and docstring are the tool's, and the type of its `given` holds the parameters."""
    return Tool(handler, read_only=True, idempotent=True)


def writes(*, idempotent: bool, destructive: bool = False) -> Callable[[Handler], Tool]:
    return lambda handler: Tool(handler, read_only=False, idempotent=idempotent, destructive=destructive)
