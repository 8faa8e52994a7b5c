"""Totals the numbers in outcomes' metrics."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

NAMES = 100
# A sum of larger numbers could overflow.
_LARGEST = 1e300
# Models and spreadsheets often put a number in quotes.
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True)
class MetricTotal:
    name: str
    total: float
    decisions: int

    @property
    def mean(self) -> float:
        return self.total / self.decisions


def totals(decisions: Iterable[Sequence[str]]) -> list[MetricTotal]:
    """Takes the metrics of each decision's outcomes as JSON text, oldest first. Returns the most reported first.

    A later outcome measures the same thing again, so a decision counts once, with its latest value of each name.
    """
    values = defaultdict(list)
    for outcomes in decisions:
        latest = {name: value for metrics in outcomes for name, value in _numbers(json.loads(metrics))}
        for name, value in latest.items():
            values[name].append(value)
    found = [MetricTotal(name, math.fsum(numbers), len(numbers)) for name, numbers in values.items()]
    return sorted(found, key=lambda metric: (-metric.decisions, metric.name))[:NAMES]


def _numbers(value: JsonValue, *path: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _numbers(inner, *path, key)
    elif isinstance(value, str) and _NUMBER.fullmatch(value):
        yield from _numbers(float(value), *path)
    elif isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= _LARGEST:
        yield ".".join(path) or "value", value
