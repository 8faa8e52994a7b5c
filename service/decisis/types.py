"""What the Python client returns. The fields are those of schema.graphql, in snake case."""

from datetime import datetime
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

from pydantic import Discriminator, Field, Tag

from decisis.model.enums import (
    Category,
    Direction,
    EdgeType,
    EventType,
    FindingKind,
    Kind,
    NodeOrder,
    NoteType,
    Relation,
    Reliance,
    Result,
    RuleAction,
    RuleState,
    Setback,
    Status,
    TaskOutcome,
    ToolOutcome,
)
from decisis.model.generated import nodes
from decisis.model.generated.nodes import Action, Decision, Node, Observation, Outcome, Rule
from decisis.model.passages import quote_of
from decisis.model.responses import Response

__all__ = [
    "Action",
    "Category",
    "Change",
    "Choice",
    "Concern",
    "Consolidation",
    "Decision",
    "DecisionCheck",
    "DecisionContext",
    "DecisionWithConcerns",
    "Denial",
    "Direction",
    "Edge",
    "EdgeType",
    "Evaluation",
    "Event",
    "EventEdge",
    "EventPage",
    "EventType",
    "Fallback",
    "FeedbackTally",
    "Finding",
    "FindingKind",
    "Graph",
    "Impact",
    "Kind",
    "Learning",
    "Lineage",
    "Match",
    "MergedPolicy",
    "MetricTotal",
    "Node",
    "NodeOrder",
    "NodeSummary",
    "NoteType",
    "Observation",
    "Outcome",
    "Page",
    "Passage",
    "Path",
    "Proposal",
    "Relation",
    "Relative",
    "Reliance",
    "Replay",
    "Resolution",
    "Result",
    "Review",
    "Revision",
    "Rule",
    "RuleAction",
    "RuleChange",
    "RulePreview",
    "RuleSource",
    "RuleState",
    "Run",
    "Search",
    "Selection",
    "SelectionDifference",
    "ServedLearning",
    "ServedNote",
    "ServiceStatus",
    "Setback",
    "ShownFinding",
    "Status",
    "Tally",
    "TaskOutcome",
    "TimelineEntry",
    "ToolOutcome",
    "TopicContext",
    "TrackRecord",
    "WeighedOption",
]

T = TypeVar("T")
Json: TypeAlias = Any
"""A user's own JSON, whose shape the user knows. With JsonValue, their code would have to check it at each step."""


class Learning(nodes.Learning):
    confidence: float


class Denial(Response):
    name: str
    reason: str


class Fallback(Response):
    applied: bool
    reason: str
    effective_mode: str


class Choice(Response):
    selected: str | None
    ordered: list[str]
    allowed: list[str]
    preferred: list[str]
    denied: list[Denial]
    candidates: list[str]
    fallback: Fallback


class Selection(nodes.Selection):
    choice: Choice
    shadow_choice: Choice | None


def _class_of(node: dict[str, object] | Node) -> str:
    kind = node["kind"] if isinstance(node, dict) else node.kind
    return "NODE" if kind in (Kind.GOAL, Kind.OPTION, Kind.REVISIT) else str(kind)


AnyNode = Annotated[
    Annotated[Decision, Tag("DECISION")]
    | Annotated[Outcome, Tag("OUTCOME")]
    | Annotated[Observation, Tag("OBSERVATION")]
    | Annotated[Action, Tag("ACTION")]
    | Annotated[Learning, Tag("LEARNING")]
    | Annotated[Rule, Tag("RULE")]
    | Annotated[Selection, Tag("SELECTION")]
    | Annotated[Node, Tag("NODE")],
    Discriminator(_class_of),
]


class Edge(Response):
    type: EdgeType
    source: str
    """The id of the node where it starts: `from` in GraphQL."""
    target: str
    metadata: Json
    created_at: datetime


