"""Reads nodes and their neighbours, now or as they were. Each function reads for many nodes at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from decisis.core.graph.nodes import NOW, Edge, Node, View
from decisis.core.graph.pagination import Page, decode_cursor
from decisis.core.graph.results import that_count
from decisis.model.enums import VERDICTS, Direction, EdgeType, Kind, Result, Status
from decisis.model.limits import ANSWER_OBJECTS, check_answer_size
from decisis.store import Runner


def edge_types(via: Iterable[EdgeType] | None) -> list[str]:
    """The types that `via` names. By default it is all but WOULD_SUPERSEDE, which is no part of a lineage yet."""
    return [type.value for type in set(via or set(EdgeType) - {EdgeType.WOULD_SUPERSEDE})]


async def nodes_by_id(runner: Runner, ids: Collection[str], view: View = NOW) -> dict[str, Node]:
    """Omits ids that do not exist in `view`."""
    if not ids:
        return {}
    [row] = await runner.read("graph/nodes_by_id", ids=list(ids))
    return await rewind(runner, row["nodes"], view)


async def rewind(runner: Runner, present: Iterable[Mapping[str, Any]], view: View) -> dict[str, Node]:
    """Nodes as they were in `view`, by id, from their present properties."""
    nodes = {properties["id"]: Node(properties, view) for properties in present}
    if view.as_of is None:
        return nodes
    if changed := [id for id, node in nodes.items() if node.updated_at > view.as_of]:
        [row] = await runner.read("graph/past_states", ids=changed, asOf=view.as_of)
        for id in changed:
            del nodes[id]
        nodes |= {properties["id"]: Node(properties, view) for properties in row["nodes"]}
    return await _without_hindsight(runner, nodes, view, view.horizon) if view.horizon else nodes


async def _without_hindsight(runner: Runner, nodes: dict[str, Node], view: View, horizon: datetime) -> dict[str, Node]:
    """Undoes the recorded outcomes and supersessions that are dated after the horizon."""
    recorded = [Node(node.properties, View(view.as_of)) for node in nodes.values()]
    results = await outcomes_of(runner, recorded)
    successors = await neighbours(runner, recorded, Direction.INCOMING, [EdgeType.SUPERSEDES])
    seen = {}
    for node, outcomes, superseded_by in zip(recorded, results, successors, strict=True):
        properties = dict(node.properties)
        if node.kind is Kind.DECISION:
            stated = that_count(outcome for outcome in outcomes if outcome.result and outcome.created_at <= horizon)
            properties["outcome"] = stated[-1].result if stated else node.first_outcome or Result.PENDING
            properties["outcomeByProposer"] = properties["outcome"] in VERDICTS and stated[-1].by_proposer
        if node.status_before and all(other.created_at > horizon for other in superseded_by):
            properties |= {"status": node.status_before, "supersededReason": None, "supersededBy": []}
        seen[node.id] = Node(properties, view)
    return seen


@dataclass(frozen=True)
class EdgeQuery:
    direction: Direction
    types: tuple[EdgeType, ...] | None = None
    first: int = ANSWER_OBJECTS
    after: str | None = None


async def edges_of(runner: Runner, nodes: Sequence[Node], query: EdgeQuery) -> list[Page[Edge]]:
    """A page for each node, oldest first. The nodes share one view."""
    if not nodes:
        return []
    view, by_id = nodes[0].view, {node.id: node for node in nodes}
    rows = await runner.read(
        "graph/edges_of_nodes",
        ids=list(by_id),
        outgoing=query.direction is not Direction.INCOMING,
        incoming=query.direction is not Direction.OUTGOING,
        via=edge_types(query.types),
        asOf=view.as_of,
        horizon=view.horizon,
        after=decode_cursor(query.after, datetime, str, str, bool),
        first=query.first + 1,
        limit=ANSWER_OBJECTS + 1,
    )
    check_answer_size(len(rows))
    others = await rewind(runner, (row["other"] for row in rows), view)
    found = defaultdict(list)
    for row in rows:
        if other := others.get(row["other"]["id"]):
            ends = (by_id[row["id"]], other) if row["outgoing"] else (other, by_id[row["id"]])
            found[row["id"]].append(Edge.of(row, row["type"], *ends))

    pages = {id: Page.of(found[id], query.first, partial(position_among_edges, id)) for id in by_id}
    return [pages[node.id] for node in nodes]


def position_among_edges(id: str, edge: Edge) -> list[object]:
    """The sort key of an edge among those of the node `id`."""
    outgoing = edge.source.id == id
    return [edge.created_at, (edge.target if outgoing else edge.source).id, edge.type, outgoing]


async def neighbours(
    runner: Runner, nodes: Sequence[Node], direction: Direction, types: Iterable[EdgeType]
) -> list[list[Node]]:
    """For each node, the nodes at the other end of its edges in one direction, oldest edge first."""
    pages = await edges_of(runner, nodes, EdgeQuery(direction, tuple(types)))
    return [[edge.target if direction is Direction.OUTGOING else edge.source for edge in page.items] for page in pages]


async def outcomes_of(runner: Runner, nodes: Sequence[Node]) -> list[list[Node]]:
    """For each node, the outcomes that it leads straight to, oldest first."""
    return [
        sorted(
            (other for other in led_to if other.kind is Kind.OUTCOME),
            key=lambda outcome: (outcome.created_at, outcome.recorded_at, outcome.id),
        )
        for led_to in await neighbours(runner, nodes, Direction.OUTGOING, [EdgeType.LEADS_TO])
    ]


async def current_of(runner: Runner, nodes: Sequence[Node]) -> list[list[Node]]:
    """For each node, the end of every chain of successors: itself, if it has none. The nodes share one view."""
    view = nodes[0].view
    ends = await current_ends(runner, {node.id for node in nodes if node.status is Status.SUPERSEDED}, view)
    seen = await rewind(runner, (end for found in ends.values() for end in found), view)
    return [[seen[end["id"]] for end in ends.get(node.id, ()) if end["id"] in seen] or [node] for node in nodes]


async def current_ends(runner: Runner, ids: Collection[str], view: View) -> dict[str, list[Mapping[str, Any]]]:
    """The present properties of the chains' ends, for each id that has a successor in `view`."""
    found = defaultdict(list)
    if ids:
        rows = await runner.read(
            "graph/current", ids=list(ids), asOf=view.as_of, horizon=view.horizon, limit=ANSWER_OBJECTS + 1
        )
        check_answer_size(len(rows))
        for row in rows:
            found[row["id"]].append(row["node"])
    return dict(found)
