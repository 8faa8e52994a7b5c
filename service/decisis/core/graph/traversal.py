"""Ancestors, descendants and shortest paths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from decisis.core.graph.lookup import edge_types, nodes_by_id, rewind
from decisis.core.graph.nodes import NOW, Edge, Node, View
from decisis.core.graph.pagination import Page, PageInfo, Position, decode_cursor
from decisis.core.graph.refusals import not_found
from decisis.model.enums import Direction, EdgeType
from decisis.model.limits import ANSWER_OBJECTS, Depth, Name, PageSize, SearchSize, check, check_answer_size
from decisis.store import Runner


@dataclass(frozen=True)
class Relative:
    node: Node
    depth: int


@dataclass(frozen=True)
class Walk:
    id: str
    direction: Direction
    via: Sequence[EdgeType] | None = None
    max_depth: int | None = None
    view: View = NOW


@dataclass(frozen=True)
class Lineage:
    walk: Walk
    start: Node
    relatives: list[Relative]
    page_info: PageInfo
    earlier: int
    """How many relatives the pages before this one held."""


@dataclass(frozen=True)
class Path:
    nodes: list[Node]
    edges: list[Edge]


async def lineage(runner: Runner, walk: Walk, first: int = 100, after: str | None = None) -> Lineage:
    """Returns each relative once, at its least depth, ordered by depth and id."""
    check(Name, walk.id, "id")
    check(Depth, walk.max_depth, "maxDepth")
    check(PageSize, first, "first")
    *position, earlier = decode_cursor(after, int, str, int) or [0]
    start, found = await _relatives(runner, walk, position or None, first + 1)
    page = Page.of(found, first, lambda last: [last.depth, last.node.id, earlier + min(first, len(found))])
    return Lineage(walk, start, page.items, page.page_info, earlier)


async def lineage_edges(runner: Runner, page: Lineage) -> list[Edge]:
    """The edges that join the page's nodes to each other, to the start and to the nodes of earlier pages."""
    if not page.relatives:
        return []
    on_page = {relative.node.id: relative.node for relative in page.relatives}
    before = {page.start.id: page.start}
    if page.earlier:
        # Read a little further than was returned, in case nodes have been added among the earlier pages.
        _, again = await _relatives(runner, page.walk, None, page.earlier + len(on_page))
        first_key = (page.relatives[0].depth, page.relatives[0].node.id)
        before |= {
            relative.node.id: relative.node for relative in again if (relative.depth, relative.node.id) < first_key
        }
    [row] = await runner.read(
        "graph/edges_among",
        page=list(on_page),
        earlier=list(before.keys() - on_page.keys()),
        via=edge_types(page.walk.via),
        asOf=page.walk.view.as_of,
        limit=ANSWER_OBJECTS + 1,
    )
    check_answer_size(len(row["edges"]))
    return _edges(row["edges"], before | on_page)


async def shortest_paths(
    runner: Runner,
    source: str,
    target: str,
    via: Sequence[EdgeType] | None = None,
    directed: bool = True,
    first: int = 1,
) -> list[Path]:
    check(Name, source, "from")
    check(Name, target, "to")
    check(SearchSize, first, "first")
    if source == target:
        if not (found := await nodes_by_id(runner, [source])):
            raise not_found(source, ["from"])
        return [Path([found[source]], [])]

    [row] = await runner.read(
        "graph/shortest_paths", source=source, target=target, via=edge_types(via), directed=directed, first=first
    )
    if row["source"] is None or row["target"] is None:
        raise not_found(source, ["from"]) if row["source"] is None else not_found(target, ["to"])
    nodes = {properties["id"]: Node(properties) for properties in row["nodes"]}
    return [
        Path([nodes[id] for id in path["ids"]], _edges(path["edges"], nodes))
        for path in row["paths"]
        if all(id in nodes for id in path["ids"])
    ]


async def _relatives(runner: Runner, walk: Walk, after: Position | None, limit: int) -> tuple[Node, list[Relative]]:
    rows = await runner.read(
        "graph/descendants" if walk.direction is Direction.OUTGOING else "graph/ancestors",
        id=walk.id,
        via=edge_types(walk.via),
        asOf=walk.view.as_of,
        maxDepth=walk.max_depth,
        after=after,
        limit=limit,
    )
    found = rows[0]["relatives"] if rows else []
    nodes = await rewind(runner, [*(row["start"] for row in rows), *(node for _, node in found)], walk.view)
    if walk.id not in nodes:
        raise not_found(walk.id, ["id"])
    return nodes[walk.id], [Relative(nodes[node["id"]], depth) for depth, node in found if node["id"] in nodes]


def _edges(stored: Sequence[Mapping[str, str]], nodes: Mapping[str, Node]) -> list[Edge]:
    return [Edge.of(edge, edge["type"], nodes[edge["source"]], nodes[edge["target"]]) for edge in stored]
