"""Stores notes as nodes of the graph."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import Any

from decisis.core.decisions.log import Plan, log_decisions
from decisis.core.decisions.outcomes import new_outcome
from decisis.core.graph.change import Change, NewEdge, NewNode, run_change
from decisis.core.graph.inputs import fingerprint
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.graph.properties import as_properties
from decisis.core.graph.proposers import as_proposer
from decisis.core.graph.status import change_status
from decisis.core.learnings.alternatives import split_alternatives
from decisis.core.learnings.votes import add_votes
from decisis.model.enums import EdgeType, Kind, NoteType, Result, Status, TaskOutcome
from decisis.model.errors import FieldPath, Invalid, Refusal
from decisis.model.generated.inputs import (
    DecisionInput,
    DecisionNoteInput,
    DoneInput,
    FeedbackInput,
    NoteInput,
    QueuedInput,
)
from decisis.model.ids import new_id
from decisis.model.notes import QUEUED_INPUTS
from decisis.model.text import headline
from decisis.store import Database

_RESULTS = {
    TaskOutcome.SUCCESS: Result.SUCCESSFUL,
    TaskOutcome.PARTIAL: Result.PARTIAL,
    TaskOutcome.FAILED: Result.FAILED,
}
_ORIGIN = {"workspace", "author", "created_at"}


async def add_notes(database: Database, requests: Sequence[NoteInput], path: FieldPath = ()) -> list[Node]:
    """Observations and finished tasks, all or nothing. Each then waits for consolidation."""
    notes = [(request, _new_note(request)) for request in requests]
    goal_ids = {request.goal_id for request in requests if isinstance(request, DoneInput) and request.goal_id}

    async def work(change: Change) -> list[Node]:
        await change.lock([*goal_ids, *(note.id for _, note in notes)])
        fresh = [(request, note) for request, note in notes if change.claim(note, [*path, "id"])]
        tasks = [(request, note) for request, note in fresh if isinstance(request, DoneInput)]
        nodes, edges = [note for _, note in fresh], []
        for note in nodes:
            note.properties["unconsolidatedSince"] = note.properties.get("createdAt", change.now)
        for task, action in tasks:
            nodes.append(outcome := _outcome_of(task))
            edges.append(NewEdge(action.id, EdgeType.LEADS_TO, outcome.id, task.author, task.created_at))
            if task.goal_id:
                _require_goal(change, task.goal_id, [*path, "goalId"])
                edges.append(NewEdge(task.goal_id, EdgeType.LEADS_TO, action.id, task.author, task.created_at))
        if nodes:
            await change.add(nodes, edges)
        if not change.proposer:
            await _complete_goals(change, [task for task, _ in tasks])

        stored = {note.id: change.as_added(note) for _, note in fresh}
        stored |= await nodes_by_id(change.transaction, {note.id for _, note in notes} - stored.keys())
        return [stored[note.id] for _, note in notes]

    return await run_change(_as_asked(database, requests), work)


async def add_decisions(database: Database, requests: Sequence[DecisionNoteInput], path: FieldPath = ()) -> list[Node]:
    plans = [Plan(_as_decision(request), path) for request in requests]
    return (await log_decisions(_as_asked(database, requests), plans)).decisions


def _as_asked(database: Database, requests: Sequence[NoteInput]) -> Database:
    return as_proposer(database) if any(request.propose for request in requests) else database


async def deliver(database: Database, items: Sequence[QueuedInput]) -> list[Refusal | None]:
    """Returns why each item was refused, or None. Consecutive items of one kind share a transaction."""
    refusals: list[Refusal | None] = []
    for _, run in groupby(items, lambda item: (_writer_of(item), isinstance(item, NoteInput) and bool(item.propose))):
        refusals += await _deliver_run(database, list(run))
    return refusals


def _writer_of(item: QueuedInput) -> Callable[[Database, Sequence[Any]], Awaitable[list[Node]]]:
    if isinstance(item, FeedbackInput):
        return add_votes
    return add_decisions if isinstance(item, DecisionNoteInput) else add_notes


async def _deliver_run(database: Database, run: list[QueuedInput]) -> list[Refusal | None]:
    try:
        await _writer_of(run[0])(database, run)
    except Refusal as refusal:
        if len(run) == 1:
            return [refusal]
        half = len(run) // 2
        return await _deliver_run(database, run[:half]) + await _deliver_run(database, run[half:])
    return [None] * len(run)


def _new_note(request: NoteInput) -> NewNode:
    properties = as_properties(
        request.model_dump(by_alias=True, exclude={"task", "outcome", "quality", "goal_id", "propose"})
    )
    kind = Kind.OBSERVATION
    if isinstance(request, DoneInput):
        kind = Kind.ACTION
        properties |= {"content": request.task, "taskOutcome": request.outcome.value, "status": Status.COMPLETED.value}
    note_type = next(name for name, input in QUEUED_INPUTS.items() if isinstance(request, input))
    identity = {"id": request.id or new_id(), "fingerprint": f"{note_type}:{fingerprint(request, {})}"}
    heading = {"label": headline(str(properties["content"])), "noteType": NoteType(note_type.upper()).value}
    return NewNode(kind, properties | identity | heading)


def _outcome_of(task: DoneInput) -> NewNode:
    metrics = as_properties({"metrics": {"quality": task.quality} if task.quality else None})
    return new_outcome(
        _RESULTS[task.outcome], None, {**task.model_dump(by_alias=True, include=_ORIGIN), **metrics, "id": new_id()}
    )


def _require_goal(change: Change, id: str, field: FieldPath) -> None:
    if (kind := change.require(id, field).kind) is not Kind.GOAL:
        raise Invalid(f"{id} is a node of kind {kind}, not a goal. Name a goal, or leave it out.", field)


async def _complete_goals(change: Change, tasks: Sequence[DoneInput]) -> None:
    """Completes only proposed and active goals."""
    authors = {task.goal_id: task.author for task in tasks if task.goal_id and task.outcome is TaskOutcome.SUCCESS}
    for id, goal in (await nodes_by_id(change.transaction, authors)).items():
        if goal.status in (Status.PROPOSED, Status.ACTIVE):
            await change_status(change, goal, {"status": Status.COMPLETED.value}, authors[id], ["goalId"])


def _as_decision(request: DecisionNoteInput) -> DecisionInput:
    return DecisionInput(
        **request.model_dump(include={*_ORIGIN, "id", "tags", "subjects", "rationale", "confidence"}),
        label=headline(request.decision),
        content=request.decision,
        alternatives=split_alternatives(request.alternatives),
    )
