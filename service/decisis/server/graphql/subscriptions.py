"""Runs an operation that came over a WebSocket, and gives its answers one by one."""

import asyncio
import contextlib
import inspect
import json
from collections.abc import AsyncGenerator, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import graphql
from graphql import ArgumentNode, DocumentNode, FieldNode, VariableNode

from decisis.core.auth.authenticator import Principal
from decisis.core.events.feed import Event
from decisis.model.errors import DecisisError, Unavailable
from decisis.server.graphql.context import Context
from decisis.server.graphql.documents import checked_document
from decisis.server.graphql.execution import (
    REQUEST_SECONDS,
    Answer,
    admit,
    answer_of,
    execute,
    failure,
    masked,
    out_of_time,
    run,
)
from decisis.server.graphql.executor import LimitedExecutor
from decisis.server.graphql.schema import schema
from decisis.server.services import Services

_OUTAGE_PAUSE_SECONDS = 1


@dataclass(frozen=True)
class _Subscription:
    context: Context
    query: str
    document: DocumentNode
    variables: dict[str, object] | None
    name: str | None

    @cached_property
    def answer_key(self) -> Hashable:
        """Subscriptions that have the same key get the same answer for an event."""
        graphql.visit(self.document, used := _VariablesOfAnswer())
        variables = {name: value for name, value in (self.variables or {}).items() if name in used.names}
        principal = self.context.principal
        return principal.tenant, principal.role, self.query, self.name, json.dumps(variables)


class _VariablesOfAnswer(graphql.Visitor):
    """Finds the variables that shape an event's answer. The arguments of `events` only choose the events."""

    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()

    def enter_variable_definition(self, *_: object) -> graphql.VisitorAction:
        return graphql.SKIP

    def enter_argument(
        self, node: ArgumentNode, key: object, parent: object, path: object, ancestors: Sequence[object]
    ) -> graphql.VisitorAction:
        owner = ancestors[-1]
        return graphql.SKIP if isinstance(owner, FieldNode) and owner.name.value == "events" else None

    def enter_variable(self, node: VariableNode, *_: object) -> None:
        self.names.add(node.name.value)


class Answers:
    """The open tabs of one UI ask alike, so those that want an event's answer at the same moment share it."""

    def __init__(self) -> None:
        self._under_way: dict[Hashable, asyncio.Task[Answer]] = {}

    async def of(
        self, context: Context, query: str, variables: dict[str, object] | None, name: str | None
    ) -> AsyncGenerator[Answer]:
        """A query or a mutation has one answer. One without `data` is the last. It never raises."""
        try:
            document, size, _ = await checked_document(query, context.principal.tenant)
            chosen = document and graphql.get_operation_ast(document, name)
            if not (document and chosen and chosen.operation is graphql.OperationType.SUBSCRIPTION):
                yield await execute(context, query, variables, name)
                return
            await admit(context, document, size, chosen, variables)
            executor = LimitedExecutor.build(schema, document, None, context, variables, name)
            if isinstance(executor, list):
                yield {"errors": answer_of(graphql.ExecutionResult(None, executor), context)["errors"]}
                return
            pending = graphql.create_source_event_stream(executor)
            events = await pending if inspect.isawaitable(pending) else pending
            if isinstance(events, graphql.ExecutionResult):
                yield {"errors": answer_of(events, context)["errors"]}
                return
            assert isinstance(events, AsyncGenerator)
            subscription = _Subscription(context, query, document, variables, name)
            async with contextlib.aclosing(events):
                async for event in events:
                    yield await self._shared(subscription, event)
        except DecisisError as error:
            yield failure(error)
        except Exception as error:
            yield {"errors": [masked(error, context)]}

    async def _shared(self, subscription: _Subscription, event: Event) -> Answer:
        key = (subscription.answer_key, event.place)
        while True:
            if key not in self._under_way or self._under_way[key].done():
                task = self._under_way[key] = asyncio.create_task(_answer(subscription, event))
                task.add_done_callback(lambda task: self._forget(key, task))
            try:
                return await asyncio.shield(self._under_way[key])
            except Unavailable:
                await asyncio.sleep(_OUTAGE_PAUSE_SECONDS)

    def _forget(self, key: Hashable, task: asyncio.Task[Answer]) -> None:
        if self._under_way.get(key) is task:
            del self._under_way[key]
        if not task.cancelled():
            task.exception()  # Its subscribers may all have left, and asyncio would log an error that nobody read.


async def _answer(subscription: _Subscription, event: Event) -> Answer:
    """Each event has the limits of one request. An outage raises, since a null `node` would read as a deletion."""
    context = Context(subscription.context.services, subscription.context.principal, subscription.context.request_id)
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            result = await run(context, subscription.document, subscription.variables, subscription.name, event)
    except TimeoutError:
        await context.services.authenticator.refresh()
        raise out_of_time(context) from None
    context.check_limits()
    for error in result.errors or ():
        if isinstance(error.original_error, Unavailable):
            raise error.original_error
    return answer_of(result, context)


async def confirm(services: Services, principal: Principal) -> None:
    """Raises Unauthorized once the key is revoked. While the keys cannot be read, it waits."""
    while True:
        try:
            return await services.authenticator.confirm(principal)
        except Unavailable:
            await asyncio.sleep(_OUTAGE_PAUSE_SECONDS)
