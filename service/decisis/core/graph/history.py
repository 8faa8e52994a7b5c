"""A node's revisions, and the changes to its edges.

Each past state is stored whole, and the changes are worked out on reading.
"""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from neo4j.time import DateTime
from pydantic import JsonValue

from decisis.core.graph.lookup import rewind
from decisis.core.graph.nodes import Edge, Node
from decisis.core.graph.parts import Part, PartChange, Verb
from decisis.core.graph.properties import JSON_PROPERTIES, native_time
from decisis.model.enums import Kind
from decisis.model.fields import RULE
from decisis.model.input_types import NODE_CHANGES
from decisis.model.limits import ANSWER_OBJECTS, check_answer_size
from decisis.store import Runner

# The fields that a caller can change, and those that follow from edges.
SHOWN = [
    *sorted(field.key for field in NODE_CHANGES.fields),
    *("outcome", "supersededBy", "supersededReason", "disputed", "evidenceCount"),
    *("resolvedRevision", "approvalReason", "rejectionReason"),
    *(field.key for field in RULE if field.is_given and field.name != "name"),
]
# What the history shows of a part that came or went.
_PART_FIELDS = ("label", "result", "rationale")


@dataclass(frozen=True)
class FieldChange:
    field: str
    before: JsonValue
    after: JsonValue


@dataclass(frozen=True)
class Revision:
    revision: int
    recorded_at: datetime
    author: str | None
    key_id: str | None
    key_name: str | None
    changes: list[FieldChange]


@dataclass(frozen=True)
class EdgeChange:
    edge: Edge
    is_removal: bool
    recorded_at: datetime
    author: str | None


async def edge_history_of(runner: Runner, nodes: Sequence[Node], first: int) -> list[list[EdgeChange]]:
    """Returns the changes to each node's edges, newest first. The nodes share one view."""
    view, by_id = nodes[0].view, {node.id: node for node in nodes}
    rows = await runner.read(
        "graph/edge_history", ids=list(by_id), asOf=view.as_of, first=first, limit=ANSWER_OBJECTS + 1
    )
    check_answer_size(len(rows))
    others = await rewind(runner, (row["other"] for row in rows), view)
    found: dict[str, list[EdgeChange]] = {id: [] for id in by_id}
    for row in rows:
        if other := others.get(row["other"]["id"]):
            ends, change = (by_id[row["id"]], other) if row["outgoing"] else (other, by_id[row["id"]]), row["change"]
            edge = Edge.of(row, row["type"], *ends)
            found[row["id"]].append(EdgeChange(edge, change["isRemoval"], native_time(change["at"]), change["author"]))
    return [found[node.id] for node in nodes]


async def history_of(runner: Runner, nodes: Sequence[Node], first: int, before: int | None) -> list[list[Revision]]:
    """Returns each node's revisions, newest first, up to the one in its view."""
    newest = [node.revision if before is None else min(node.revision, before - 1) for node in nodes]
    ranges = {(node.id, high) for node, high in zip(nodes, newest, strict=True)}
    rows = await runner.read(
        "graph/revisions",
        # One more than is shown, to tell what the oldest one changed.
        ranges=[{"id": id, "low": high - first, "high": high} for id, high in ranges],
        limit=ANSWER_OBJECTS + 1,
    )
    check_answer_size(len(rows))
    states = {(row["state"]["id"], row["state"]["revision"]): row["state"] for row in rows}
    pages = [
        [(node.id, number) for number in range(high, max(high - first, 0), -1) if (node.id, number) in states]
        for node, high in zip(nodes, newest, strict=True)
    ]
    revisions = {
        (id, number): _revision(states.get((id, number - 1), {}), states[id, number])
        for page in pages
        for id, number in page
    }
    parts = [
        (revision, PartChange.parse(stored))
        for key, revision in revisions.items()
        for stored in Node(states[key]).changed_parts
    ]
    check_answer_size(len(parts))
    wanted = [{"id": changed.id, "at": revision.recorded_at} for revision, changed in parts]
    rows = await runner.read("graph/part_states", parts=wanted) if parts else []
    for (revision, changed), row in zip(parts, rows, strict=True):
        revision.changes.append(_part_change(changed, row["before"] or {}, row["after"] or {}))
    return [[revisions[key] for key in page] for page in pages]


def _part_change(changed: PartChange, before: Mapping[str, object], after: Mapping[str, object]) -> FieldChange:
    """Each side is the part as an object, or None where the decision lacks it. A deleted part has only its id."""
    named: dict[str, JsonValue] = {"id": changed.id}
    if changed.part in (Part.CHOSEN, Part.REJECTED):
        named["chosen"] = changed.part is Part.CHOSEN
    is_edit = changed.verb is Verb.EDITED
    fields = ["label", *(one.field for one in field_changes(before, after))] if is_edit else _PART_FIELDS

    def side(state: Mapping[str, object]) -> JsonValue:
        return named | {name: _as_json(name, state[name]) for name in fields if name in state}

    if is_edit:
        return FieldChange(changed.part.field, side(before), side(after))
    sides = (None, side(after)) if changed.verb is Verb.ADDED else (side(after), None)
    return FieldChange(changed.part.field, *sides)


def field_changes(before: Mapping[str, object], after: Mapping[str, object]) -> list[FieldChange]:
    return [
        FieldChange(name, _as_json(name, before.get(name)), _as_json(name, after.get(name)))
        for name in SHOWN
        # The `paths` of a learning are internal.
        if before.get(name) != after.get(name) and not (name == "paths" and after.get("kind") == Kind.LEARNING)
    ]


def _revision(before: Mapping[str, object], after: Mapping[str, object]) -> Revision:
    node = Node(after)
    changes = field_changes(before, after) + [
        FieldChange(mark, bool(before.get(mark)), bool(after.get(mark)))
        for mark in ("isWithdrawn", "outcomeByProposer")
        if bool(before.get(mark)) != bool(after.get(mark))
    ]
    return Revision(node.revision, node.updated_at, node.updated_by, node.key_id, node.key_name, changes)


def _as_json(name: str, value: object) -> JsonValue:
    if isinstance(value, str) and name in JSON_PROPERTIES:
        # Text that was damaged in Neo4j Browser is shown as it is.
        with contextlib.suppress(ValueError):
            parsed: JsonValue = json.loads(value)
            return parsed
    if isinstance(value, list):
        return [_as_json("", item) for item in value]
    if isinstance(value, DateTime):
        return native_time(value).isoformat()
    return value if value is None or isinstance(value, str | int | float) else str(value)
