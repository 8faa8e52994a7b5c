"""Words a track record, for the command and the tool."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from decisis.model.text import headline

if TYPE_CHECKING:
    from decisis.client.results import Tally, TrackRecord

_METRICS = 5


def lines_of(record: "TrackRecord", first: int) -> Iterator[tuple[int, str]]:
    """Yields each line with its depth, for the `first` largest groups of each kind. The lines hold stored text."""
    if not record["overall"]["decisions"]:
        yield 0, "No decision that was taken matches."
        return
    yield from _tally(0, "All", record["overall"])
    yield from _tally(0, "Exceptions", record["exceptions"])
    yield from _tally(0, "With an unanswered warning", record["unanswered"])
    if policies := record["byPolicy"]:
        yield 0, "By policy" + (f", the {first} largest:" if len(policies) > first else ":")
    for policy in policies[:first]:
        exceptions, others = policy["exceptions"], policy["others"]
        is_split = bool(exceptions and exceptions["decisions"])
        yield from _tally(1, policy["name"], policy, with_metrics=not is_split)
        if is_split:
            yield from _tally(2, "exceptions", exceptions)
            yield from _tally(2, "the rest", others)
    for title, tallies in (("By domain", record["byDomain"]), ("By type of exception", record["byExceptionType"])):
        if tallies:
            yield 0, title + (f", the {first} largest:" if len(tallies) > first else ":")
        for tally in tallies[:first]:
            yield from _tally(1, tally["name"], tally)


def _tally(depth: int, name: str | None, tally: "Tally | None", with_metrics: bool = True) -> Iterator[tuple[int, str]]:
    if not tally or not (total := tally["decisions"]):
        return
    counts = ", ".join(
        f"{tally[key]:,} {key}" for key in ("successful", "partial", "failed", "pending", "unknown") if tally[key]
    )
    yield depth, f"{headline(name or '')}: {total:,} decision{'' if total == 1 else 's'} ({counts})"
    metrics = tally["metrics"] if with_metrics else []
    for one in metrics[:_METRICS]:
        figures = (
            f"{one['total']:,.12g} in all from {one['decisions']:,}, mean {float(format(one['mean'], '.4g')):,.12g}"
        )
        yield depth + 1, f"{headline(one['name'], 40)}: {figures}"
    if metrics[_METRICS:]:
        yield depth + 1, f"and {len(metrics) - _METRICS} more metrics"
