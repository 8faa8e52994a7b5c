"""Tool, and the Caller and Reply of a call."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar, get_type_hints

from decisis.agents.tools.formatting import with_way_to_read_on
from decisis.agents.tools.parameters import Parameters
from decisis.client import operations
from decisis.client.documents import Send
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.error_codes import exception_for
from decisis.model.errors import Invalid
from decisis.model.redactions import Redaction, collecting, notice_of


@dataclass(frozen=True)
class Caller:
    """A caller's connection and defaults."""

    ask: Send
    workspace: str
    author: str | None
    enqueue: Callable[[str, Mapping[str, object]], Awaitable[None]] | None = None
    """Puts a note into a durable queue. Without one, a note goes straight to the service."""
    policy_workspace: str = "default"
    proposes: bool = False
    """It is known to have the role PROPOSE. A note's answer needs this, since it does not wait for the service."""
    said: set[str] = field(default_factory=set)
    """What is said only once, and has been in this conversation."""
    folder: Path | None = None
    """Where the agent works, if that is on this machine."""

    async def post(self, kind: str, input: Mapping[str, object]) -> None:
        if self.enqueue is not None:
            return await self.enqueue(kind, input)
        [receipt] = (await self.ask(operations.NOTE_BATCH, items=[{kind: input}]))["noteBatch"]["receipts"]
        if receipt["userErrors"]:
            raise exception_for([dict(fault) for fault in receipt["userErrors"]])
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
    facts: Mapping[str, object]


Given = TypeVar("Given", bound=Parameters)
Handler = Callable[[Caller, Given], Awaitable[Reply]]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: type[Parameters]
    answer: Callable[[Caller, Mapping[str, object]], Awaitable[Reply]]
    read_only: bool = True
    idempotent: bool = True
    destructive: bool = False
    """It overwrites or retires what is stored, where the other tools add to it."""

    async def call(self, caller: Caller, arguments: Mapping[str, object] | None) -> Reply:
        """Raises a DecisisError, whose message is meant for the model."""
        with collecting() as redactions:
            reply = await self.answer(caller, arguments or {})
        return with_redactions(Reply(with_way_to_read_on(reply.text), reply.facts), redactions)


def with_redactions(reply: Reply, redactions: list[Redaction], opening: str = "") -> Reply:
    if not redactions:
        return reply
    return Reply(f"{reply.text}\n{opening}{notice_of(redactions)}", {**reply.facts, "redactions": redactions})


def reads(handler: Handler[Given]) -> Tool:
    """The handler's name and docstring are the tool's, and the type of its `given` holds the parameters."""
    parameters: type[Given] = get_type_hints(handler)["given"]
    description = " ".join((handler.__doc__ or "").split())
    return Tool(
        handler.__name__, description, parameters, lambda caller, given: handler(caller, parameters.read(given))
    )


def writes(*, idempotent: bool, destructive: bool = False) -> Callable[[Handler[Given]], Tool]:
    return lambda handler: replace(reads(handler), read_only=False, idempotent=idempotent, destructive=destructive)
