"""The fields of each kind of node. This is their only declaration: after a change, run `scripts/generate`."""

from dataclasses import replace

from decisis.model.enums import Category, Kind, NoteType, Result, RuleState, Status, TaskOutcome
from decisis.model.field_types import (
    BOOL,
    CONTENT,
    FLOAT,
    FRACTION,
    GLOBS,
    ID,
    INT,
    JSON,
    LABEL,
    NAME,
    SECTION,
    SUBJECTS,
    TAGS,
    TEXT,
    TIME,
    Access,
    Field,
    between,
    json_as,
    list_of,
    one_of,
)

FIXED, DERIVED, INTERNAL = Access.FIXED, Access.DERIVED, Access.INTERNAL
DEFAULT_IMPORTANCE = 7
_STATUS = one_of(Status, "SettableStatus")
_OBJECT = json_as("dict[str, JsonValue]")
_PATTERNS = replace(json_as("list[dict[str, JsonValue]]", empty=[]), graphql_input="list[JSON]")
_RULE_STATES = json_as("list[tuple[str, int, int, int]]", empty=[])
_SHOWN = json_as("list[tuple[str, str, bool, bool]]", empty=[])

NODE = [
    Field("id", ID, "Unique in the tenant. Choose one to make a retry safe.", FIXED, required=True, filled_in=True),
    Field("kind", one_of(Kind), "What it is.", DERIVED, required=True),
    Field("label", LABEL, "A short title.", required=True, is_substance=True),
    Field("content", CONTENT, "The full text.", is_substance=True),
    Field("status", _STATUS, "By default ACTIVE, and COMPLETED for an outcome.", required=True, filled_in=True),
    Field("rationale", SECTION, "The reasons for it.", is_substance=True),
    Field("confidence", FRACTION, "How sure its author was."),
    Field("tags", TAGS, "Its tags, which filters match in any letter case."),
    Field("subjects", SUBJECTS, "Whom or what it is about, each as kind:name, such as customer:acme."),
    Field("metadata", json_as("JsonValue", empty={}), "Free-form data. By default, an empty object."),
    Field("workspace", NAME, "Its project or repository. By default, `default`.", FIXED, required=True, filled_in=True),
    Field("author", NAME, "Who made it.", FIXED),
    Field("created_at", TIME, "When it happened. By default, when it is stored.", FIXED, required=True, filled_in=True),
    Field("updated_at", TIME, "When its latest revision was recorded.", DERIVED, required=True),
    Field("revision", between(1, 2**31), "The number of its latest revision.", DERIVED, required=True),
    Field("superseded_reason", TEXT, "Why it was superseded.", DERIVED),
    Field("by_proposer", BOOL, "Whether a caller with the role PROPOSE made it.", DERIVED, default=False),
    Field(
        "is_withdrawn", BOOL, "Whether it is REJECTED only because its proposer withdrew it.", DERIVED, default=False
    ),
    Field("stated_at", TIME, "The date that it was given, if that was ahead of the clock.", INTERNAL),
    Field("recorded_at", TIME, "When the service first stored it.", INTERNAL, required=True),
    Field("updated_by", NAME, "The author of its latest revision.", INTERNAL),
    Field("key_id", NAME, "The API key that made its latest revision.", INTERNAL),
    Field("key_name", NAME, "That key's name.", INTERNAL),
    Field("proposer", NAME, "The id of the key that made it, if that could only propose.", INTERNAL),
    Field("status_before", one_of(Status), "The status that it gets back if its supersession is undone.", INTERNAL),
    Field("successor_ids", list_of(ID), "The nodes that supersede it.", INTERNAL, alias="supersededBy"),
]

