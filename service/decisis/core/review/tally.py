"""Counts how like decisions, or like tasks, went. One failure says little without the successes beside it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from decisis.core.graph.nodes import Node
from decisis.model.enums import Result, TaskOutcome


@dataclass(frozen=True)
class Tally:
    total: int
    succeeded: int
    partial: int
    failed: int

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "Tally":
        results = Counter(node.task_outcome or node.outcome for node in {node.id: node for node in nodes}.values())
        succeeded = results[Result.SUCCESSFUL] + results[TaskOutcome.SUCCESS]
        return cls(results.total(), succeeded, results[Result.PARTIAL], results[Result.FAILED])

    @property
    def is_mostly_successes(self) -> bool:
        """Two are too few to call it a routine."""
        return self.succeeded > max(2, 2 * (self.failed + self.partial))
