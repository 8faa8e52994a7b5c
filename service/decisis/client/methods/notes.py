"""The Python client's methods for notes and learnings."""

from collections.abc import Sequence
from typing import Unpack

from decisis import types
from decisis.client import operations, results
from decisis.client.methods.call import Call, Defaults, Time, Workspaces, as_input, call, node_of, page_of
from decisis.inputs import LearningFilter, NoteOptions
from decisis.model.ids import new_id
from decisis.types import Action, Category, Decision, Learning, Node, Observation, Page, TaskOutcome


def note_observe(
    defaults: Defaults, content: str, *, category: Category | str | None = None, **fields: Unpack[NoteOptions]
) -> Call[Observation]:
    """Notes a fact."""
    return call(
        operations.NOTE_OBSERVE,
        lambda data: Observation.model_validate(data["noteObserve"]["node"]),
        input=defaults.new({"content": content, "category": category, **fields}),
    )


def note_explore(
    defaults: Defaults,
    content: str,
    *,
    area: str | None = None,
    relevance: float | None = None,
    **fields: Unpack[NoteOptions],
) -> Call[Observation]:
    """Notes what was found while looking around."""
    return call(
        operations.NOTE_EXPLORE,
        lambda data: Observation.model_validate(data["noteExplore"]["node"]),
        input=defaults.new({"content": content, "area": area, "relevance": relevance, **fields}),
    )


def note_deviation(
    defaults: Defaults,
    content: str,
    *,
    expected: str | None = None,
    actual: str | None = None,
    impact: str | None = None,
    **fields: Unpack[NoteOptions],
) -> Call[Observation]:
    """Notes a surprise, which weighs more and is shown as a warning."""
    said = {"content": content, "expected": expected, "actual": actual, "impact": impact}
    return call(
        operations.NOTE_DEVIATION,
        lambda data: Observation.model_validate(data["noteDeviation"]["node"]),
        input=defaults.new({**said, **fields}),
    )


def note_learning(defaults: Defaults, content: str, **fields: Unpack[NoteOptions]) -> Call[Observation]:
    """Notes a lesson, which needs no second note to become a learning."""
    return call(
        operations.NOTE_LEARNING,
        lambda data: Observation.model_validate(data["noteLearning"]["node"]),
        input=defaults.new({"content": content, **fields}),
    )


def note_done(
    defaults: Defaults,
    task: str,
    *,
    outcome: TaskOutcome | str = "success",
    quality: str | float | None = None,
    goal_id: str | None = None,
    **fields: Unpack[NoteOptions],
) -> Call[Action]:
    """Notes the end of a task. A success completes the goal."""
    said = {"task": task, "outcome": outcome, "quality": None if quality is None else str(quality), "goal_id": goal_id}
    return call(
        operations.NOTE_DONE,
        lambda data: Action.model_validate(data["noteDone"]["node"]),
        input=defaults.new({**said, **fields}),
    )


def note_decision(
    defaults: Defaults,
    decision: str,
    rationale: str,
    *,
    alternatives: str | None = None,
    confidence: float | None = None,
    **fields: Unpack[NoteOptions],
) -> Call[Decision]:
    """Notes a decision. `alternatives` is one string, such as "Kafka, SQS"."""
    said = {"decision": decision, "rationale": rationale, "alternatives": alternatives, "confidence": confidence}
    return call(
        operations.NOTE_DECISION,
        lambda data: Decision.model_validate(data["noteDecision"]["node"]),
        input=defaults.new({**said, **fields}),
    )


def learning_feedback(
    defaults: Defaults,
    learning_id: str,
    useful: bool,
    *,
    reason: str | None = None,
    id: str | None = None,
    author: str | None = None,
    created_at: Time | None = None,
) -> Call[Node]:
    """Votes on a learning, or on a note and its learning."""
    vote = {"learning_id": learning_id, "useful": useful, "reason": reason, "created_at": created_at}
    origin = {"id": new_id() if id is None else id, "author": defaults.author(author)}
    return call(
        operations.LEARNING_FEEDBACK,
        lambda data: node_of(data["learningFeedback"]["node"]),
        input=as_input(vote | origin),
    )


def learning_detach(defaults: Defaults, learning: str, note: str, *, author: str | None = None) -> Call[Learning]:
    """Takes a note out of a learning's evidence, or out of its dispute, for good."""
    return call(
        operations.LEARNING_DETACH,
        lambda data: Learning.model_validate(data["learningDetach"]["node"]),
        learning=learning,
        note=note,
        author=defaults.author(author),
    )


def learning_consolidate(_: Defaults, *, workspaces: Sequence[str] | None = None) -> Call[types.Consolidation]:
    """Consolidates now, for up to 15 s. Repeat it while notes wait and nothing blocks it."""
    return call(
        operations.LEARNING_CONSOLIDATE,
        lambda data: types.Consolidation.model_validate(data["learningConsolidate"]["consolidation"]),
        workspaces=workspaces,
    )


def context(
    defaults: Defaults,
    topic: str,
    *,
    tags: Sequence[str] | None = None,
    file_patterns: Sequence[str] | None = None,
    min_confidence: float = 0.3,
    workspaces: Workspaces = None,
    author: str | None = None,
    first: int = 10,
) -> Call[types.TopicContext]:
    """The best learnings for a topic, then the relevant notes that are in none."""

    def read(data: results.ContextQuery) -> types.TopicContext:
        known = data["context"]
        learnings = [{**one, "disputedBy": one["learning"]["disputedBy"]} for one in known["learnings"]]
        return types.TopicContext.model_validate({**known, "learnings": learnings})

    asked = {"tags": tags, "file_patterns": file_patterns, "min_confidence": min_confidence, "first": first}
    return call(
        operations.CONTEXT,
        read,
        topic=topic,
        workspaces=defaults.workspaces(workspaces),
        author=defaults.author(author),
        **asked,
    )


def learnings(
    defaults: Defaults, *, first: int = 50, after: str | None = None, **filter: Unpack[LearningFilter]
) -> Call[Page[Learning]]:
    """The learnings that pass a filter, newest first. By default, the active ones."""
    return call(
        operations.LEARNINGS,
        lambda data: page_of(map(Learning.model_validate, data["learnings"]["nodes"]), data["learnings"]["pageInfo"]),
        filter=as_input({**filter, "workspaces": defaults.workspaces(filter.get("workspaces"))}),
        first=first,
        after=after,
    )


# The methods of a client's `buffer`, each named for its kind of item in the queue.
BUFFERED = {
    "observe": note_observe,
    "explore": note_explore,
    "deviation": note_deviation,
    "decision": note_decision,
    "done": note_done,
    "learning": note_learning,
    "feedback": learning_feedback,
}
