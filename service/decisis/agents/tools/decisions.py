"""The tools that write decisions and outcomes."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from decisis.agents.tools.formatting import IS_PROPOSAL, Facts, inline, labelled, lines, metrics_text, whole_id
from decisis.agents.tools.parameters import (
    Author,
    CamelParameters,
    Date,
    Fraction,
    Importance,
    Listed,
    Object,
    Outcome,
    Subjects,
    Texts,
    UnusedWorkspace,
    WriteWorkspace,
)
from decisis.agents.tools.review import with_review
from decisis.agents.tools.tool import Caller, Reply, writes
from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.ids import new_id
from decisis.model.quoting import id_in_prose

_WORD_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[\s_!-/:-@\[-`{-~\x00-\x1f]+")
_METRICS_LENGTH = 2_000


def snake_case(action: str) -> str:
    parts = [part for part in _WORD_BOUNDARY.split(action.replace("'", "")) if any(map(str.isalnum, part))]
    if not parts:
        raise ValueError("must hold a word, such as pinned_base_image")
    return "_".join(parts).lower()


class WeighedOption(CamelParameters):
    label: str
    rationale: str | None = Field(None, description="Why it was chosen or turned down")
    chosen: bool = False


class LogDecision(CamelParameters):
    action: Annotated[str, AfterValidator(snake_case)] = Field(description="What was done, such as pinned_base_image")
    context: str = Field(
        min_length=10, max_length=2000, description="The situation, in the words a later search would use"
    )
    rationale: str = Field(min_length=10, max_length=1000, description="Why this and not something else")
    memories_considered: Texts | None = Field(None, description="Ids of the precedents and notes it rests on")
    title: str | None = Field(None, description="What was decided, in a line")
    query: str | None = Field(None, description="The user's request that led to the decision")
    source: str | None = Field(None, max_length=500, description="Where it is stated, such as a commit")
    alternatives_considered: Texts | None = Field(None, description="The options rejected")
    options: Listed[WeighedOption] | None = Field(None, description="The options, each with its reason")
    is_exception: bool = Field(False, description="It departs from the usual policy")
    exception_type: str | None = Field(None, description="Required with isException")
    sets_precedent: bool = Field(False, description="Later cases should follow it")
    policy_applied: str | None = None
    confidence: Fraction | None = None
    outcome: Outcome = "pending"
    outcome_notes: str | None = Field(None, max_length=2000)
    domain: str | None = Field(None, description="Such as billing or ci")
    importance: Importance = 7
    supersedes_decision_id: str | None = Field(None, description="The decision it replaces")
    proposed: bool = Field(False, description="A proposal, for a person to accept")
    revisit_after: Date | None = Field(None, description="ISO date")
    revisit_reason: str | None = None
    participants: Texts | None = None
    approved_by: str | None = None
    parent_id: str | None = Field(None, description="The goal or node that led to it")
    subjects: Subjects = None
    tags: Texts | None = None
    paths: Texts | None = Field(None, description="Globs of the files it governs, from the repository's root")
    user_id: Author = None
    workspace: WriteWorkspace = None


@writes(idempotent=False)
async def log_decision(caller: Caller, given: LogDecision) -> Reply:
    """Record a decision with its reasons, once it is made. This one call is enough, and
    the answer tells what earlier decisions say about it."""
    id, workspace = new_id(), caller.workspace_to_write(given.workspace)
    renamed = {"memories_considered", "alternatives_considered", "supersedes_decision_id", "parent_id", "user_id"}
    input = given.model_dump(by_alias=True, exclude_none=True, exclude={*renamed, "proposed", "title", "source"})
    input |= without_none(
        metadata=given.source and {"source": given.source},
        id=id,
        label=(given.title or "").strip() or given.action,
        status="PROPOSED" if given.proposed else None,
        informedBy=given.memories_considered,
        alternatives=given.alternatives_considered,
        supersedes=given.supersedes_decision_id and [given.supersedes_decision_id],
        parent=given.parent_id,
        outcome=given.outcome.upper(),
        author=given.user_id or caller.author,
        workspace=workspace,
    )
    logged = (await caller.ask(operations.DECISION_LOG, input=input, review=True))["decisionLog"]
    status = logged["decision"]["status"].lower()
    is_proposal = status == "proposed"

    candidates = {
        "proposed": is_proposal,
        "precedent": given.sets_precedent,
        f"exception: {given.exception_type}": given.is_exception,
        f"policy: {given.policy_applied}": given.policy_applied,
    }
    flags = [flag for flag, holds in candidates.items() if holds]
    links = [{"type": "informed_by", "id": other} for other in dict.fromkeys(given.memories_considered or ())]
    named = (
        ("would_supersede" if is_proposal else "supersedes", given.supersedes_decision_id),
        ("parent", given.parent_id),
    )
    links += [{"type": type, "id": other} for type, other in named if other]
    text = lines(
        f"Decision logged: {given.action}" + (f" [{inline(', '.join(flags))}]" if flags else ""),
        f"ID: {id}",
        labelled("Links:", ", ".join(f"{link['type']}:{id_in_prose(link['id'])}" for link in links)),
        IS_PROPOSAL if is_proposal else None,
    )
    facts = {"id": id, "action": given.action, "workspace": workspace, "status": status, "flags": flags, "links": links}
    return with_review(caller, Reply(text, facts), id, logged["review"])


class UpdateOutcome(CamelParameters):
    decision_id: str
    outcome: Outcome
    outcome_notes: str | None = Field(None, max_length=2000, description="What happened, and the lesson")
    outcome_metrics: Object[dict[str, object]] | None = Field(None, description="What was measured")
    subjects: Subjects = None
    user_id: Author = None
    workspace: UnusedWorkspace = None


@writes(idempotent=False)
async def update_decision_outcome(caller: Caller, given: UpdateOutcome) -> Reply:
    """Record how a decision turned out, as soon as that is known, and failures above all. Earlier outcomes are kept.
    To replace the decision itself, use supersede."""
    input = without_none(
        id=new_id(),
        decision=given.decision_id,
        result=given.outcome.upper(),
        notes=given.outcome_notes,
        metrics=given.outcome_metrics,
        subjects=given.subjects,
        author=given.user_id or caller.author,
    )
    decision = (await caller.ask(operations.DECISION_RECORD_OUTCOME, input=input))["decisionRecordOutcome"]["decision"]
    held = decision["outcome"].lower()

    text = lines(
        f"Decision outcome updated: {given.outcome}"
        if held == given.outcome
        else f"Outcome recorded: {given.outcome}. The decision stays {held}, as a writer recorded it.",
        f"ID: {whole_id(given.decision_id)}",
        labelled("Notes:", given.outcome_notes),
        labelled("Metrics:", metrics_text(given.outcome_metrics, _METRICS_LENGTH)),
    )
    facts: Facts = {"id": given.decision_id, "outcomeId": input["id"], "outcome": given.outcome}
    return Reply(text, facts | without_none(notes=given.outcome_notes, metrics=given.outcome_metrics))
