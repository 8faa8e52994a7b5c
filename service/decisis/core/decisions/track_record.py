"""How decisions have turned out: in all, by domain and policy, for exceptions, and against the stated confidence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from neo4j import Record

from decisis.core.decisions.metrics import MetricTotal, totals
from decisis.core.graph.listing import NodeFilter, matching, named_workspaces
from decisis.model.enums import VERDICTS, Kind, Result
from decisis.store import Runner

BANDS = 10
GROUPS = 100


@dataclass(frozen=True)
class Tally:
    name: str | None
    successful: int
    partial: int
    failed: int
    pending: int
    unknown: int
    reported: int
    """Those of the pending for which only a proposer has recorded a result."""
    mean_confidence: float | None
    """Over decisions with a result and a confidence."""
    metrics: list[MetricTotal]
    exceptions: "Tally | None"
    others: "Tally | None"
    """With `exceptions`, the two parts of a policy's tally."""

    @classmethod
    def of(cls, name: str | None, rows: Sequence[Record], *, with_metrics: bool = False) -> "Tally":
        counts = {
            result.lower(): sum(row["count"] for row in rows if row["outcome"] == result)
            for result in (*Result, "REPORTED")
        }
        counts["pending"] += counts["reported"]
        stated = [row for row in rows if _is_judged(row) and row["band"] is not None]
        mean = sum(row["confidence"] for row in stated) / sum(row["count"] for row in stated) if stated else None
        metrics = totals(one for row in rows for one in row["metrics"]) if with_metrics else []
        return cls(name, mean_confidence=mean, metrics=metrics, exceptions=None, others=None, **counts)

    @property
    def judged(self) -> int:
        return self.successful + self.partial + self.failed

    @property
    def decisions(self) -> int:
        return self.judged + self.pending + self.unknown

    @property
    def success_rate(self) -> float | None:
        return self.successful / self.judged if self.judged else None


@dataclass(frozen=True)
class TrackRecord:
    overall: Tally
    exceptions: Tally
    unanswered: Tally
    by_domain: list[Tally]
    by_policy: list[Tally]
    by_exception_type: list[Tally]
    by_confidence: list[Tally]


async def track_record(runner: Runner, workspaces: list[str] | None, wanted: NodeFilter) -> TrackRecord:
    """Counts the decisions that were taken, are in one of the workspaces and pass the filter."""
    named = named_workspaces(workspaces)
    shared = [name for name in wanted.workspaces or named or () if not named or name in named]
    rows: Sequence[Record] = []
    if (shared or not named) and wanted.is_taken is not False and wanted.kinds_among((Kind.DECISION,)):
        taken = wanted.model_copy(update={"workspaces": shared, "is_taken": True})
        rows = await runner.read("decisions/track_record", **matching(taken), bands=BANDS)
    exceptions = [row for row in rows if row["exceptionType"] is not None]
    bands = _grouped([row for row in rows if _is_judged(row) and row["band"] is not None], _band_name)
    return TrackRecord(
        Tally.of(None, rows),
        Tally.of(None, exceptions),
        Tally.of(None, [row for row in rows if row["isUnanswered"]]),
        _grouped(rows, lambda row: row["domain"]),
        _by_policy(rows),
        _grouped(exceptions, lambda row: row["exceptionType"]),
        sorted(bands, key=lambda band: band.mean_confidence or 0),
    )


def _by_policy(rows: Sequence[Record]) -> list[Tally]:
    """A policy is one row in any letter case, under its most common spelling."""

    def tally_of(key: str | None) -> Tally:
        own = [row for row in rows if row["policyKey"] == key]
        spellings: Counter[str] = Counter()
        for row in own:
            spellings[row["policy"]] += row["count"]
        name = min(spellings, key=lambda spelling: (-spellings[spelling], spelling))
        return replace(
            Tally.of(name, own, with_metrics=True),
            exceptions=Tally.of(name, [row for row in own if row["exceptionType"] is not None], with_metrics=True),
            others=Tally.of(name, [row for row in own if row["exceptionType"] is None], with_metrics=True),
        )

    return [tally_of(tally.name) for tally in _grouped(rows, lambda row: row["policyKey"])]


def _is_judged(row: Record) -> bool:
    return row["outcome"] in VERDICTS


def _band_name(row: Record) -> str:
    return f"{row['band'] / BANDS:.0%} to {(row['band'] + 1) / BANDS:.0%}"


def _grouped(rows: Sequence[Record], name_of: Callable[[Record], str | None]) -> list[Tally]:
    """Largest group first. Rows whose name is None are omitted."""
    groups = defaultdict(list)
    for row in rows:
        groups[name_of(row)].append(row)
    tallies = [Tally.of(name, group) for name, group in groups.items() if name is not None]
    return sorted(tallies, key=lambda tally: (-tally.decisions, tally.name))[:GROUPS]
