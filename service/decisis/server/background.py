"""Runs work in the background for as long as a block lasts."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Coroutine

logger = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def in_background(work: Coroutine[object, object, object]) -> AsyncIterator[asyncio.Task[object]]:
    def log_failure(task: asyncio.Task[object]) -> None:
        if not task.cancelled() and task.exception():
            logger.error("Background work ended", exc_info=task.exception())

    task = asyncio.create_task(work)
    task.add_done_callback(log_failure)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