DECISION = [
    Field("action", LABEL, "A short name for what was done, such as pinned_base_image.", is_substance=True),
    Field("context", SECTION, "The situation in which the decision was made.", is_substance=True),
    Field("query", TEXT, "The question or search that led to the decision.", is_substance=True),
    Field(
        "outcome",
        one_of(Result),
        "Its latest result. A writer's verdict comes before a proposer's.",
        DERIVED,
        default=Result.PENDING,
    ),
    Field("outcome_by_proposer", BOOL, "Whether that result is only a proposer's word.", DERIVED, default=False),
    Field("first_outcome", one_of(Result), "The outcome that it has while no outcome node gives one.", INTERNAL),
    Field("changed_parts", list_of(NAME), "What its latest revision did to its parts.", INTERNAL),
    Field("is_exception", BOOL, "Whether the decision departs from the usual policy.", default=False),
    Field("exception_type", LABEL, "What kind of exception it is. Required with isException.", is_substance=True),
    Field("sets_precedent", BOOL, "Whether later cases should follow the decision.", default=False),
    Field("policy_applied", LABEL, "The policy under which the decision was made.", is_substance=True),
    Field("domain", NAME, "The decision's field, such as billing, which filters match in any letter case."),
    Field("importance", between(1, 10), "How much the decision matters.", default=DEFAULT_IMPORTANCE),
    Field("revisit_after", TIME, "When the decision should be looked at again."),
    Field("revisit_reason", TEXT, "What to look for then."),
    Field("participants", list_of(NAME), "Who took part in the decision."),
    Field("approved_by", NAME, "Who approved the decision."),
    Field(
        "paths",
        GLOBS,
        "Globs of the files that it governs, from the root of the workspace's repository.",
        is_substance=True,
    ),
    Field("rejection_reason", TEXT, "Why it was rejected, as given to decisionReject.", DERIVED),
    Field("approval_reason", TEXT, "Why it was accepted, as given to decisionAccept.", INTERNAL),
    Field("resolution", one_of(Status), "ACTIVE after decisionAccept, and REJECTED after decisionReject.", INTERNAL),
    Field("resolved_by", NAME, "The author of that resolution.", INTERNAL),
    Field("resolved_at", TIME, "When it was recorded.", INTERNAL),
    Field("resolved_revision", INT, "The revision that was accepted or rejected.", INTERNAL),
    Field("resolved_digest", NAME, "A hash of the text and the options at that revision.", INTERNAL),
    Field("resolution_key_id", NAME, "The API key that recorded the resolution.", INTERNAL),
    Field("resolution_key_name", NAME, "That key's name.", INTERNAL),
    Field(
        "shown_findings", _SHOWN, "The id, kind, isWarning and isOnNote of each that its author was shown.", INTERNAL
    ),
    Field("warned_of", list_of(ID), "The decisions among those that were warnings.", INTERNAL),
    Field("record_collection", TEXT, "The folder, log or sheet of its record. Only a sync writes these.", INTERNAL),
    Field("record_name", TEXT, "Its record's name in that collection.", INTERNAL),
    Field("record_number", TEXT, "The team's number for its record.", INTERNAL),
    Field("record_file", TEXT, "Its record's file, as a path from the imported folder.", INTERNAL),
    Field("record_absence", TEXT, "What became of that file, if the last sync did not find it.", INTERNAL),
    Field("record_state", JSON, "What that file said when it was last synced.", INTERNAL),
]

OUTCOME = [
    Field("result", one_of(Result), "The outcome's verdict.", is_substance=True),
    Field("metrics", JSON, "What was measured, for an outcome.", is_substance=True),
    Field("feedback_on", ID, "The selection that this outcome is feedback on.", INTERNAL),
]

NOTE = [
    Field("note_type", one_of(NoteType), "The kind of note that made it. Null for a plain node.", DERIVED),
    Field("warning", BOOL, "Whether it tells of a deviation or a failed task.", DERIVED, default=False),
]

OBSERVATION = [
    *NOTE,
    Field("category", one_of(Category), "What kind of fact it is.", FIXED),
    Field("area", LABEL, "Where it was found, such as a module or a path.", FIXED),
    Field("relevance", FRACTION, "How much it mattered to its author's task.", FIXED),
    Field("expected", TEXT, "What was expected, for a deviation.", FIXED),
    Field("actual", TEXT, "What happened instead.", FIXED),
    Field("impact", TEXT, "What that affects.", FIXED),
]

ACTION = [*NOTE, Field("task_outcome", one_of(TaskOutcome), "How it ended, if it was noted as done.", DERIVED)]

