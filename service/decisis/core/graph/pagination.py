"""Pages and their cursors. A cursor holds the sort key of the last item, so writes do not shift later pages."""

import base64
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from decisis.core.graph.properties import native_time
from decisis.model.errors import Invalid

T = TypeVar("T")
# The values of a cursor, which have the types that were given to decode_cursor.
Position = list[Any]
NO_LIMIT = 2**30


@dataclass(frozen=True)
class PageInfo:
    has_next_page: bool
    end_cursor: str | None
    has_previous_page: bool = False
    start_cursor: str | None = None


@dataclass(frozen=True)
class Count:
    value: int
    is_exact: bool = True
    """If not, there may be more."""

    @classmethod
    def up_to(cls, most: int, found: int) -> "Count":
        """`found` was counted past `most`, which shows whether there are more."""
        return cls(min(found, most), found <= most)


Counter = Callable[[int], Awaitable[Count]]
"""Counts the items of all pages, up to a number."""


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    page_info: PageInfo

    @classmethod
    def of(cls, found: Sequence[T], first: int, position: Callable[[T], Sequence[object]]) -> "Page[T]":
        """`found` was read with a limit of `first + 1`, which shows whether more follow."""
        items = list(found[:first])
        start, end = (encode_cursor(position(items[index])) if items else None for index in (0, -1))
        return cls(items, PageInfo(len(found) > first, end, start_cursor=start))

    def counted(self, count: Counter) -> "CountedPage[T]":
        return CountedPage(self.items, self.page_info, count)


@dataclass(frozen=True)
class CountedPage(Page[T]):
    count: Counter
    """It is called only if the number is asked for."""


def encode_cursor(position: Sequence[object]) -> str:
    return base64.urlsafe_b64encode(json.dumps(position, default=datetime.isoformat).encode()).decode()


def decode_cursor(cursor: str | None, *shape: type, argument: str = "after") -> Position | None:
    if cursor is None:
        return None
    try:
        parts = json.loads(base64.urlsafe_b64decode(cursor))
        return [_decode_value(part, expected) for part, expected in zip(parts, shape, strict=True)]
    except (ValueError, TypeError, OverflowError, RecursionError):
        wanted = "endCursor of the page before" if argument == "after" else "startCursor of the page after"
        raise Invalid(f"{argument} is not a cursor of this list. Pass the {wanted}.", [argument]) from None


def _decode_value(part: object, expected: type) -> object:
    if expected is datetime and isinstance(part, str):
        return native_time(datetime.fromisoformat(part))
    if type(part) is not expected or (isinstance(part, int) and not 0 <= part < 2**31):
        raise TypeError(part)
    # Encoding raises on half a surrogate pair, which could not be sent to Neo4j.
    return part.encode().decode() if isinstance(part, str) else part
