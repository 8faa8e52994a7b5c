"""The operations on rules and selections."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, Parent
from strawberry.scalars import JSON

from decisis.core.graph import nodes as model
from decisis.core.graph.nodes import DEFAULT_WORKSPACE
from decisis.core.policy import evaluator, management, replay, requests, rule, selections
from decisis.core.policy.feedback import give_feedback
from decisis.core.policy.select import select
from decisis.model.defaults import without_none
from decisis.model.enums import Role, RuleAction, RuleState, ToolOutcome
from decisis.model.errors import NotFound
from decisis.model.limits import check_count
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.generated import RuleInput
from decisis.server.graphql.nodes import Change
from decisis.server.graphql.payloads import DeletePayload, Payload, mutation, result, user_errors
from decisis.server.graphql.policy_types import Evaluation, Examined, Impact, Rule, Run, Selection, Since
from decisis.server.graphql.scalars import After, Author, Workspaces, about, described, given, optional

Workspace = Annotated[str, about("The workspace of the rules.")]
_RUN_OR_DEFAULT = "Look in `default` too, and take the workspace with the run's newest selection."
RuleName = Annotated[str, about("The rule's name.")]


Rules = Annotated[list[RuleInput], about("All the rules that the workspace is to have, up to 5,000.")]


@strawberry.input
class SituationFields:
    context: JSON = described("An object that rules match on. `control_profile_v1` in it limits broad tools.")
    workspace: str = described("The workspace of the rules.", default=DEFAULT_WORKSPACE)
    or_default: bool = described("Use the workspace `default` instead, if only that has active rules.", default=False)
    execution_state_v1: JSON | None = optional("Its current_stage gives the default control profile.")
    execution_result_summary: JSON | None = optional("An object, which is copied into the context.")
    execution_artifacts: list[JSON] | None = optional("Objects, which are copied into the context.")
    execution_evidence: list[JSON] | None = optional("Objects, which are copied into the context.")
    strict: bool = described("False drops the allow lists if they leave nothing.", default=True)


@strawberry.input(description="A situation to try the rules on.")
class RuleEvaluateInput(SituationFields):
    candidates: list[str] | None = optional("With these, the answer has a choice.")
    include_shadow: bool = described("Also show what the shadow rules alone would do.", default=True)


@strawberry.input(description="A situation, and the tools that the agent could call in it.")
class ToolSelectInput(SituationFields):
    candidates: list[str] = described("From 1 to 200 names.")
    include_shadow: bool = described("Also store what the shadow rules alone would do.", default=False)
    run_id: str | None = optional("Groups the selections of one run.")
    parent_id: ID | None = optional("A node that leads to this selection.")
    subjects: list[str] | None = optional("Whom or what it is about, each as kind:name, such as customer:acme.")
    idempotency_key: str | None = optional("The same key with the same request gives the stored selection.")
    author: str | None = optional("Who asks.")


@strawberry.input(description="How a selection turned out.")
class ToolFeedbackInput:
    outcome: ToolOutcome = described("The vote.")
    selection: ID | None = optional("The selection's id.")
    run_id: str | None = optional("Or else its run, which stands for its newest selection.")
    workspace: str | None = optional("The workspace of that run. By default, `default`.")
    or_default: bool = described(_RUN_OR_DEFAULT, default=False)
    note: str | None = optional("What happened.")
    actor: str | None = optional("Each has one vote on a selection, and the latest counts.")


@strawberry.type(description="What applying rules does to one of them.")
class RuleChange(ObjectType):
    name: str = described("The rule's name.")
    action: RuleAction = described("What happens to it.")
    changes: list[Change] = described("The fields that change.")


@strawberry.type(description="What applying rules would do.")
class RulePreview(ObjectType):
    changes: list[RuleChange] = described("The rules that would change.")

    @strawberry.field(description="How the stored selections would differ under these rules.", graphql_type=Impact)
    @staticmethod
    async def trial(
        preview: Parent[management.Preview],
        info: Info,
        since: Since = None,
        first: Examined = 1000,
        after: After = None,
    ) -> replay.Impact:
        stored = await selections.selections_in(info.context.database, preview.workspace, first, after, since)
        return await replay.impact_of_rules(info.context.database, stored, preview.rules)


@strawberry.type(description="A rule that was written.")
class RulePayload(Payload):
    rule: model.Node | None = result("The rule as it is stored.", Rule)


@strawberry.type(description="Rules that were applied together.")
class RuleApplyPayload(Payload):
    changes: list[management.RuleChange] | None = result("The rules that changed.", list[RuleChange])


@strawberry.type(description="A selection that was stored. With NO_TOOLS_ALLOWED it is there beside the error.")
class SelectionPayload(Payload):
    selection: model.Node | None = result("The selection.", Selection)


@strawberry.type(description="A vote on a selection.")
class ToolFeedbackPayload(SelectionPayload):
    rule_ids: list[ID] | None = described("The rules that were credited.", default=None)


@strawberry.type(description="One batch of selections that were removed.")
class PrunePayload(Payload):
    pruned: int = described("How many, up to 1,000. Repeat it until this is 0.", default=0)


@strawberry.type
class PolicyQueries:
    @strawberry.field(description="The rules of a workspace, by name.", graphql_type=list[Rule])
    async def rules(
        self,
        info: Info,
        workspace: Workspace = DEFAULT_WORKSPACE,
        states: Annotated[list[RuleState] | None, about("Only in these states. By default, all.")] = None,
    ) -> list[model.RuleNode]:
        stored = await management.rules_of(info.context.database, workspace)
        return [node for node in stored if not states or node.state in states]

    @strawberry.field(description="What the rules say of a situation. Nothing is stored.", graphql_type=Evaluation)
    async def rule_evaluate(
        self,
        info: Info,
        input: Annotated[RuleEvaluateInput, about("The situation.")],
        rules: Annotated[list[RuleInput] | None, about("Try these instead, as if they had been applied.")] = None,
    ) -> evaluator.Evaluation:
        database, situation = info.context.database, requests.Situation.read(_as_request(input))
        if rules is not None:
            preview = await management.preview(database, situation.scope, await _read(info, rules))
            return await evaluator.evaluate_for(database.tenant, preview.rules, situation)
        cache = info.context.services.rule_cache
        if input.or_default:
            _, rule_set = await cache.own_or_default(database, situation.scope)
        else:
            rule_set = await cache.current(database, situation.scope)
        return await evaluator.evaluate_for(database.tenant, rule_set.rules.values(), situation)

    @strawberry.field(description="What ruleApply would do. Nothing is stored.", graphql_type=RulePreview)
    async def rule_preview(
        self, info: Info, rules: Rules, workspace: Workspace = DEFAULT_WORKSPACE
    ) -> management.Preview:
        return await management.preview(info.context.database, workspace, await _read(info, rules))

    @strawberry.field(description="A run, or null if no stored selection is of it.", graphql_type=Run | None)
    async def run(
        self,
        info: Info,
        id: Annotated[ID, about("The run's id.")],
        workspace: Workspace = DEFAULT_WORKSPACE,
        or_default: Annotated[bool, about(_RUN_OR_DEFAULT)] = False,
    ) -> selections.Run | None:
        try:
            newest = await selections.find_selection(info.context.database, None, id, workspace, or_default=or_default)
        except NotFound:
            return None
        return selections.Run(id, newest.workspace)


@strawberry.type
class PolicyMutations:
    @mutation(Role.PROPOSE, "Choose among candidates by the active rules, and store the selection.", as_sent=["input"])
    async def tool_select(
        self, info: Info, input: Annotated[ToolSelectInput, about("The request.")]
    ) -> SelectionPayload:
        fields = _as_request(input)
        key = input.idempotency_key if fields.pop("idempotency_key", None) is not None else None
        author = input.author if fields.pop("author", None) is not None else None
        request = requests.SelectRequest.read(fields)
        selected = await select(
            info.context.database, info.context.services.rule_cache, request, key, author, or_default=input.or_default
        )
        return SelectionPayload(selection=selected.node, user_errors=user_errors(filter(None, [selected.refusal])))

    @mutation(Role.WRITE, "Say how a selection turned out, which credits the rules stored on it.")
    async def tool_feedback(
        self, info: Info, input: Annotated[ToolFeedbackInput, about("The vote.")]
    ) -> ToolFeedbackPayload:
        database, fields = info.context.database, without_none(**given(input))
        workspace = fields.get("workspace", None if "selection" in fields else DEFAULT_WORKSPACE)
        node = await selections.find_selection(
            database, fields.get("selection"), fields.get("run_id"), workspace, or_default=input.or_default
        )
        credited = await give_feedback(database, node, input.outcome, fields.get("note"), fields.get("actor"))
        return ToolFeedbackPayload(selection=node, rule_ids=list(map(ID, credited)))

    @mutation(Role.ADMIN, "Make a rule, or replace the definition of the one with its name.")
    async def rule_save(
        self,
        info: Info,
        input: Annotated[RuleInput, about("The rule.")],
        workspace: Workspace = DEFAULT_WORKSPACE,
        if_revision: Annotated[int | None, about("Refuse with CONFLICT unless it is at this one; 0 is new.")] = None,
        author: Author = None,
    ) -> RulePayload:
        [wanted] = await management.read_rules(info.context.database, [(_definition(input), ["input"])])
        return RulePayload(
            rule=await management.save_rule(info.context.database, workspace, wanted, if_revision, author)
        )

    @mutation(Role.ADMIN, "Change only a rule's state, as from SHADOW to ACTIVE.", as_sent=["name", "workspace"])
    async def rule_set_state(
        self,
        info: Info,
        name: RuleName,
        state: Annotated[RuleState, about("The new state.")],
        workspace: Workspace = DEFAULT_WORKSPACE,
        author: Author = None,
    ) -> RulePayload:
        return RulePayload(rule=await management.set_state(info.context.database, workspace, name, state, author))

    @mutation(Role.ADMIN, "Make a workspace's rules match these, all or nothing. The others are disabled.")
    async def rule_apply(
        self, info: Info, rules: Rules, workspace: Workspace = DEFAULT_WORKSPACE, author: Author = None
    ) -> RuleApplyPayload:
        return RuleApplyPayload(
            changes=await management.apply_rules(info.context.database, workspace, await _read(info, rules), author)
        )

    @mutation(
        Role.ADMIN,
        "Erase a rule that is not active, and that no stored selection rests on.",
        as_sent=["name", "workspace"],
    )
    async def rule_delete(self, info: Info, name: RuleName, workspace: Workspace = DEFAULT_WORKSPACE) -> DeletePayload:
        return DeletePayload(deleted=await management.delete_rule(info.context.database, workspace, name))

    @mutation(Role.ADMIN, "Erase a selection whose context must not be kept, with the feedback on it.", as_sent=["id"])
    async def selection_delete(self, info: Info, id: Annotated[ID, about("The selection's id.")]) -> DeletePayload:
        return DeletePayload(deleted=await selections.delete_selection(info.context.database, id))

    @mutation(Role.ADMIN, "Remove a batch of old selections with their feedback. Rules keep their counts.")
    async def selection_prune(
        self, info: Info, before: Annotated[datetime, about("Those made before this.")], workspaces: Workspaces = None
    ) -> PrunePayload:
        return PrunePayload(pruned=await selections.prune(info.context.database, before, workspaces))


def _definition(input: RuleInput) -> dict[str, object]:
    return {"if" if name == "condition" else name: value for name, value in without_none(**given(input)).items()}


async def _read(info: Info, rules: list[RuleInput]) -> list[rule.RuleInput]:
    check_count(rules, management.RULES_IN_A_FILE, "rules")
    return await management.read_rules(
        info.context.database, [(_definition(input), ["rules", index]) for index, input in enumerate(rules)]
    )


def _as_request(input: SituationFields) -> dict[str, object]:
    fields = without_none(**given(input))
    return {"scope" if name == "workspace" else name: value for name, value in fields.items() if name != "or_default"}
