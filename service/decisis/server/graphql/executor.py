"""Measures an answer while it is built, and lets other requests run between the slices of a long one."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterable, Callable, Iterable, Sized
from functools import cached_property, partial

from graphql import (
    Executor,
    GraphQLLeafType,
    GraphQLList,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLResolveInfo,
    Undefined,
)
from graphql.execution.collect_fields import FieldDetailsList, GroupedFieldSet
from graphql.pyutils import AwaitableOrValue, Path
from pydantic_core import to_json

from decisis.server.graphql.context import Context
from decisis.server.graphql.schema import PLAIN_LEAVES

SLICE_VALUES = 5_000
_PAUSE_SECONDS = 0.002
# Making an error takes about as long as making this many values.
_VALUES_IN_AN_ERROR = 20


class LimitedExecutor(Executor[None]):
    """Once the answer is past a limit, the remaining fields are skipped, and the caller has to refuse it."""

    context_value: Context
    _slice = 0
    _pacing: asyncio.Task[None] | None = None

    @cached_property
    def _waiting(self) -> defaultdict[int, asyncio.Event]:
        return defaultdict(asyncio.Event)

    def execute_fields(
        self, parent: GraphQLObjectType, source: object, path: Path | None, fields: GroupedFieldSet, position: None
    ) -> AwaitableOrValue[dict[str, object]]:
        # Every object of a list is counted before the later slices are built, so too much work is seen early.
        self.context_value.values += len(fields)
        if self.context_value.is_full:
            return {}
        if (number := self.context_value.values // SLICE_VALUES) <= self._slice:
            return super().execute_fields(parent, source, path, fields, position)
        return self._in_slice(number, partial(super().execute_fields, parent, source, path, fields, position))

    def execute_field(
        self, parent: GraphQLObjectType, source: object, details: FieldDetailsList, path: Path, position: None
    ) -> object:
        if self.context_value.is_full:
            return Undefined
        self.context_value.bytes += len(str(path.key)) + len('"":null,')
        # Most fields are such, and the general way takes several times as long. It is left to deal with any fault.
        if plain := PLAIN_LEAVES.get((parent.name, details[0].node.name.value)):
            read, type, is_nullable = plain
            try:
                if (value := read(source)) is not None:
                    return self.complete_leaf_value(type, value)
                if is_nullable:
                    return None
            except Exception:
                pass
        return super().execute_field(parent, source, details, path, position)

    def complete_list_value(
        self,
        type: GraphQLList[GraphQLOutputType],
        details: FieldDetailsList,
        info: GraphQLResolveInfo[Context],
        path: Path,
        result: AsyncIterable[object] | Iterable[object],
        position: None,
    ) -> AwaitableOrValue[list[object]]:
        self.context_value.values += len(result) if isinstance(result, Sized) else 0
        return super().complete_list_value(type, details, info, path, result, position)

    def complete_leaf_value(self, type: GraphQLLeafType, result: object) -> object:  # type: ignore[override]
        value = Executor.complete_leaf_value(type, result)
        self.context_value.bytes += len(to_json(value))
        return value

    def handle_field_error(
        self, error: Exception, type: GraphQLOutputType, details: FieldDetailsList, path: Path
    ) -> None:
        self.context_value.values += _VALUES_IN_AN_ERROR
        super().handle_field_error(error, type, details, path)

    async def _in_slice(
        self, number: int, build: Callable[[], AwaitableOrValue[dict[str, object]]]
    ) -> dict[str, object]:
        """The objects of a slice wake together, so their loaders still read for all of them at once."""
        if number > self._slice:
            started = self._waiting[number]
            if self._pacing is None or self._pacing.done():
                self._pacing = asyncio.create_task(self._start_slices())
            await started.wait()
        built = build()
        return built if isinstance(built, dict) else await built

    async def _start_slices(self) -> None:
        while self._waiting:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._slice = min(self._waiting)
            self._waiting.pop(self._slice).set()
            # The slice is built now, so that the next pause begins after it.
            await asyncio.sleep(0)