LEARNING = [
    Field("category", one_of(Category), "The most common category among its notes.", DERIVED),
    Field("disputed", BOOL, "Whether a note speaks against it.", DERIVED, default=False),
    Field("warning", BOOL, "Whether a deviation or a failed task is among its evidence.", DERIVED, default=False),
    Field("evidence_count", INT, "How many notes support it.", DERIVED, required=True),
    Field("last_evidence_at", TIME, "The time of its newest note, on either side.", DERIVED, required=True),
    Field(
        "is_reworded", BOOL, "Whether somebody has reworded it. Then no note changes its text.", DERIVED, default=False
    ),
    Field("noted_again", INT, "How many notes have joined it since somebody rejected it.", DERIVED, default=0),
    Field("support", FLOAT, "The weight of the notes for it, at that time.", INTERNAL, required=True),
    Field("opposition", FLOAT, "The weight of the notes against it, at that time.", INTERNAL, required=True),
    Field("paths", list_of(NAME), "The files and folders that its notes name.", INTERNAL),
    Field("worded_by", ID, "The note whose text it uses, unless it was reworded.", INTERNAL),
    Field("lapsed", BOOL, "Whether it was deprecated only because it lost its last note.", INTERNAL, default=False),
]

RULE = [
    Field("name", NAME, "Unique in its workspace.", required=True),
    Field("condition", replace(_OBJECT, empty={}), "The pattern to match. An empty one always does.", alias="if"),
    Field("then", _OBJECT, "`tool: {allow, deny, prefer}`, `output: {format, strict}`, `extensions`.", required=True),
    Field("exceptions", _PATTERNS, "A list of patterns. If one matches, the rule does not apply."),
    Field("priority", between(-100, 100), "A rule with a higher one wins.", default=0),
    Field("weight", between(0, 2, float), "How much feedback counts.", default=1.0),
    Field("state", one_of(RuleState), "Only an ACTIVE rule is enforced.", default=RuleState.DRAFT),
    Field("agent_id", NAME, "If set, it applies only where the context's agent.id or agent_id is this."),
    Field("team_id", NAME, "If set, it applies only where the context's agent.team_id or team_id is this."),
    Field("positive", INT, "The positive votes on its selections, pruned ones included.", DERIVED, default=0),
    Field("negative", INT, "The negative votes.", DERIVED, default=0),
]

SELECTION = [
    Field("run_id", NAME, "The run that it is part of.", DERIVED),
    Field("selected_tool", NAME, "Null if no tool was allowed.", DERIVED),
    Field("policy_sha256", NAME, "The hash of the policy that applied.", DERIVED, required=True),
    Field("request", _OBJECT, "What was asked, with the field names of the HTTP route.", DERIVED, required=True),
    Field("choice", json_as("Choice"), "What was answered. GraphQL shows it as an object.", INTERNAL, required=True),
    Field("shadow_choice", json_as("Choice"), "What the shadow rules alone chose.", INTERNAL),
    Field("considered", INT, "How many rules were tried.", INTERNAL, required=True),
    Field("applied_rules", _RULE_STATES, "The id, revision and feedback counts of each rule that applied.", INTERNAL),
    Field("shadow_rules", _RULE_STATES, "The same for the shadow rules.", INTERNAL),
]

# A kind that is not named here has only the fields of NODE.
KINDS = {
    Kind.DECISION: DECISION,
    Kind.OUTCOME: OUTCOME,
    Kind.OBSERVATION: OBSERVATION,
    Kind.ACTION: ACTION,
    Kind.LEARNING: LEARNING,
    Kind.RULE: RULE,
    Kind.SELECTION: SELECTION,
}
BY_KEY = {field.key: field for fields in (*reversed(KINDS.values()), NODE) for field in fields}
# What a new decision stores. The mark is stored only where it holds.
DECISION_DEFAULTS = {
    field.key: field.default for field in DECISION if field.default is not None and field.key != "outcomeByProposer"
}
SUBSTANCE = frozenset(field.key for fields in (NODE, *KINDS.values()) for field in fields if field.is_substance)
