"""How the service takes the signals that ask it to stop."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def exit_on_signals() -> None:
    """For the time before anything has been started. An exception could be lost in the import that it interrupts."""
    _handle(lambda *_: os._exit(0))


@contextmanager
def cancelled_by_signals() -> Iterator[None]:
    """Only the first signal cancels: a second Ctrl-C must not cut short the stopping of Neo4j."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None

    def cancel(*_: object) -> None:
        _handle(lambda *_: None)
        loop.call_soon_threadsafe(task.cancel)

    _handle(cancel)
    try:
        yield
    finally:
        # As it exits, Python puts the deadly default in place of a handler, but leaves an ignored signal so.
        _handle(signal.SIG_IGN)


def _handle(handler: Callable[..., None] | signal.Handlers) -> None:
    stopping = [signal.SIGINT, signal.SIGTERM]
    # Under nohup a hang-up is ignored, and stays so.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        stopping.append(signal.SIGHUP)
    for number in stopping:
        signal.signal(number, handler)