class Page(Response, Generic[T]):
    items: list[T]
    has_next_page: bool
    end_cursor: str | None
    total_count: int | None = None
    """On all pages, if it was asked for."""


class EventEdge(Response):
    type: EdgeType
    source: str = Field(alias="from")
    target: str = Field(alias="to")


class Event(Response):
    cursor: str
    type: EventType
    node_id: str
    node: AnyNode | None
    """As it is now, or None once it is deleted."""
    kind: Kind
    workspace: str
    status: Status | None
    revision: int | None
    fields: list[str]
    edge: EventEdge | None
    recorded_at: datetime
    author: str | None
    key_id: str | None
    key_name: str | None


class EventPage(Response):
    events: list[Event]
    cursor: str
    has_more: bool


class Graph(Response):
    nodes: list[AnyNode]
    edges: list[Edge]


class Path(Graph):
    """Its nodes are in order, and include both ends."""


class Relative(Response):
    node: AnyNode
    depth: int


class Lineage(Response):
    relatives: list[Relative]
    edges: list[Edge]
    has_next_page: bool
    end_cursor: str | None


class Change(Response):
    field: str
    before: Json
    after: Json


class Revision(Response):
    revision: int
    recorded_at: datetime
    author: str | None
    key_id: str | None
    key_name: str | None
    changes: list[Change]


class WeighedOption(Response):
    option: AnyNode
    chosen: bool


class Passage(Response):
    """The part of a node's text that bears on the question. As a string, it says what it is part of."""

    text: str
    heading: str | None
    source: str
    """LABEL, TEXT, OPTION or OUTCOME."""
    option: WeighedOption | None

    def __str__(self) -> str:
        fields: Json = self.model_dump()
        return str(quote_of(fields) or self.text)


class Match(Response, Generic[T]):
    node: T
    score: float
    similarity: float
    reasons: list[str]
    passage: Passage | None = None
    summary: str | None = None
    """What was decided, if the node is a decision whose label does not say it all."""


class Search(Response, Generic[T]):
    matches: list[Match[T]]
    unindexed: int
    notice: str | None = None
    """What limited the search, and how to lift that."""


class FindingSource(Response):
    """A place in a change. Without a path, it is a commit message."""

    path: str | None
    line: int | None
    dependency: str | None


class Finding(Response):
    """A fact about an earlier decision. As a string, it is one line that quotes the record."""

    kind: FindingKind
    decision: Decision | Action | Observation
    """It is a `Decision`, unless the finding is about a failed task or a deviation."""
    passage: Passage | None
    reason: str | None
    """The lesson of its failure, or why it or the option was turned down or replaced."""
    current: list[AnyNode]
    """What holds now. It is the decision itself unless that was superseded."""
    is_warning: bool
    is_strong: bool
    is_acknowledged: bool
    paths: list[str]
    sources: list[FindingSource]
    description: str

    def __str__(self) -> str:
        return self.description


class Review(Response):
    findings: list[Finding]
    more: int
    unindexed: int
    is_complete: bool
    notes: list[str]
    """A sentence on each part of the input or of the store that was not looked at."""


class TimelineEntry(Response):
    at: datetime
    relation: Relation
    node: AnyNode


class ShownFinding(Response):
    kind: FindingKind
    is_warning: bool
    is_unanswered: bool
    decision: Decision | None


class Replay(Response):
    at: datetime
    decision: Decision
    known: list[AnyNode]
    reconstructed: bool
    shown: list[ShownFinding] = Field(default_factory=list)


class Concern(Response):
    node: AnyNode
    reliance: Reliance
    setback: Setback
    at: datetime
    cause: AnyNode
    current: list[AnyNode]
    description: str


class DecisionWithConcerns(Decision):
    concerns: list[Concern]


class NodeSummary(Response):
    id: str
    kind: Kind
    label: str
    status: Status


