"""The response bodies. The OpenAPI description is made from these types."""

from collections.abc import Mapping
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from decisis.model.choices import Choice


class Rank(TypedDict):
    score: float
    evidence_score: int
    priority: int
    weight: float
    specificity: int


class Source(TypedDict):
    rule_node_id: str
    name: str
    revision: int
    state: str
    touched_paths: list[str]
    rank: Rank


class Conflict(TypedDict):
    path: str
    winner_rule_node_id: str


class Applied(TypedDict):
    policy: Mapping[str, object]
    conflicts: list[Conflict]
    sources: list[Source]
    sources_truncated: bool
    shadow_policy: NotRequired[Mapping[str, object]]
    shadow_sources: NotRequired[list[Source]]


class Rules(TypedDict):
    considered: int
    matched: int
    applied: Applied
    sources_truncated: bool
    tool_conflicts_summary: list[str]
    shadow_selection: NotRequired[Choice]


class ExecutionKernel(TypedDict):
    control_profile_origin: str
    execution_state_v1_present: bool
    execution_result_summary_present: bool
    execution_artifacts_count: int
    execution_evidence_count: int
    current_stage: str | None
    active_role: str | None


class Decision(TypedDict):
    decision_id: str
    decision_uri: str
    run_id: str | None
    selected_tool: str | None
    policy_sha256: str
    source_rule_ids: list[str]
    created_at: str


class StoredDecision(Decision):
    candidates: list[str]
    context: Mapping[str, object]
    selection: Choice


class Summary(TypedDict):
    summary_version: Literal["tools_selection_summary_v1"]
    selected_tool: str | None
    candidate_count: int
    allowed_count: int
    denied_count: int
    preferred_count: int
    matched_rules: int
    source_rule_count: int
    fallback_applied: bool
    fallback_reason: str
    shadow_selected_tool: str | None
    tool_conflicts: list[str]


class Redaction(TypedDict):
    field: list[str]
    kind: str


class Head(TypedDict):
    request_id: str
    tenant_id: str
    scope: str
    redactions: NotRequired[list[Redaction]]


class SelectAnswer(Head):
    candidates: list[str]
    selection: Choice
    execution_kernel: ExecutionKernel
    rules: Rules
    decision: Decision
    selection_summary: Summary


class FeedbackAnswer(Head):
    ok: Literal[True]
    decision_id: str
    decision_uri: str
    updated_rules: int
    rule_node_ids: list[str]


class DecisionAnswer(Head):
    decision: StoredDecision


class RunFeedback(TypedDict):
    total: int
    by_outcome: dict[str, int]


class RunAnswer(Head):
    run_id: str
    decisions: list[StoredDecision]
    feedback: RunFeedback


class Selected(TypedDict):
    selection: NotRequired[Choice]


class EvaluateAnswer(Head, Rules, Selected):
    pass


class Issue(TypedDict):
    path: str
    message: str


class Error(TypedDict):
    error: str
    message: str
    issues: NotRequired[list[Issue]]
    details: NotRequired[Mapping[str, object]]
