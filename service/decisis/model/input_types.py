"""The API's input types, made of node fields and a few arguments. After a change, run `scripts/generate`."""

from dataclasses import replace

from decisis.model.enums import Category, EdgeType, Kind, Result, Status, TaskOutcome
from decisis.model.field_types import (
    BOOL,
    FILLED_TEXT,
    FRACTION,
    ID,
    LABEL,
    NAME,
    SUBJECT,
    TEXT,
    TIME,
    Access,
    Field,
    InputType,
    Type,
    list_of,
    one_of,
)
from decisis.model.fields import BY_KEY, DECISION, NODE, OUTCOME, RULE


def _stored(*keys: str) -> list[Field]:
    return [BY_KEY[key] for key in keys]


def _given(*fields: Field, without: str = "") -> list[Field]:
    return [field for field in fields if field.is_given and field.name != without]


_ORIGIN = _stored("id", "author", "createdAt")
_KIND = Field("kind", one_of(Kind, "GeneralKind"), "Any but LEARNING, RULE and SELECTION.", required=True)

# The Python client takes the label as a positional argument, and the options as keywords.
NODE_OPTIONS = InputType("NodeOptions", "The optional fields of a new node.", _given(*NODE, *OUTCOME, without="label"))
NODE_INPUT = InputType("NodeInput", "A new node.", [_KIND, *_stored("label")], NODE_OPTIONS)
NODE_CHANGES = InputType(
    "NodeChanges",
    "A field left out stays as it is; null clears it. The label and status cannot be cleared.",
    [field for field in (*NODE, *DECISION, *OUTCOME) if field.access is Access.EDITABLE],
    is_patch=True,
)
EDGE_INPUT = InputType(
    "EdgeInput",
    "A new edge.",
    [
        Field("source", ID, "Where it starts.", required=True, alias="from"),
        Field("target", ID, "Where it ends.", required=True, alias="to"),
        Field("type", one_of(EdgeType, "LinkType"), "Any but SUPERSEDES and WOULD_SUPERSEDE.", required=True),
        *_stored("metadata", "author"),
    ],
)

OPTION_INPUT = InputType(
    "OptionInput",
    "An option that was weighed.",
    [
        Field("label", FILLED_TEXT, "What the option is.", required=True),
        Field("rationale", TEXT, "Why it was chosen or turned down."),
        Field("chosen", BOOL, "Whether it was taken. It also is if the decision's `chosen` names it.", default=False),
    ],
)
DECISION_OPTIONS = InputType(
    "DecisionOptions",
    "The optional fields of a new decision.",
    [
        *_given(*NODE, *DECISION, without="label"),
        Field("parent", ID, "The goal or other node that leads to it."),
        Field("informed_by", list_of(ID), "The notes and precedents that it rests on."),
        Field("chosen", FILLED_TEXT, "The option that was taken."),
        Field("alternatives", list_of(FILLED_TEXT), "The options that were rejected."),
        Field("options", list_of(Type(OPTION_INPUT.name)), "Options with their reasons, in the order to keep."),
        Field("supersedes", list_of(ID), "The nodes that it replaces."),
        Field("split", BOOL, "Supersede those even if they have another successor.", default=False),
        Field("outcome", one_of(Result), "How it turned out, if that is known already."),
        Field("outcome_notes", TEXT, "Notes on that outcome."),
    ],
)
DECISION_INPUT = InputType(
    "DecisionInput", "A decision with its options and links.", _stored("label"), DECISION_OPTIONS
)
OUTCOME_INPUT = InputType(
    "OutcomeInput",
    "How a decision turned out.",
    [
        *_ORIGIN,
        Field("decision", ID, "The decision's id.", required=True),
        replace(BY_KEY["result"], required=True),
        Field("notes", TEXT, "What happened."),
        *_given(*OUTCOME, without="result"),
        *_stored("subjects"),
    ],
)
RULE_INPUT = InputType(
    "RuleInput",
    "The whole definition of a rule. What is left out takes its default.",
    _given(*RULE, *_stored("rationale", "subjects")),
)

QUEUED_INPUT = InputType("QueuedInput", "Anything that a client may queue.", _ORIGIN)
_PROPOSE = Field("propose", BOOL, "True writes it as a key with the role PROPOSE would, whoever delivers it.")
NOTE_INPUT = InputType(
    "NoteInput", "What every note may have.", [*_stored("workspace", "tags", "subjects"), _PROPOSE], QUEUED_INPUT
)


def _note(name: str, description: str, content: str, *keys: str) -> InputType:
    fields = [Field("content", FILLED_TEXT, content, required=True), *_stored(*keys)]
    return InputType(name, description, fields, NOTE_INPUT)