class Resolution(Response):
    """Who accepted or rejected a decision."""

    author: str | None
    key_id: str | None
    key_name: str | None
    at: datetime
    reason: str | None
    revision: int
    is_outdated: bool


class _Standing(Response):
    pending_supersedes: list[NodeSummary] = Field(default_factory=list)
    """What it replaces once it is accepted."""
    pending_superseded_by: list[NodeSummary] = Field(default_factory=list)
    """The proposals that replace it if they are accepted."""
    approval: Resolution | None = None
    rejection: Resolution | None = None


class Proposal(_Standing, Decision):
    """A decision that is proposed, or has just been accepted or rejected."""


class DecisionContext(_Standing):
    decision: Decision
    policy: Decision | None = None
    concerns: list[Concern] = Field(default_factory=list)
    options: list[WeighedOption]
    outcomes: list[Outcome]
    informed_by: list[AnyNode]
    led_to: list[AnyNode]
    entities: list[str]
    timeline: list[TimelineEntry]
    replay: Replay


class DecisionCheck(Response):
    verdict: str
    missing: list[str]
    deleted: list[str]
    errors: list[str] = Field(default_factory=list)


class ServedLearning(Response):
    learning: Learning
    disputed_by: list[AnyNode]
    """The newest five notes that speak against it."""
    score: float
    similarity: float


class ServedNote(Response):
    note: AnyNode
    contradicts: list[AnyNode]
    score: float
    similarity: float


class TopicContext(Response):
    learnings: list[ServedLearning]
    notes: list[ServedNote]
    unindexed: int
    decisions: list[Decision] = Field(default_factory=list)
    """The standing decisions whose paths overlap `file_patterns`, the most specific first."""
    more_decisions: int = 0
    below_confidence: int = 0
    """How many learnings on the topic `min_confidence` left out."""


class Consolidation(Response):
    waiting: int
    activity: str | None
    blocked_by: str | None


class RuleSource(Response):
    name: str
    score: float
    rule: Rule | None


class MergedPolicy(Response):
    policy: dict[str, Json]
    sha256: str
    sources: list[RuleSource]
    conflicts: list[dict[str, Json]]
    tool_conflicts: list[str]


class Evaluation(Response):
    considered: int
    matched: int
    applied: MergedPolicy
    shadow: MergedPolicy | None
    choice: Choice | None
    shadow_choice: Choice | None


class RuleChange(Response):
    name: str
    action: RuleAction
    changes: list[Change]


class SelectionDifference(Response):
    selection: Selection
    choice: Choice


class Impact(Response):
    examined: int
    changed: int
    differences: list[SelectionDifference]
    has_next_page: bool
    end_cursor: str | None


class RulePreview(Response):
    changes: list[RuleChange]
    trial: Impact


class FeedbackTally(Response):
    total: int
    positive: int
    negative: int
    neutral: int


class Run(Response):
    id: str
    workspace: str
    selections: Page[Selection]
    feedback: FeedbackTally


class MetricTotal(Response):
    name: str
    total: float
    mean: float
    decisions: int


class Tally(Response):
    name: str | None
    decisions: int
    judged: int
    successful: int
    partial: int
    failed: int
    pending: int
    unknown: int
    reported: int = 0
    success_rate: float | None
    mean_confidence: float | None
    metrics: list[MetricTotal] = Field(default_factory=list)
    exceptions: "Tally | None" = None
    others: "Tally | None" = None


class TrackRecord(Response):
    overall: Tally
    exceptions: Tally
    unanswered: Tally | None = None
    by_domain: list[Tally]
    by_policy: list[Tally]
    by_exception_type: list[Tally]
    by_confidence: list[Tally]


class ServiceStatus(Response):
    version: str
    store_id: str
    tenant: str
    consolidation: Consolidation
    neo4j_uri: str = Field(alias="neo4jUri")
    browser_url: str | None
    model: str
    counts: dict[Kind, int]
    supersessions: int
    unindexed: int
