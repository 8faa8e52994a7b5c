"""Sorts lines topologically by their links."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field

from pydantic import JsonValue

from decisis.importers.sync.lines import LINK_FIELDS, Line
from decisis.model.records import Fault
from decisis.model.text import listed

_EDGE_TYPES = {"parent": "LEADS_TO", "informedBy": "INFORMED"}


@dataclass
class Ordering:
    lines: list[Line] = field(default_factory=list)
    later_edges: list[dict[str, JsonValue]] = field(default_factory=list)
    """Links that were taken out of lines that name each other, as EdgeInputs."""
    faults: list[Fault] = field(default_factory=list)


def in_order(lines: dict[str, Line]) -> Ordering:
    """The order depends on the lines alone, and not on their numbers, so a second run sends the same requests."""

    def named(line: Line, fields: tuple[str, ...]) -> set[str]:
        return {id for field in fields for id in line.links(field) if id in lines and id != line.id}

    awaited = {id: named(line, LINK_FIELDS) for id, line in lines.items()}
    replaced = {id: named(line, ("supersedes",)) for id, line in lines.items()}
    followers = defaultdict(list)
    for id, others in awaited.items():
        for other in others:
            followers[other].append(id)

    # Prefers lines with no pending links, then those whose links can be added later.
    queue: list[tuple[bool, str, str]] = []

    def offer(id: str) -> None:
        if not awaited[id] & replaced[id]:
            heapq.heappush(queue, (bool(awaited[id]), str(lines[id].input.get("createdAt", "")), id))

    for id in lines:
        offer(id)
    ordering, placed = Ordering(), set()
    while queue:
        *_, id = heapq.heappop(queue)
        if id in placed:
            continue
        placed.add(id)
        ordering.lines.append(lines[id])
        for name, other in lines[id].drop_links(awaited[id], tuple(_EDGE_TYPES)):
            author = lines[id].input.get("author")
            ordering.later_edges.append({"from": other, "to": id, "type": _EDGE_TYPES[name], "author": author})
        for follower in followers[id]:
            awaited[follower].discard(id)
            offer(follower)

    for id in lines.keys() - placed:
        stuck = listed(sorted(awaited[id] & replaced[id]))
        message = f"{id} supersedes {stuck}, and that chain of supersessions runs in a cycle. Remove one of them."
        ordering.faults.append(Fault(lines[id].number, message))
    return ordering
