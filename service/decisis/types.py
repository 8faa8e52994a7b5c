"""What the Python client returns. The fields are those of schema.graphql, in snake case."""

from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag
from pydantic.alias_generators import to_camel

from decisis.vocabulary import Direction, EdgeType, Kind, Relation, Result, Status

__all__ = [
    "Change",
    "Decision",
    "DecisionCheck",
    "DecisionContext",
    "Direction",
    "Edge",
    "EdgeType",
    "Graph",
    "Kind",
    "Lineage",
    "Match",
    "Node",
    "Outcome",
    "Page",
    "Path",
    "Relation",
    "Relative",
    "Replay",
    "Result",
    "Revision",
    "Search",
    "ServiceStatus",
    "Status",
    "TimelineEntry",
    "WeighedOption",
]

T = TypeVar("T")


class _Answer(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True, defer_build=True)


class Node(_Answer):
    id: str
    kind: Kind
    label: str
    content: str | None
    status: Status
    rationale: str | None
    confidence: float | None
    tags: list[str]
    metadata: Any
    workspace: str
    author: str | None
    created_at: datetime
    updated_at: datetime
    revision: int
    superseded_reason: str | None


class Outcome(Node):
    result: Result | None
    metrics: Any


class Decision(Node):
    action: str | None
    context: str | None
    query: str | None
    outcome: Result
    is_exception: bool
    exception_type: str | None
    sets_precedent: bool
    policy_applied: str | None
    domain: str | None
    importance: int
    revisit_after: datetime | None
    revisit_reason: str | None
    participants: list[str]
    approved_by: str | None


def _class_of(node: Any) -> str:
    kind = node["kind"] if isinstance(node, dict) else node.kind
    return str(kind) if kind in (Kind.DECISION, Kind.OUTCOME) else "NODE"


AnyNode = Annotated[
    Annotated[Decision, Tag("DECISION")] | Annotated[Outcome, Tag("OUTCOME")] | Annotated[Node, Tag("NODE")],
    Discriminator(_class_of),
]


class Edge(_Answer):
    type: EdgeType
    source: str
    """The id of the node where it starts: `from` in GraphQL."""
    target: str
    metadata: Any
    created_at: datetime


class Page(_Answer, Generic[T]):
    items: list[T]
    has_next_page: bool
    end_cursor: str | None


class Graph(_Answer):
    nodes: list[AnyNode]
    edges: list[Edge]


class Path(Graph):
    """Its nodes are in order, and include both ends."""


class Relative(_Answer):
    node: AnyNode
    depth: int


class Lineage(_Answer):
    relatives: list[Relative]
    edges: list[Edge]
    has_next_page: bool
    end_cursor: str | None


class Change(_Answer):
    field: str
    before: Any
    after: Any


class Revision(_Answer):
    revision: int
    recorded_at: datetime
    author: str | None
    changes: list[Change]


class Match(_Answer, Generic[T]):
    node: T
    score: float
    similarity: float
    reasons: list[str]


class Search(_Answer, Generic[T]):
    matches: list[Match[T]]
    unindexed: int


class WeighedOption(_Answer):
    option: AnyNode
    chosen: bool


class TimelineEntry(_Answer):
    at: datetime
    relation: Relation
    node: AnyNode


class Replay(_Answer):
    at: datetime
    decision: Decision
    known: list[AnyNode]
    reconstructed: bool


class DecisionContext(_Answer):
    decision: Decision
    options: list[WeighedOption]
    outcomes: list[Outcome]
    informed_by: list[AnyNode]
    led_to: list[AnyNode]
    entities: list[str]
    timeline: list[TimelineEntry]
    replay: Replay


class DecisionCheck(_Answer):
    verdict: str
    missing: list[str]
    deleted: list[str]
    errors: list[str] = Field(default_factory=list)


class ServiceStatus(_Answer):
    version: str
    neo4j_uri: str = Field(alias="neo4jUri")
    browser_url: str | None
    model: str
    counts: dict[Kind, int]
    supersessions: int
    unindexed: int
