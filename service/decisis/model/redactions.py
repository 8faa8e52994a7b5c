"""Tells a caller which secrets the service took out of a request."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypedDict

from decisis.model.text import listed


class Redaction(TypedDict):
    field: list[str]
    kind: str


_collected: ContextVar[list[Redaction]] = ContextVar("redactions")


def notice_of(redactions: Iterable[Redaction]) -> str:
    named = list(dict.fromkeys(f"{one['kind']} in {one['field'][-1]}" for one in redactions))
    return f"Decisis stores no secrets, and put a [REDACTED] marker in the place of these: {listed(named)}."


def report(redactions: list[Redaction]) -> None:
    """Unless a front end collects them, they are a warning in the program's log, which by default goes to stderr."""
    if (collected := _collected.get(None)) is not None:
        collected += redactions
    elif redactions:
        import logging  # A hook has no time to load what it does not need.

        logging.getLogger("decisis").warning(notice_of(redactions))


@contextmanager
def collecting() -> Iterator[list[Redaction]]:
    collected: list[Redaction] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
