"""The operations on decisions."""

from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry
from strawberry import ID, Parent

from decisis.core.decisions import context, log, outcomes
from decisis.core.decisions.briefing import briefing
from decisis.core.decisions.check import Check, Verdict, check_decisions
from decisis.core.decisions.concerns import RECENT_SETBACKS, count_needing_second_look, needing_second_look
from decisis.core.decisions.revisit import count_due, due_for_revisit, record_revisit
from decisis.core.graph import listing
from decisis.core.graph import nodes as model
from decisis.core.graph.pagination import Page
from decisis.core.review import shown as kept
from decisis.core.secrets.requests import screen_each
from decisis.model.enums import Kind, Relation, Role
from decisis.model.errors import NotFound, Refusal
from decisis.model.generated import inputs as checked
from decisis.model.limits import LIST_ITEMS, Name, check, check_count
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import DecisionInput, OutcomeInput
from decisis.server.graphql.nodes import Decision, Node, NodePage, ShownFinding
from decisis.server.graphql.payloads import DecisionBatchPayload, DecisionPayload, UserError, mutation, user_errors
from decisis.server.graphql.scalars import After, First, Workspaces, about, described, given

Inputs = Annotated[list[DecisionInput], about("Up to 200 decisions.")]


@strawberry.type(description="One event around a decision.")
class TimelineEntry(ObjectType):
    at: datetime = described("When it happened.")
    relation: Relation = described("What the node is to the decision.")
    node: Node = described("The node.")


@strawberry.type(description="A decision and its evidence as they were when it was made, in nested fields too.")
class Replay(ObjectType):
    at: datetime = described("The moment shown.")
    decision: Decision = described("The decision as it was.")
    known: list[Node] = described("Its evidence as it was.")
    reconstructed: bool = described("True if it was backdated, so that what was known is inferred from createdAt.")

    @strawberry.field(description="The findings that its author was shown.", graphql_type=list[ShownFinding])
    @staticmethod
    async def shown(replay: Parent[context.Replay], info: Info) -> list[kept.ShownFinding]:
        return [one for one in await info.context.load(kept.shown_of, replay.decision) if not one.is_on_note]


@strawberry.type(description="The story around a decision.")
class DecisionContext(ObjectType):
    decision: Decision = described("The decision.")
    informed_by: list[Node] = described("Its direct evidence.")
    led_to: list[Node] = described("The actions, outcomes and next decisions that followed it, oldest first.")
    entities: list[str] = described(
        "Its subjects, participants, approver, tags, and the names that its text @mentions."
    )
    timeline: list[TimelineEntry] = described(
        "Its evidence, itself, what followed and its supersessions, oldest first."
    )

    @strawberry.field(description="What was known when it was made.", graphql_type=Replay)
    @staticmethod
    async def replay(story: Parent[context.DecisionContext], info: Info) -> context.Replay:
        return await context.replay(info.context.database, story.decision)


@strawberry.type(description="What logging a decision would do.")
class DecisionCheck(ObjectType):
    verdict: Verdict = described("Whether it would be added.")
    missing: list[ID] = described("The ids that it names and that are not stored.")
    deleted: list[ID] = described("The ids that it names and that were deleted.")

    @strawberry.field(description="Why it would be refused.")
    @staticmethod
    def user_errors(check: Parent[Check]) -> list[UserError]:
        return user_errors(check.refusal.faults if check.refusal else ())


