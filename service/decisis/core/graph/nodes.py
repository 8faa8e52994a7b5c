"""Nodes and edges, as the rest of the service sees them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, cast

from pydantic import JsonValue

from decisis.core.graph import generated
from decisis.core.graph.properties import native_time
from decisis.model.enums import EdgeType, Kind, NoteType, Status, TaskOutcome
from decisis.model.limits import trimmed_tags
from decisis.model.text import decision_title

DEFAULT_TENANT = "default"
DEFAULT_WORKSPACE = "default"


SEARCHED_KINDS = (Kind.GOAL, Kind.DECISION, Kind.ACTION, Kind.OUTCOME, Kind.OBSERVATION, Kind.LEARNING)


@dataclass(frozen=True)
class View:
    """When the graph is seen: as recorded by `as_of`, and without what happened after `horizon`."""

    as_of: datetime | None = None
    horizon: datetime | None = None


NOW = View()


class Node(generated.NodeProperties):
    """A node of any kind, with the fields of model/fields.py. What is read through it is read in the same `view`.

    For a learning, a rule or a selection, `Node(properties)` returns the subclass that has that kind's own fields.
    """

    def __new__(cls, properties: Mapping[str, Any], view: View = NOW) -> Self:
        return cast(Self, object.__new__(_SUBCLASSES.get(str(properties.get("kind")), cls) if cls is Node else cls))

    def __init__(self, properties: Mapping[str, Any], view: View = NOW) -> None:
        self.properties, self.view = properties, view

    @property
    def title(self) -> str:
        return decision_title(self.label, self.action, self.context) if self.kind is Kind.DECISION else self.label

    @property
    def subjects(self) -> list[str]:  # type: ignore[override]
        """An option or an outcome also has those of its decision, and a learning those of its notes."""
        return trimmed_tags([*(self.properties.get("subjects") or ()), *self.properties.get("inheritedSubjects", ())])

    @property
    def by_proposer(self) -> bool:  # type: ignore[override]
        return self.proposer is not None

    @property
    def is_tentative(self) -> bool:
        """Nobody has decided on it. Teams leave adopted records at Proposed, so an imported one does not count."""
        return self.is_withdrawn or (self.status is Status.PROPOSED and self.record_name is None)

    @property
    def warning(self) -> bool:  # type: ignore[override]
        """A note does not store it, and a learning does."""
        return self.note_type is NoteType.DEVIATION or self.task_outcome is TaskOutcome.FAILED


class LearningNode(generated.LearningProperties, Node):
    @property
    def is_reworded(self) -> bool:  # type: ignore[override]
        return self.worded_by is None

    @property
    def is_turned_down(self) -> bool:
        """Somebody has ended it. One that only lost its last note has lapsed."""
        return self.status is Status.REJECTED or (self.status is Status.DEPRECATED and not self.lapsed)


class RuleNode(generated.RuleProperties, Node): ...


class SelectionNode(generated.SelectionProperties, Node): ...


_SUBCLASSES: dict[str, type[Node]] = {Kind.LEARNING: LearningNode, Kind.RULE: RuleNode, Kind.SELECTION: SelectionNode}


@dataclass(frozen=True)
class Edge:
    type: EdgeType
    source: Node
    target: Node
    created_at: datetime
    metadata: JsonValue = field(default_factory=dict)

    @classmethod
    def of(cls, stored: Mapping[str, Any], type: str, source: Node, target: Node) -> "Edge":
        """An edge drawn by hand in Neo4j Browser has no properties."""
        created_at = native_time(stored["createdAt"]) if stored["createdAt"] else target.created_at
        return cls(EdgeType(type), source, target, created_at, json.loads(stored["metadata"] or "{}"))
