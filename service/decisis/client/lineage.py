"""Selects the nodes of a lineage diagram: small layers of causes and of effects."""

import contextlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from decisis.client import operations, results
from decisis.client.documents import Send
from decisis.model.enums import EDGE_VERBS
from decisis.model.states import is_reported, status_of

Node = results.Named

IN_A_LAYER = 8
# More links than this outside the layers' own would hide the rest.
_CROSS_LINKS = 12
_CHAIN_LENGTH = 1_000
_EDGES_READ = 1_000, 100
# These point from the effect to its cause.
_AGAINST_TIME = ("SUPERSEDES", "WOULD_SUPERSEDE", "REQUIRES")
_WEIGHED = ("CHOSEN", "REJECTED")
_KINDS = ("GOAL", "OUTCOME", "DECISION", "LEARNING", "ACTION", "REVISIT", "OBSERVATION", "OPTION", "RULE", "SELECTION")


@dataclass(frozen=True)
class Link:
    type: str
    source: str
    target: str

    @property
    def cause_and_effect(self) -> tuple[str, str]:
        return (self.target, self.source) if self.type in _AGAINST_TIME else (self.source, self.target)

    @property
    def verb(self) -> str:
        """It reads from the cause to the effect, as a diagram does: the old is "superseded by" the new."""
        return EDGE_VERBS[self.type][self.type not in _AGAINST_TIME]


class _Neighbour(NamedTuple):
    node: Node
    link: Link
    of: str


@dataclass(frozen=True)
class Fold:
    """The neighbours of a node that a layer has no room for."""

    of: str
    layer: int
    count: int
    is_at_least: bool

    @property
    def label(self) -> str:
        return f"{self.count:,}{'+' * self.is_at_least} more"


@dataclass(frozen=True)
class Chain:
    """What a node replaced and what replaced it, however many steps away."""

    steps: dict[int, list[Node]]
    """Oldest first, with the node itself at 0. A step has several nodes after a split, or before a merge."""
    is_whole: bool


@dataclass
class Diagram:
    centre: str
    chain: Chain
    nodes: dict[str, Node] = field(default_factory=dict)
    layers: dict[str, int] = field(default_factory=dict)
    """By id: 0 for the centre, below that for causes, above for effects."""
    links: list[Link] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)
    links_left_out: int = 0


def caption_of(node: results.Brief) -> str:
    """The node's kind and any unusual state."""
    result = node.get("outcome") or node.get("result")
    is_usual = node["status"] == "ACTIVE" or (
        node["status"] == "COMPLETED" and node["kind"] in ("OUTCOME", "SELECTION")
    )
    state = (None if result in ("PENDING", "UNKNOWN") else result) if is_usual else status_of(node)
    if is_usual and state and is_reported(node):
        state = f"reported {state}"
    return " · ".join(filter(None, (node["kind"], state))).lower()


async def load_chain(send: Send, centre: Node, as_of: str | None) -> Chain:
    """A node that replaced both another and that one's predecessor goes after both, so the longest way counts."""
    found = await send(operations.SUPERSESSIONS, id=centre["id"], asOf=as_of, first=_CHAIN_LENGTH)
    steps = {0: [centre]}
    sides = {-1: found["earlier"], 1: found["later"]}
    for side, lineage in sides.items():
        nearer: dict[str, set[str]] = {one["node"]["id"]: set() for one in lineage["relatives"]}
        for edge in lineage["edges"]:
            far, near = (edge["from"]["id"], edge["to"]["id"])[::side]
            nearer.get(far, set()).add(near)
        distances = {centre["id"]: 0}
        # Only an edit in Neo4j can close a cycle. The shortest ways are used then.
        with contextlib.suppress(CycleError):
            for id in TopologicalSorter(nearer).static_order():
                distances.setdefault(id, 1 + max(map(distances.__getitem__, nearer.get(id, ())), default=0))
        for one in lineage["relatives"]:
            steps.setdefault(side * distances.get(one["node"]["id"], one["depth"]), []).append(one["node"])
    return Chain(dict(sorted(steps.items())), not any(side["pageInfo"]["hasNextPage"] for side in sides.values()))


async def load_diagram(send: Send, centre: Node, depth: int, as_of: str | None = None) -> Diagram:
    """Beyond a folded layer a side goes on only along supersessions, since what lies behind a hub is unreadable."""
    chain = await load_chain(send, centre, as_of)
    reserved = {node["id"]: step for step, nodes in chain.steps.items() for node in nodes}
    diagram = Diagram(centre["id"], chain, {centre["id"]: centre}, {centre["id"]: 0})
    pages: dict[str, Sequence[results.Neighbours]] = {}
    supersessions: list[Link] = []
    fronts = {-1: [centre["id"]], 1: [centre["id"]]}
    for distance in range(1, depth + 1):
        if not (ids := list(dict.fromkeys(fronts[-1] + fronts[1]))):
            break
        pages |= await _edges_of(send, ids, _EDGES_READ[distance > 1], as_of)
        for side, front in fronts.items():
            layer = side * distance
            found = _neighbours(diagram, {id: pages[id] for id in front}, side)
            # A successor often cites what its own predecessor replaced, which would pull it out of the chain.
            fitting = [one for id, one in found.items() if id not in reserved or reserved[id] == layer]
            kept = _most_important(fitting, reserved)
            supersessions += await _supersessions_of(send, [one.node for one in kept], as_of)
            _add_layer(diagram, kept, layer, supersessions, reserved)
            added = [one.node["id"] for one in kept if one.node["id"] in diagram.nodes]
            fronts[side] = [id for id in added if len(kept) == len(fitting) or id in reserved]

    for id, of_one in pages.items():
        for side in (side for side in (-1, 1) if diagram.layers[id] * side >= 0):
            if count := len(_neighbours(diagram, {id: of_one}, side)):
                has_more = any(page["pageInfo"]["hasNextPage"] for page in of_one)
                diagram.folds.append(Fold(id, diagram.layers[id] + side, count, has_more))
    seen = dict.fromkeys([*supersessions, *(link for of_one in pages.values() for link, *_ in _links(of_one))])
    cross = [link for link in seen if link not in diagram.links and {link.source, link.target} <= diagram.nodes.keys()]
    room = len(diagram.links) + _CROSS_LINKS
    for link in cross:
        if len(diagram.links) < room and _has_room(diagram, link):
            diagram.links.append(link)
        else:
            diagram.links_left_out += 1
    return diagram


