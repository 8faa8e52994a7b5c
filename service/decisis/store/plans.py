"""Spares callers the wait for Neo4j's planner, which takes up to a second for a statement."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from decisis.model.errors import Unavailable

Parameters = dict[str, object]
# Neo4j keeps a plan for each text and each combination of types.
_Reads = dict[tuple[object, ...], tuple[str, Parameters]]

# Neo4j reconsiders a plan at most this often.
_POLL_SECONDS = 10
# In nodes and edges. No plan is slow for so few more.
_FEW = 200
# A store that has changed by less than this share is looked at only now and then.
_MUCH = 0.1
_SELDOM_SECONDS = 300


class Plans:
    def __init__(self) -> None:
        self._first_runs: dict[str, asyncio.Event] = {}
        self._kept_fresh: _Reads | None = None

    @contextlib.asynccontextmanager
    async def planned(self, name: str) -> AsyncIterator[None]:
        """A read runs alone the first time. Neo4j would plan it once for each caller that finds no plan yet."""
        if first_run := self._first_runs.get(name):
            await first_run.wait()
        else:
            first_run = self._first_runs[name] = asyncio.Event()
        try:
            yield
        finally:
            first_run.set()

    def without_replanning(self, text: str, parameters: Parameters) -> str:
        """While `keep_fresh` runs, a read takes the plan that is there, even one made for a smaller store."""
        if self._kept_fresh is None:
            return text
        blanks = {name: _blank(value) for name, value in sorted(parameters.items())}
        types = (one if isinstance(one, tuple) else type(one) for one in blanks.values())
        self._kept_fresh[text, *types] = text, blanks
        return text.replace("CYPHER 25", "CYPHER 25 replan=skip", 1)

    async def keep_fresh(
        self, size: Callable[[], Awaitable[int]], explain: Callable[[str, Parameters], Awaitable[object]]
    ) -> None:
        """Has Neo4j reconsider the plan of each read as the store changes, and runs until it is cancelled."""
        self._kept_fresh = reads = _Reads()
        last_size, last_time = 0, time.monotonic()
        try:
            while True:
                with contextlib.suppress(Unavailable):
                    change = abs((now := await size()) - last_size)
                    if change > _FEW and (change > _MUCH * last_size or time.monotonic() - last_time > _SELDOM_SECONDS):
                        for text, blanks in list(reads.values()):
                            await explain(text, blanks)
                        last_size, last_time = now, time.monotonic()
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._kept_fresh = None


def _blank(value: object) -> object:
    """It has the same type for Neo4j, which tells a list of texts from any other, and holds no text of the caller's."""
    if isinstance(value, list | tuple):
        return ("",) if value and isinstance(value[0], str) else ()
    return "" if isinstance(value, str) else {} if isinstance(value, dict) else value
