"""What has gone against a node: it was superseded, was contradicted or has failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from decisis.core.graph.history import history_of
from decisis.core.graph.lookup import EdgeQuery, edges_of
from decisis.core.graph.nodes import Edge, Node
from decisis.core.graph.results import that_count
from decisis.model.enums import RETIRED, Direction, EdgeType, Kind, Result, Setback
from decisis.store import Runner

_EDGES = EdgeQuery(Direction.BOTH, (EdgeType.SUPERSEDES, EdgeType.CONTRADICTS, EdgeType.LEADS_TO))


@dataclass(frozen=True)
class Event:
    setback: Setback
    cause: Node
    """The successor, the node that contradicts, or the outcome that reports the failure."""
    at: datetime
    recorded_at: datetime

    def came_before(self, created_at: datetime, recorded_at: datetime) -> bool:
        """Compares with a node. A backdated one goes by its date, and any other by what was recorded before it."""
        return self.at <= created_at if created_at < recorded_at else self.recorded_at <= recorded_at


async def setbacks_of(runner: Runner, nodes: Sequence[Node]) -> dict[str, list[Event]]:
    """Returns the setbacks that still hold, oldest first, by node id. The nodes share one view."""
    events = {}
    for node, edges in zip(nodes, await edges_of(runner, nodes, _EDGES), strict=True):
        found = list(_opposition(node, edges.items))
        if failure := _failure(node, edges.items):
            found.append(await _failed(runner, failure))
        events[node.id] = sorted(found, key=lambda event: event.at)
    return events


def _opposition(node: Node, edges: Sequence[Edge]) -> Iterator[Event]:
    for edge in edges:
        cause = edge.source
        if cause.id == node.id or edge.type is EdgeType.LEADS_TO:
            continue
        if edge.type is EdgeType.CONTRADICTS and cause.status in RETIRED:
            continue
        # An import may add the edge long after the date of the record that it comes from.
        at = cause.created_at if cause.created_at < cause.recorded_at else edge.created_at
        recorded_at = cause.recorded_at if edge.created_at == cause.created_at else edge.created_at
        setback = Setback.SUPERSEDED if edge.type is EdgeType.SUPERSEDES else Setback.CONTRADICTED
        yield Event(setback, cause, at, recorded_at)


def _failure(node: Node, edges: Sequence[Edge]) -> Node | None:
    """Returns the first of the failures that no other result has followed."""
    outcomes = [
        edge.target
        for edge in edges
        if edge.type is EdgeType.LEADS_TO and edge.source.id == node.id and edge.target.kind is Kind.OUTCOME
    ]
    failure = None
    for outcome in that_count(outcomes):
        if outcome.result:
            failure = (failure or outcome) if outcome.result is Result.FAILED else None
    return failure


async def _failed(runner: Runner, failure: Node) -> Event:
    """An outcome that was corrected to a failure counts from that correction."""
    if failure.revision > 1:
        [revisions] = await history_of(runner, [failure], failure.revision - 1, None)
        for revision in revisions:
            if any(change.field == "result" for change in revision.changes):
                return Event(Setback.FAILED, failure, revision.recorded_at, revision.recorded_at)
    return Event(Setback.FAILED, failure, failure.created_at, failure.recorded_at)
