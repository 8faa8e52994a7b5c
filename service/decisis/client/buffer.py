"""A client's `buffer`: the note methods, which here put the note on disk and return its id at once."""

import asyncio
from typing import TypeVar

from decisis.client.generated import AsyncBufferMethods, BufferMethods
from decisis.client.methods.call import Call, Defaults
from decisis.client.outbox import Outbox
from decisis.model.notes import QUEUED_INPUTS

T = TypeVar("T")


class Buffer(BufferMethods):
    def __init__(self, defaults: Defaults, outbox: Outbox) -> None:
        self._defaults, self._outbox = defaults, outbox

    def flush(self, seconds: float = 30) -> bool:
        """Delivers what is queued for this service. False if it is away, or time ran out."""
        return self._outbox.flush(seconds)

    def refused(self) -> dict[str, str]:
        """By id, why the service refused notes since the last call. `decisis queue` deals with them."""
        return self._outbox.refusals()

    def _post(self, kind: str, call: Call[T]) -> str:
        given = call.variables["input"]
        assert isinstance(given, dict)
        self._outbox.post(kind, input := QUEUED_INPUTS[kind].parse(given).as_json())
        return str(input["id"])


class AsyncBuffer(AsyncBufferMethods):
    """The same methods as Buffer, to be awaited."""

    def __init__(self, defaults: Defaults, outbox: Outbox) -> None:
        self._defaults, self._buffer = defaults, Buffer(defaults, outbox)

    async def flush(self, seconds: float = 30) -> bool:
        return await asyncio.to_thread(self._buffer.flush, seconds)

    async def refused(self) -> dict[str, str]:
        return await asyncio.to_thread(self._buffer.refused)

    async def _post(self, kind: str, call: Call[T]) -> str:
        return await asyncio.to_thread(self._buffer._post, kind, call)
