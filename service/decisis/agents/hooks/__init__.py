"""Answers a coding agent's hook. It has to start fast, so nothing in this package imports Typer, Pydantic or httpx."""

import json
import os
import sys
import threading
import time

_EVENT_BYTES = 32 * 2**20
# The requests have deadlines of their own. These bound the rest, within the ten seconds that an agent waits.
_READING_SECONDS, _FURTHER_SECONDS = 1.8, 7


def run() -> None:
    """Reads one event from stdin, prints the reply if there is one, and ends the process with 0 whatever happens."""
    started, has_read = time.monotonic(), threading.Event()
    threading.Timer(_READING_SECONDS, _give_up, [has_read]).start()
    try:
        # Given bytes, the parser accepts the byte-order mark that Cursor sends on some systems.
        payload = json.loads(sys.stdin.buffer.read(_EVENT_BYTES))
        has_read.set()
        from decisis.agents.hooks.context import reply_to
        from decisis.agents.hooks.records import catch_up

        # With nothing on stdout, Gemini CLI would show the line on stderr at every event.
        if (reply := reply_to(payload, started)) or "GEMINI_PROJECT_DIR" in os.environ:
            print(json.dumps(reply or {}), flush=True)
        catch_up(payload)
    except BaseException as error:
        from decisis.agents.hooks.lookup import describe

        _exit(describe(error))
    _exit()


def _give_up(has_read: threading.Event) -> None:
    if has_read.is_set():
        time.sleep(_FURTHER_SECONDS)
    _exit("It gave up waiting.")


def _exit(problem: str | None = None) -> None:
    """Unlike sys.exit, this works from the timer's thread, and skips Python's slow clean-up."""
    try:
        if problem:
            print(f"decisis hook: {problem}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)
