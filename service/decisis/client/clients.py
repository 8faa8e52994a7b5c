"""The Python client, blocking and asynchronous. Both take their methods from reads.py and writes.py."""

import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from decisis.client import reads, writes
from decisis.client.async_connection import AsyncConnection
from decisis.client.calls import Call, Defaults
from decisis.client.config import DecisionsConfig, settings_of
from decisis.client.connection import Connection
from decisis.client.local_service import service_url

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(make: Callable[Concatenate[Defaults, P], Call[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *arguments: P.args, **options: P.kwargs) -> T:
        call = make(self._defaults, *arguments, **options)
        return call.read(self._connection.execute(call.query, **call.variables))

    _describe(method, make)
    return method


def _awaitable(
    make: Callable[Concatenate[Defaults, P], Call[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *arguments: P.args, **options: P.kwargs) -> T:
        call = make(self._defaults, *arguments, **options)
        return call.read(await self._connection.execute(call.query, **call.variables))

    _describe(method, make)
    return method


def _describe(method: Any, make: Any) -> None:
    """So that help() shows the method as it is called."""
    signature = inspect.signature(make)
    first, *others = signature.parameters.values()
    wraps(make)(method)
    method.__signature__ = signature.replace(
        parameters=[first.replace(name="self", annotation=first.empty), *others],
        return_annotation=signature.return_annotation.__args__[0],
    )


class _Configured:
    def __init__(self, config: DecisionsConfig | str | None = None, **fields: Any) -> None:
        """From a DecisionsConfig or a URL, and any of its fields. Nothing is sent or started until the first call."""
        given = {"url": config} if isinstance(config, str) else dict(config or ())
        self.config = DecisionsConfig(**given | fields)
        self._defaults = Defaults(settings_of(self.config), self.config.decision_limit)
        self._open()

    def _open(self) -> None:
        raise NotImplementedError


class Client(_Configured):
    """Its methods are named after GraphQL's fields, and raise a DecisisError for each code. Threads may share it."""

    def _open(self) -> None:
        settings = self._defaults.settings
        self._connection = Connection(lambda: service_url(settings, lambda step: None), settings)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    decision_log = _blocking(writes.decision_log)
    decision_log_batch = _blocking(writes.decision_log_batch)
    decision_record_outcome = _blocking(writes.decision_record_outcome)
    node_add = _blocking(writes.node_add)
    node_update = _blocking(writes.node_update)
    node_delete = _blocking(writes.node_delete)
    node_supersede = _blocking(writes.node_supersede)
    edge_add = _blocking(writes.edge_add)
    edge_remove = _blocking(writes.edge_remove)
    graph_add = _blocking(writes.graph_add)
    execute = _blocking(reads.execute)
    node = _blocking(reads.node)
    nodes = _blocking(reads.nodes)
    active_goals = _blocking(reads.active_goals)
    recent_decisions = _blocking(reads.recent_decisions)
    due_for_revisit = _blocking(reads.due_for_revisit)
    briefing = _blocking(reads.briefing)
    precedents = _blocking(reads.precedents)
    recall = _blocking(reads.recall)
    decision_context = _blocking(reads.decision_context)
    decision_check = _blocking(reads.decision_check)
    ancestors = _blocking(reads.ancestors)
    descendants = _blocking(reads.descendants)
    shortest_paths = _blocking(reads.shortest_paths)
    edges = _blocking(reads.edges)
    current = _blocking(reads.current)
    history = _blocking(reads.history)
    status = _blocking(reads.status)


class AsyncClient(_Configured):
    """The same methods as Client, to be awaited."""

    def _open(self) -> None:
        self._connection = AsyncConnection(self._defaults.settings)

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    decision_log = _awaitable(writes.decision_log)
    decision_log_batch = _awaitable(writes.decision_log_batch)
    decision_record_outcome = _awaitable(writes.decision_record_outcome)
    node_add = _awaitable(writes.node_add)
    node_update = _awaitable(writes.node_update)
    node_delete = _awaitable(writes.node_delete)
    node_supersede = _awaitable(writes.node_supersede)
    edge_add = _awaitable(writes.edge_add)
    edge_remove = _awaitable(writes.edge_remove)
    graph_add = _awaitable(writes.graph_add)
    execute = _awaitable(reads.execute)
    node = _awaitable(reads.node)
    nodes = _awaitable(reads.nodes)
    active_goals = _awaitable(reads.active_goals)
    recent_decisions = _awaitable(reads.recent_decisions)
    due_for_revisit = _awaitable(reads.due_for_revisit)
    briefing = _awaitable(reads.briefing)
    precedents = _awaitable(reads.precedents)
    recall = _awaitable(reads.recall)
    decision_context = _awaitable(reads.decision_context)
    decision_check = _awaitable(reads.decision_check)
    ancestors = _awaitable(reads.ancestors)
    descendants = _awaitable(reads.descendants)
    shortest_paths = _awaitable(reads.shortest_paths)
    edges = _awaitable(reads.edges)
    current = _awaitable(reads.current)
    history = _awaitable(reads.history)
    status = _awaitable(reads.status)
