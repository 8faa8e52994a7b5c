"""The nodes that are stored but that search does not see yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from decisis.core.graph.listing import NodeFilter
from decisis.store import Runner

BATCH = 512
FEW = 16


@dataclass(frozen=True)
class Backlog:
    unindexed: int
    failed: int
    generation: int | None


@dataclass(frozen=True)
class Failure:
    id: str
    error: str


class Waiting(NamedTuple):
    id: str
    length: int
    """In characters, with its options and outcomes."""
    is_bulk: bool = False
    """It was written together with more than a few others, as by an import."""


def conditions(wanted: NodeFilter) -> dict[str, object]:
    """The parameter of search/could_match."""
    return {**wanted.conditions(), "since": wanted.since, "before": wanted.before}


async def within(runner: Runner, conditions: Mapping[str, object]) -> tuple[int, list[Waiting]]:
    """How many meet the conditions, and a batch of them, with the latest small writes first. Failures are left out."""
    [row] = await runner.read("search/backlog_within", waiting=conditions, few=FEW, limit=BATCH)
    return row["count"], [Waiting(*node) for node in row["nodes"]]


async def measure(runner: Runner) -> Backlog:
    [row] = await runner.read("search/backlog")
    return Backlog(**row)


async def failures(runner: Runner) -> list[Failure]:
    return [Failure(**row) for row in await runner.read("search/failures", limit=100)]
