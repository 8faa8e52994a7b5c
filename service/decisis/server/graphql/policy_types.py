"""Rules, selections and what they are made of."""

from datetime import datetime
from typing import Annotated, cast

import strawberry
from strawberry import ID, Parent
from strawberry.scalars import JSON

from decisis.core.graph import nodes as model
from decisis.core.graph.pagination import Page
from decisis.core.policy import evaluator, feedback, merged_policy, replay, rule, selections
from decisis.core.policy.selections import Run as _Run
from decisis.server.graphql import generated
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.nodes import Node, Outcome, PageInfo
from decisis.server.graphql.scalars import After, First, about, described

Examined = Annotated[int, about("How many selections to examine, newest first, from 1 to 1,000.")]
Since = Annotated[datetime | None, about("Only selections from this time on.")]


@strawberry.type(description="A candidate that may not be used.")
class Denial(ObjectType):
    name: str = described("The tool.")
    reason: str = described("control_profile, deny_list or not_in_allow_list.")


@strawberry.type(description="What was relaxed, for a request that was not strict.")
class Fallback(ObjectType):
    applied: bool = described("Whether nothing was left at first.")
    reason: str = described("none, allowlist_filtered_all or deny_filtered_all.")
    effective_mode: str = described("allow_and_deny, or deny_only.")


@strawberry.type(description="Which candidates may be used, and in what order.")
class Choice(ObjectType):
    selected: str | None = described("The first of `ordered`.")
    ordered: list[str] = described("The preferred tools, then the other allowed ones.")
    allowed: list[str] = described("In the order of the request.")
    preferred: list[str] = described("The allowed tools that a rule prefers.")
    denied: list[Denial] = described("The others.")
    candidates: list[str] = described("Those of the request, but for what the control profile removed.")
    fallback: Fallback = described("What was relaxed.")


@strawberry.type(description="A rule on which tools an agent may use. Its status follows its state.")
class Rule(generated.RuleFields, Node):
    @strawberry.field(description="The selections that it applied in, newest first.")
    @staticmethod
    async def selections(
        node: Parent[model.Node], info: Info, first: First = 50, after: After = None
    ) -> "SelectionPage":
        return cast(SelectionPage, await info.context.load(selections.selections_of_rules, node, first, after))

    @strawberry.field(
        description="How its workspace's stored selections would differ, had it been active as it is now."
    )
    @staticmethod
    async def trial(
        node: Parent[model.Node], info: Info, since: Since = None, first: Examined = 1000, after: After = None
    ) -> "Impact":
        return cast(Impact, await info.context.load(replay.impacts_of, node, since, first, after))


@strawberry.type(description="A rule that applied, and its rank.")
class RuleSource(ObjectType):
    name: str = described("The rule's name.")
    score: float = described("1000 times priority, plus 100 times weight times net feedback, plus specificity.")
    specificity: int = described("The number of context paths in its `if`.")

    @strawberry.field(
        description="The rule as it was. Null for one that is only proposed.", name="rule", graphql_type=Rule | None
    )
    @staticmethod
    def stored_rule(source: Parent[rule.Rule]) -> model.Node | None:
        return source.node if "revision" in source.node.properties else None

    @strawberry.field(description="The paths of the policy that it sets.")
    @staticmethod
    def touched_paths(source: Parent[rule.Rule]) -> list[str]:
        return merged_policy.touched_paths(source.policy)


@strawberry.type(description="A path for which rules gave different values.")
class PolicyConflict(ObjectType):
    path: str = described("Such as output.format.")
    winner: RuleSource = described("The rule whose value stands.")


@strawberry.type(description="What the rules that applied say together.")
class MergedPolicy(ObjectType):
    policy: JSON = described("It always has `tool`.")
    sha256: str = described("Of the policy.")
    rules: list[RuleSource] = described("The rules, highest score first.", name="sources")
    conflicts: list[PolicyConflict] = described("Outside `tool`.")
    tool_conflicts: list[str] = described("Within `tool`, for a person to read.")


@strawberry.type(description="What the rules make of a situation.")
class Evaluation(ObjectType):
    considered: int = described("How many rules were tried.")
    matched: int = described("How many of them applied, shadow rules included.")
    applied: MergedPolicy = described("From the active rules.")
    shadow: MergedPolicy | None = described("From the shadow rules alone, if that was asked for.")
    choice: Choice | None = described("Null without candidates.")
    shadow_choice: Choice | None = described("From the shadow rules alone, and not strict.")


@strawberry.type(description="A choice of tool that rules made.")
class Selection(generated.SelectionFields, Node):
    choice: Choice = described("What was answered.")
    shadow_choice: Choice | None = described("What the shadow rules alone chose, if that was asked for.")

    @strawberry.field(description="The rules that applied, as they were, highest score first.", graphql_type=list[Rule])
    @staticmethod
    async def rules(node: Parent[model.Node], info: Info) -> list[model.RuleNode]:
        return [one.node for one in (await info.context.load(replay.replays_of, node)).applied.rules]

    @strawberry.field(description="Its request, evaluated again with the rules as they were.", graphql_type=Evaluation)
    @staticmethod
    async def replay(node: Parent[model.Node], info: Info) -> evaluator.Evaluation:
        return await info.context.load(replay.replays_of, node)

    @strawberry.field(description="Each actor's latest vote, oldest first.", graphql_type=list[Outcome])
    @staticmethod
    async def feedback(node: Parent[model.Node], info: Info) -> list[model.Node]:
        return await info.context.load(feedback.feedback_on, node)

    @strawberry.field(description="Its run, if it named one.")
    @staticmethod
    def run(node: Parent[model.SelectionNode]) -> "Run | None":
        return cast(Run, _Run(node.run_id, node.workspace)) if node.run_id else None


@strawberry.type(description="A page of selections.")
class SelectionPage(ObjectType):
    items: list[Selection] = described("The selections.", name="nodes")
    page_info: PageInfo = described("How to go on.")


@strawberry.type(description="The votes on the selections of a run.")
class FeedbackTally(ObjectType):
    total: int = described("All of them.")
    positive: int = described("The positive ones.")
    negative: int = described("The negative ones.")
    neutral: int = described("The neutral ones.")


@strawberry.type(description="The selections that share a run id in a workspace.")
class Run(ObjectType):
    id: ID = described("As the caller named it.")
    workspace: str = described("Its workspace.")

    @strawberry.field(description="Newest first.", graphql_type=SelectionPage)
    @staticmethod
    async def selections(
        run: Parent[_Run], info: Info, first: First = 10, after: After = None
    ) -> Page[model.SelectionNode]:
        return await info.context.once(selections.selections_of_run, run, first, after)

    @strawberry.field(description="The votes on all of its selections.", graphql_type=FeedbackTally)
    @staticmethod
    async def feedback(run: Parent[_Run], info: Info) -> feedback.Tally:
        return await info.context.once(feedback.tally_of, run)


@strawberry.type(description="A stored selection that other rules would have made differently.")
class SelectionDifference(ObjectType):
    selection: Selection = described("As it was made.")
    choice: Choice = described("What it would have been.")


@strawberry.type(description="What other rules would have done to a page of stored selections.")
class Impact(ObjectType):
    examined: int = described("How many selections were made again.")
    changed: int = described("In how many another tool, or none, would have been selected.")
    differences: list[SelectionDifference] = described("Those, and those in which other tools would have been allowed.")
    page_info: PageInfo = described("How to examine older ones.")