@strawberry.type
class DecisionQueries:
    @strawberry.field(description="The newest decisions by createdAt, in any status.", graphql_type=list[Decision])
    async def recent_decisions(self, info: Info, workspaces: Workspaces = None, first: First = 10) -> list[model.Node]:
        return await listing.recent_decisions(info.context.database, workspaces, first)

    @strawberry.field(
        description="Standing decisions whose revisitAfter has passed and that no later Revisit follows, oldest first.",
        graphql_type=NodePage,
    )
    async def due_for_revisit(
        self,
        info: Info,
        workspaces: Workspaces = None,
        by: Annotated[datetime | None, about("Due by this time. By default, now.")] = None,
        first: First = 50,
        after: After = None,
    ) -> Page[model.Node]:
        page, _ = await due_for_revisit(info.context.database, workspaces, by, first, after)
        return page.counted(partial(count_due, info.context.database, workspaces, by))

    @strawberry.field(
        description="Standing decisions that have `concerns`, the most important first, and then the newest.",
        graphql_type=NodePage,
    )
    async def needing_second_look(
        self,
        info: Info,
        workspaces: Workspaces = None,
        first: First = 50,
        after: After = None,
        recent: Annotated[
            bool, about(f"Starts only from the latest {RECENT_SETBACKS} failures and as many supersessions.")
        ] = False,
    ) -> Page[model.Node]:
        page, _ = await needing_second_look(info.context.database, workspaces, first, after, recent=recent)
        return page.counted(partial(count_needing_second_look, info.context.database, workspaces, recent))

    @strawberry.field(
        description="The story around a decision, or null if none has this id.", graphql_type=DecisionContext | None
    )
    async def decision_context(
        self, info: Info, id: Annotated[ID, about("The decision's id.")]
    ) -> context.DecisionContext | None:
        return await context.decision_context(info.context.database, id)

    @strawberry.field(
        description="Text for an agent's system prompt, or null if there is nothing to say. "
        "It has at most 7,000 characters, and 1,000 more for each recent decision."
    )
    async def briefing(
        self,
        info: Info,
        workspaces: Workspaces = None,
        decision_limit: Annotated[int, about("How many recent decisions, from 0 to 1,000.")] = 5,
    ) -> str | None:
        return await briefing(info.context.database, workspaces, decision_limit)

    @strawberry.field(
        description="Check decisions against the limits and the stored ids, each on its own, and write nothing.",
        graphql_type=list[DecisionCheck],
    )
    async def decision_check(self, info: Info, inputs: Inputs) -> list[Check]:
        check_count(inputs, LIST_ITEMS, "inputs")
        plans = [plan_or_refusal(input) for input in await screen_each(inputs, "inputs")]
        return await check_decisions(info.context.database, plans)


@strawberry.type
class DecisionMutations:
    @mutation(Role.PROPOSE, "Log a decision with its options, links and first outcome, in one transaction.")
    async def decision_log(
        self, info: Info, input: Annotated[DecisionInput, about("The decision.")]
    ) -> DecisionPayload:
        logged = await log.log_decisions(info.context.database, [_plan(input, "input")])
        return DecisionPayload(decision=logged.decisions[0], is_for_author=True, is_new=bool(logged.added))

    @mutation(Role.PROPOSE, "For the author of a decision that was stored unreviewed: keep its `review` as `shown`.")
    async def decision_show(self, info: Info, id: Annotated[ID, about("The decision's id.")]) -> DecisionPayload:
        decision = await info.context.node(check(Name, id, "id"))
        if decision is None or decision.kind is not Kind.DECISION:
            raise NotFound(f"No decision has the id {id}. Log it first.", ["id"])
        return DecisionPayload(decision=decision, is_for_author=True)

    @mutation(Role.PROPOSE, "Log several decisions in one transaction. Each may name those before it.")
    async def decision_log_batch(self, info: Info, inputs: Inputs) -> DecisionBatchPayload:
        check_count(inputs, LIST_ITEMS, "inputs")
        plans = [_plan(input, "inputs", index) for index, input in enumerate(inputs)]
        logged = await log.log_decisions(info.context.database, plans)
        return DecisionBatchPayload(decisions=logged.decisions, added=logged.added)

    @mutation(Role.PROPOSE, "Append an outcome to a decision. Earlier ones stay.")
    async def decision_record_outcome(
        self, info: Info, input: Annotated[OutcomeInput, about("The outcome.")]
    ) -> DecisionPayload:
        request = checked.OutcomeInput.parse(given(input), "input")
        return DecisionPayload(decision=await outcomes.record_outcome(info.context.database, request))

    @mutation(Role.WRITE, "Add a Revisit to a decision. That settles its concerns so far, and a revisit that is due.")
    async def decision_revisit(
        self,
        info: Info,
        decision: Annotated[ID, about("The decision's id.")],
        notes: Annotated[str, about("What the second look found.")],
        id: Annotated[ID | None, about("The Revisit's id. Choose one to make a retry safe.")] = None,
        author: Annotated[str | None, about("Who looked.")] = None,
        subjects: Annotated[list[str] | None, about("Whom or what the Revisit is about, each as kind:name.")] = None,
    ) -> DecisionPayload:
        revisited = await record_revisit(info.context.database, decision, notes, id, author, subjects)
        return DecisionPayload(decision=revisited)


def _plan(input: object, *path: str | int) -> log.Plan:
    return log.Plan(checked.DecisionInput.parse(given(input), *path), path)


def plan_or_refusal(input: object) -> log.Plan | Refusal:
    try:
        return input if isinstance(input, Refusal) else _plan(input)
    except Refusal as refusal:
        return refusal
