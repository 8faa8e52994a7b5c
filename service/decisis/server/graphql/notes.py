"""The operations that write notes and votes."""

from typing import Annotated

import strawberry
from strawberry import ID

from decisis.core.graph import nodes as model
from decisis.core.learnings.notes import add_decisions, add_notes, deliver
from decisis.core.learnings.votes import add_votes
from decisis.core.secrets.requests import screen_each
from decisis.model.enums import Role
from decisis.model.errors import Conflict, Invalid, Refusal
from decisis.model.generated import inputs as checked
from decisis.model.limits import LIST_ITEMS, check_count
from decisis.model.notes import QUEUED_INPUTS
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import (
    DecisionNoteInput,
    DeviationInput,
    DoneInput,
    ExploreInput,
    FeedbackInput,
    LearningInput,
    ObserveInput,
)
from decisis.server.graphql.nodes import Node
from decisis.server.graphql.payloads import (
    DecisionPayload,
    NodePayload,
    Payload,
    UserError,
    mutation,
    result,
    user_errors,
)
from decisis.server.graphql.scalars import about, described, given, optional


@strawberry.input(description="One note or vote. Give exactly one field.")
class NoteItem:
    observe: ObserveInput | None = optional("As for noteObserve.")
    explore: ExploreInput | None = optional("As for noteExplore.")
    deviation: DeviationInput | None = optional("As for noteDeviation.")
    learning: LearningInput | None = optional("As for noteLearning.")
    done: DoneInput | None = optional("As for noteDone.")
    decision: DecisionNoteInput | None = optional("As for noteDecision.")
    feedback: FeedbackInput | None = optional("As for learningFeedback.")


@strawberry.type(description="What became of one item.")
class NoteReceipt(ObjectType):
    user_errors: list[UserError] = described("Empty if it is stored.")


@strawberry.type(description="Notes that were delivered together.")
class NoteBatchPayload(Payload):
    receipts: list[NoteReceipt] | None = described("One for each item, in order.", default=None)


@strawberry.type(description="A vote that was cast.")
class FeedbackPayload(Payload):
    node: model.Node | None = result("What it was cast on.", Node)


@strawberry.type
class NoteMutations:
    @mutation(Role.PROPOSE, "Note a fact, as an Observation.")
    async def note_observe(self, info: Info, input: Annotated[ObserveInput, about("The note.")]) -> NodePayload:
        return await _add(info, checked.ObserveInput, input)

    @mutation(Role.PROPOSE, "Note a finding, as an Observation.")
    async def note_explore(self, info: Info, input: Annotated[ExploreInput, about("The note.")]) -> NodePayload:
        return await _add(info, checked.ExploreInput, input)

    @mutation(Role.PROPOSE, "Note a surprise, as an Observation that weighs more and is shown as a warning.")
    async def note_deviation(self, info: Info, input: Annotated[DeviationInput, about("The note.")]) -> NodePayload:
        return await _add(info, checked.DeviationInput, input)

    @mutation(Role.PROPOSE, "Note a lesson, as an Observation that consolidation makes a Learning by itself.")
    async def note_learning(self, info: Info, input: Annotated[LearningInput, about("The note.")]) -> NodePayload:
        return await _add(info, checked.LearningInput, input)

    @mutation(Role.PROPOSE, "Note the end of a task, as an Action that leads to an Outcome.")
    async def note_done(self, info: Info, input: Annotated[DoneInput, about("The note.")]) -> NodePayload:
        return await _add(info, checked.DoneInput, input)

    @mutation(Role.PROPOSE, "Note a decision, as a full Decision.")
    async def note_decision(
        self, info: Info, input: Annotated[DecisionNoteInput, about("The note.")]
    ) -> DecisionPayload:
        request = checked.DecisionNoteInput.parse(given(input), "input")
        return DecisionPayload(decision=(await add_decisions(info.context.database, [request], ["input"]))[0])

    @mutation(Role.PROPOSE, "Vote on a learning, which lifts or lowers it in `context` for like topics.")
    async def learning_feedback(
        self, info: Info, input: Annotated[FeedbackInput, about("The vote.")]
    ) -> FeedbackPayload:
        request = checked.FeedbackInput.parse(given(input), "input")
        return FeedbackPayload(node=(await add_votes(info.context.database, [request], ["input"]))[0])

    @mutation(
        Role.PROPOSE,
        "Deliver queued notes and votes in order. One that is refused holds up no other.",
        as_sent=["items"],
    )
    async def note_batch(
        self,
        info: Info,
        items: Annotated[list[NoteItem], about("Up to 200.")],
        store_id: Annotated[ID | None, about("Refuse all with CONFLICT unless this is `status.storeId`.")] = None,
        tenant: Annotated[str | None, about("Refuse all with CONFLICT unless this is `status.tenant`.")] = None,
    ) -> NoteBatchPayload:
        database = info.context.database
        check_count(items, LIST_ITEMS, "items")
        if store_id not in (None, info.context.services.store_id) or tenant not in (None, database.tenant):
            raise Conflict("These notes were written for another store or tenant. Send them there.", ["storeId"])
        read = [_input_or_refusal(item) for item in await screen_each(items, "items")]
        delivered = iter(await deliver(database, [one for one in read if not isinstance(one, Refusal)]))
        refusals = (one if isinstance(one, Refusal) else next(delivered) for one in read)
        return NoteBatchPayload(
            receipts=[NoteReceipt(user_errors=user_errors(one.faults if one else ())) for one in refusals]
        )


async def _add(info: Info, kind: type[checked.NoteInput], input: object) -> NodePayload:
    [note] = await add_notes(info.context.database, [kind.parse(given(input), "input")], ["input"])
    return NodePayload(node=note)


def _input_or_refusal(item: object) -> checked.QueuedInput | Refusal:
    if isinstance(item, Refusal):
        return item
    fields = [(kind, input) for kind, input in given(item).items() if input is not None]
    if len(fields) != 1:
        return Invalid(f"An item needs exactly one of: {', '.join(QUEUED_INPUTS)}.")
    try:
        return QUEUED_INPUTS[fields[0][0]].parse(given(fields[0][1]))
    except Refusal as refusal:
        return refusal
