"""Splits what an import sends into requests, and waits until it can be found."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.model.progress import Progress

T = TypeVar("T")

# While others go on writing, the backlog may never be empty. A search sees past one as short as this.
_SHORT_BACKLOG = 32
_SHORT_BACKLOG_POLLS = 100


def wait_until_searchable(connection: Connection, progress: Progress, total: int) -> list[str]:
    """Returns a warning if some nodes cannot be indexed."""
    short_polls, fewest = 0, math.inf
    while True:
        status = connection.execute(operations.BACKLOG)["status"]
        waiting = status["unindexed"] - status["indexFailureCount"]
        total = max(total, waiting)
        progress("Indexing", total - waiting, total)
        # A few long records take a while, so it goes on waiting for as long as they become fewer.
        short_polls = 0 if waiting < fewest else short_polls + (waiting <= _SHORT_BACKLOG)
        fewest = min(fewest, waiting)
        if waiting <= 0 or short_polls > _SHORT_BACKLOG_POLLS:
            break
        # Counting a long backlog slows the indexing.
        time.sleep(min(max(0.1, waiting / 2_000), 5))
    unindexed = connection.execute(operations.PRECEDENTS, situation="import", first=1)["search"]["unindexed"]
    progress("Indexing", total, total)
    return [f"{unindexed:,} nodes cannot be found yet: see `decisis status`."] if unindexed else []


def batches(items: Iterable[T], bytes_of: Callable[[T], int], most: int, most_bytes: int) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        length = bytes_of(item)
        if batch and (len(batch) == most or size + length > most_bytes):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += length
    if batch:
        yield batch