def _has_room(diagram: Diagram, link: Link) -> bool:
    """A line runs from one layer to the next, and a citation adds nothing between two that are joined."""
    if link.type == "INFORMED" and any({one.source, one.target} == {link.source, link.target} for one in diagram.links):
        return False
    cause, effect = link.cause_and_effect
    return diagram.layers[effect] - diagram.layers[cause] == 1


async def _supersessions_of(send: Send, nodes: Sequence[Node], as_of: str | None) -> list[Link]:
    if not (ids := [node["id"] for node in nodes if node["status"] == "SUPERSEDED"]):
        return []
    query, variables = operations.SUCCESSORS.for_each(ids)
    found = filter(None, (await send(query, asOf=as_of, **variables)).values())
    return [Link("SUPERSEDES", new["id"], old["id"]) for old in found for new in old["supersededBy"]]


async def _edges_of(
    send: Send, ids: list[str], first: int, as_of: str | None
) -> dict[str, Sequence[results.Neighbours]]:
    query, variables = operations.NEIGHBOURS.for_each(ids)
    types = [type for type in EDGE_VERBS if type != "INFORMED"]
    answer = await send(query, asOf=as_of, first=first, types=types, **variables)
    nodes = {id: answer[alias] for alias, id in variables.items()}
    return {id: (node["others"], node["evidence"], node["citations"]) if node else () for id, node in nodes.items()}


def _links(pages: Sequence[results.Neighbours]) -> list[tuple[Link, Node, Node]]:
    """Each with its source and its target."""
    edges = (edge for page in pages for edge in page["edges"])
    return [(Link(edge["type"], edge["from"]["id"], edge["to"]["id"]), edge["from"], edge["to"]) for edge in edges]


def _is_detail(link: Link, node: Node) -> bool:
    """An option, or an outcome without notes, which says no more than the caption of its decision."""
    if link.type in _WEIGHED:
        return node["kind"] == "OPTION"
    return link.type == "LEADS_TO" and node["kind"] == "OUTCOME" and node["label"].upper() == node["result"]


def _neighbours(
    diagram: Diagram, pages: Mapping[str, Sequence[results.Neighbours]], side: int
) -> dict[str, _Neighbour]:
    """The causes or the effects that are not drawn yet, each with the strongest link that leads to it."""
    found: dict[str, _Neighbour] = {}
    links = [(id, *one) for id, of_one in pages.items() for one in _links(of_one)]
    for id, link, source, target in sorted(links, key=lambda one: list(EDGE_VERBS).index(one[1].type)):
        other = target if link.source == id else source
        is_anothers_detail = id != diagram.centre and _is_detail(link, other)
        if link.cause_and_effect[side < 0] == id and other["id"] not in diagram.nodes and not is_anothers_detail:
            found.setdefault(other["id"], _Neighbour(other, link, id))
    return found


def _most_important(found: Sequence[_Neighbour], reserved: Container[str]) -> list[_Neighbour]:
    def importance(one: _Neighbour) -> tuple[bool, bool, int]:
        kind = -1 if one.link.type == "SUPERSEDES" else _KINDS.index(one.node["kind"])
        return one.node["id"] not in reserved, one.link.type == "INFORMED", kind

    ranked = sorted(sorted(found, key=lambda one: one.node["createdAt"], reverse=True), key=importance)
    return ranked if len(ranked) <= IN_A_LAYER else ranked[: IN_A_LAYER - 1]


def _add_layer(
    diagram: Diagram, kept: Sequence[_Neighbour], layer: int, supersessions: Sequence[Link], reserved: Mapping[str, int]
) -> None:
    """Leaves out a node that would not stand after what it replaced, or before what replaced it."""
    places = {**reserved, **diagram.layers}
    # Of two in one layer the inner one stays, since the next layer reaches the other through it.
    for node, _, _ in sorted(kept, key=lambda one: (one.node["status"] == "SUPERSEDED") == (layer < 0)):
        tried = places | {node["id"]: layer}
        known = (link for link in supersessions if link.source in tried and link.target in tried)
        if all(tried[link.target] < tried[link.source] for link in known if node["id"] in (link.source, link.target)):
            places = tried
    for node, link, _ in sorted(kept, key=lambda one: list(diagram.nodes).index(one.of)):
        if node["id"] in places:
            diagram.nodes[node["id"]], diagram.layers[node["id"]] = node, layer
            diagram.links.append(link)
