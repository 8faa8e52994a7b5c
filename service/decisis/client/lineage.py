"""Selects the nodes of a lineage diagram: small layers of causes and of effects."""

import contextlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from decisis.client import operations, results
from decisis.client.documents import Send
from decisis.model.enums import EDGE_VERBS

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

    def verb_for(self, id: str) -> str:
        """The relation to the node nearer the centre, such as "informed by"."""
        link = next((link for link in self.links if id in (link.source, link.target)), None)
        return EDGE_VERBS[link.type][link.target == id] if link and id != self.centre else ""


def caption_of(node: results.Brief) -> str:
    """The node's kind and any unusual state."""
    result = node.get("outcome") or node.get("result")
    is_usual = node["status"] == "ACTIVE" or (
        node["status"] == "COMPLETED" and node["kind"] in ("OUTCOME", "SELECTION")
    )
    state = (None if result in ("PENDING", "UNKNOWN") else result) if is_usual else node["status"]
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
    reserved = {node["id"]: step for step, nodes in chain.steps.items() for node in nodes if abs(step) <= depth}
    diagram = Diagram(centre["id"], chain, {centre["id"]: centre}, {centre["id"]: 0})
    seen: dict[Link, None] = {}
    fronts = {-1: [centre["id"]], 1: [centre["id"]]}
    for distance in range(1, depth + 1):
        if not (ids := list(dict.fromkeys(fronts[-1] + fronts[1]))):
            break
        pages = await _edges_of(send, ids, _EDGES_READ[distance > 1], as_of)
        for side, front in fronts.items():
            fronts[side] = _add_layer(diagram, {id: pages[id] for id in front}, side * distance, reserved)
        seen |= dict.fromkeys(link for of_one in pages.values() for link, *_ in _links(of_one))

    cross = [link for link in seen if link not in diagram.links and {link.source, link.target} <= diagram.nodes.keys()]
    drawn = [link for link in cross if _has_room(diagram, link)][:_CROSS_LINKS]
    diagram.links += drawn
    diagram.links_left_out = len(cross) - len(drawn)
    return diagram


def _has_room(diagram: Diagram, link: Link) -> bool:
    """A citation between two that are already joined would lie on that line, and hide which way it points."""
    if link.type == "INFORMED" and any({one.source, one.target} == {link.source, link.target} for one in diagram.links):
        return False
    return abs(diagram.layers[link.source] - diagram.layers[link.target]) <= 1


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


def _add_layer(
    diagram: Diagram, pages: Mapping[str, Sequence[results.Neighbours]], layer: int, reserved: Mapping[str, int]
) -> list[str]:
    """Returns the ids to expand next. `reserved` has the layers of the centre's chain of supersessions."""
    found: dict[str, tuple[Node, Link, str]] = {}
    for id, of_one in pages.items():
        for link, source, target in sorted(_links(of_one), key=lambda one: list(EDGE_VERBS).index(one[0].type)):
            other = target if link.source == id else source
            if link.cause_and_effect[layer < 0] != id or other["id"] in diagram.nodes:
                continue
            is_anothers_detail = id != diagram.centre and _is_detail(link, other)
            # A successor often cites what its own predecessor replaced, which would pull it out of the chain.
            is_out_of_chain = other["id"] in reserved and (reserved[other["id"]], link.type) != (layer, "SUPERSEDES")
            if not (is_anothers_detail or is_out_of_chain):
                found.setdefault(other["id"], (other, link, id))

    def importance(id: str) -> tuple[bool, bool, int]:
        node, link, _ = found[id]
        return (
            id not in reserved,
            link.type == "INFORMED",
            -1 if link.type == "SUPERSEDES" else _KINDS.index(node["kind"]),
        )

    ranked = sorted(sorted(found, key=lambda id: found[id][0]["createdAt"], reverse=True), key=importance)
    kept = ranked if len(ranked) <= IN_A_LAYER else ranked[: IN_A_LAYER - 1]
    for id in sorted(kept, key=lambda id: list(pages).index(found[id][2])):
        diagram.nodes[id], diagram.layers[id] = found[id][0], layer
        diagram.links.append(found[id][1])
    for of, count in Counter(found[id][2] for id in ranked[len(kept) :]).items():
        diagram.folds.append(Fold(of, layer, count, any(page["pageInfo"]["hasNextPage"] for page in pages[of])))
    return [id for id, at in diagram.layers.items() if at == layer and (kept is ranked or id in reserved)]