OBSERVE_INPUT = _note("ObserveInput", "Something that was noticed.", "One fact, in a sentence or two.", "category")
EXPLORE_INPUT = _note("ExploreInput", "Something found while looking around.", "What was found.", "area", "relevance")
DEVIATION_INPUT = _note("DeviationInput", "A surprise.", "What is the case.", "expected", "actual", "impact")
LEARNING_INPUT = _note("LearningInput", "A lesson that needs no second note.", "The lesson.")
DONE_INPUT = InputType(
    "DoneInput",
    "A task that has ended.",
    [
        Field("task", FILLED_TEXT, "What was done, or tried.", required=True),
        Field("outcome", one_of(TaskOutcome), "How it ended.", default=TaskOutcome.SUCCESS),
        Field("quality", LABEL, "How well it was done. It is kept in the outcome's metrics."),
        Field("goal_id", ID, "The goal that it served, which a success completes."),
    ],
    NOTE_INPUT,
)
DECISION_NOTE_INPUT = InputType(
    "DecisionNoteInput",
    "A decision, in short.",
    [
        Field("decision", FILLED_TEXT, "What was decided.", required=True),
        Field("rationale", FILLED_TEXT, "The reasons for it.", required=True),
        Field("alternatives", TEXT, "A plain list becomes rejected options, and prose stays whole as one."),
        *_stored("confidence"),
    ],
    NOTE_INPUT,
)
FEEDBACK_INPUT = InputType(
    "FeedbackInput",
    "A vote. An author's latest counts.",
    [
        Field("learning_id", ID, "A learning, or a note: then it counts for the note and its learning.", required=True),
        Field("useful", BOOL, "Whether it helped.", required=True),
        Field("reason", TEXT, "Why it did, or did not."),
    ],
    QUEUED_INPUT,
)

_WORKSPACES = Field("workspaces", list_of(NAME), "Any of these workspaces.")
_TAGS = Field("tags", replace(list_of(NAME), checked="WantedTags"), "All of these tags.")
_SUBJECT = Field("subject", SUBJECT, "About this subject, such as customer:acme, in any letter case.")
_CONDITIONS = [
    Field("statuses", list_of(one_of(Status)), "Any of these statuses."),
    _WORKSPACES,
    _TAGS,
    _SUBJECT,
    Field("author", NAME, "Made by this author."),
    Field("since", TIME, "Created at this time or later."),
    Field("before", TIME, "Created before this time."),
]
DECISION_CONDITIONS = [
    _OUTCOMES := Field("outcomes", list_of(one_of(Result)), "Decisions with any of these outcomes."),
    Field("domains", list_of(NAME), "Decisions in any of these domains."),
    Field("sets_precedent", BOOL, "Decisions that do, or do not, set a precedent."),
    Field("is_exception", BOOL, "Decisions that are, or are not, exceptions."),
    Field("min_importance", BY_KEY["importance"].type, "Decisions of at least this importance."),
    Field("policy_applied", LABEL, "Decisions made under this policy. But for `recall`, in any letter case."),
    Field("participant", NAME, "Decisions in which this participant took part."),
    Field("approved_by", NAME, "Decisions that this approver approved. Not for `recall`."),
    Field(
        "has_unanswered_warning",
        BOOL,
        "Decisions that were warned of an earlier one, and neither cite it, supersede it nor make an exception to it. "
        "Not for `recall`.",
    ),
    Field(
        "is_taken",
        BOOL,
        "Decisions that `trackRecord` counts: neither proposed nor rejected, nor so before they were superseded. "
        "False gives the others. Not for `recall`.",
    ),
]
NODE_FILTER = InputType(
    "NodeFilter",
    "Which nodes. A node has to meet every condition; an empty list is no condition.",
    [
        *_CONDITIONS,
        Field("kinds", list_of(one_of(Kind)), "Any of these kinds."),
        *DECISION_CONDITIONS,
        Field("updated_since", TIME, "Its latest revision was recorded at this time or later. Not for `recall`."),
        Field("updated_before", TIME, "Its latest revision was recorded before this time. Not for `recall`."),
    ],
)
PRECEDENT_FILTER = InputType(
    "PrecedentFilter",
    "Which decisions. One has to meet every condition; an empty list is no condition.",
    [
        *_CONDITIONS,
        _OUTCOMES,
        Field("include_exceptions", BOOL, "False leaves out the exceptions.", default=True),
        Field("precedents_only", BOOL, "True keeps only those that set a precedent.", default=False),
        Field("domain", NAME, "In this domain."),
        Field("min_similarity", FRACTION, "It replaces the default rule for a match, and 0 turns that off."),
    ],
)
LEARNING_FILTER = InputType(
    "LearningFilter",
    "Which learnings. One has to meet every condition.",
    [
        Field("category", one_of(Category), "In this category."),
        Field("statuses", list_of(one_of(Status)), "Any of these statuses. By default, ACTIVE."),
        Field("disputed", BOOL, "Those that are, or are not, disputed."),
        _TAGS,
        _SUBJECT,
        Field("min_confidence", FRACTION, "At least this confidence."),
        Field("max_confidence", FRACTION, "At most this confidence."),
        _WORKSPACES,
    ],
)

INPUT_TYPES = [declared for declared in list(globals().values()) if isinstance(declared, InputType)]
