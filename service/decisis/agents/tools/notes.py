"""The seven tools that write notes and votes. Where there is a queue, they do not wait for the service."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from decisis.agents.tools.formatting import IS_PROPOSAL, lines
from decisis.agents.tools.parameters import Choice, Fraction, Parameters, Subjects, Texts, WriteWorkspace
from decisis.agents.tools.review import review_of_stored, with_review
from decisis.agents.tools.tool import Caller, Reply, writes
from decisis.model.defaults import without_none
from decisis.model.ids import new_id
from decisis.model.notes import QUEUED_INPUTS

Category = Choice[
    Literal["architecture", "bug", "convention", "performance", "security", "workflow", "dependency", "code_quality"]
]
_ENUMS = ("category", "outcome")


def _as_bullets(value: object) -> object:
    """Some models send a list where one string is asked for."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(f"- {' '.join(item.split())}" for item in value if item.strip())
    return value


class Note(Parameters):
    subjects: Subjects = None
    tags: Texts | None = None
    workspace: WriteWorkspace = None


class Observe(Note):
    content: str = Field(description="One fact, in a sentence that stands alone")
    category: Category | None = None


@writes(idempotent=False)
async def observe(caller: Caller, given: Observe) -> Reply:
    """Note a fact about the project as you work; it returns at once. Notes that agree become a learning, and a note
    that says otherwise disputes it. For a surprise use deviation, and for a lesson you are sure of, learning."""
    return await _post(caller, "observe", given, "Observation noted")


class Explore(Note):
    content: str = Field(description="What you found")
    area: str | None = Field(None, description="The module or path")
    relevance: Fraction | None = Field(None, description="To your task")


@writes(idempotent=False)
async def explore(caller: Caller, given: Explore) -> Reply:
    """Note what you found while reading around, such as where something lives, so that nobody searches for it again."""
    return await _post(caller, "explore", given, "Finding noted")


class Deviation(Note):
    content: str = Field(description="What is really the case")
    expected: str | None = None
    actual: str | None = None
    impact: str | None = None


@writes(idempotent=False)
async def deviation(caller: Caller, given: Deviation) -> Reply:
    """Note that something did not work as expected or documented. It weighs more than observe, and others get it as
    a warning."""
    return await _post(caller, "deviation", given, "Deviation noted")


class Decision(Note):
    decision: str
    rationale: str
    alternatives: Annotated[str | None, BeforeValidator(_as_bullets)] = Field(None, description="Such as: Kafka, SQS")
    confidence: Fraction | None = None


@writes(idempotent=False)
async def decision(caller: Caller, given: Decision) -> Reply:
    """Note a choice in passing; find_precedent will find it. To link it to evidence, a goal or a decision that it
    replaces, use log_decision instead."""
    reply = await _post(caller, "decision", given, "Decision noted")
    if caller.proposes:
        reply = Reply(lines(reply.text, IS_PROPOSAL), {**reply.facts, "status": "proposed"})
    if caller.enqueue:
        # The session asks for the review once the note is delivered, and adds it to a later answer.
        return reply
    id = str(reply.facts["id"])
    return with_review(caller, reply, id, await review_of_stored(caller.ask, id))


class Done(Note):
    task: str
    outcome: Choice[Literal["success", "partial", "failed"]] = "success"
    quality: str | None = Field(None, description="How well it went")
    goal_id: str | None = Field(None, description="The goal it served, which a success completes")


@writes(idempotent=False)
async def done(caller: Caller, given: Done) -> Reply:
    """Note that a task has ended, also when it failed: others get a failure as a warning."""
    stays = ". Its goal stays open until a person completes it." if caller.proposes and given.goal_id else ""
    return await _post(caller, "done", given, f"Task noted: {given.outcome}{stays}")


class Learning(Note):
    content: str = Field(description="The lesson, in a sentence that stands alone")


@writes(idempotent=False)
async def learning(caller: Caller, given: Learning) -> Reply:
    """State a lesson that you are sure of. Unlike observe, it becomes a learning without a second note."""
    return await _post(caller, "learning", given, "Learning noted")


class Feedback(Parameters):
    learning_id: str = Field(description="The id of a learning or a note")
    useful: bool
    reason: str | None = None


@writes(idempotent=True)
async def feedback(caller: Caller, given: Feedback) -> Reply:
    """Say whether something from context helped, which lifts or lowers it for like topics. If it is untrue, note what
    is true with observe."""
    return await _post(caller, "feedback", given, f"Vote noted: {'useful' if given.useful else 'not useful'}")


async def _post(caller: Caller, kind: str, given: Parameters, said: str) -> Reply:
    fields = given.model_dump(exclude_none=True)
    fields |= {name: fields[name].upper() for name in _ENUMS if name in fields}
    where = {"workspace": caller.workspace_to_write(given.workspace)} if isinstance(given, Note) else {}
    if caller.proposes and isinstance(given, Note):
        fields["propose"] = True
    id = new_id()
    await caller.post(
        kind, QUEUED_INPUTS[kind].parse(fields | where | without_none(id=id, author=caller.author)).as_json()
    )
    return Reply(f"{said}\nID: {id}", {"id": id, **where})
