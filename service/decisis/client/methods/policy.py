"""The Python client's methods for rules and selections."""

from collections.abc import Mapping, Sequence
from typing import Unpack

from decisis import types
from decisis.client import operations, results
from decisis.client.defaults import or_default, policy_workspace
from decisis.client.methods.call import Call, Defaults, T, Time, as_input, call, page_of, text_in
from decisis.inputs import RuleInput, Situation
from decisis.model.errors import NotFound
from decisis.model.ids import new_id
from decisis.types import Page, Rule, RuleState, Selection, ToolOutcome


def tool_select(
    defaults: Defaults,
    context: Mapping[str, object],
    candidates: Sequence[str],
    *,
    run_id: str | None = None,
    parent_id: str | None = None,
    subjects: Sequence[str] | None = None,
    idempotency_key: str | None = None,
    **fields: Unpack[Situation],
) -> Call[Selection]:
    """Chooses among candidates by the active rules, and stores that. Raises NoToolsAllowed if none is left."""
    own = {
        "run_id": run_id,
        "parent_id": parent_id,
        "subjects": subjects,
        "idempotency_key": idempotency_key or new_id(),
        "author": defaults.author(None),
    }
    return call(
        operations.TOOL_SELECT,
        lambda data: Selection.model_validate(data["toolSelect"]["selection"]),
        input=_situation(defaults, context, candidates, {**fields, **own}),
    )


def tool_feedback(
    defaults: Defaults,
    selection: str | None,
    outcome: ToolOutcome | str,
    *,
    run_id: str | None = None,
    workspace: str | None = None,
    note: str | None = None,
    actor: str | None = None,
) -> Call[list[str]]:
    """Votes on a selection, or on the newest of a run. Returns the ids of the rules that were credited."""
    named = {
        "selection": selection,
        "run_id": run_id,
        "workspace": workspace if selection else _workspace(defaults, workspace),
        "or_default": None if selection else or_default(defaults.settings, workspace),
    }
    vote = {"outcome": outcome, "note": note, "actor": defaults.author(actor)}
    return call(
        operations.TOOL_FEEDBACK, lambda data: list(data["toolFeedback"]["ruleIds"]), input=as_input(named | vote)
    )


def rule_save(
    defaults: Defaults,
    rule: RuleInput,
    *,
    workspace: str | None = None,
    if_revision: int | None = None,
    author: str | None = None,
) -> Call[Rule]:
    """Makes a rule, or replaces the definition of the one with its name."""
    return call(
        operations.RULE_SAVE,
        lambda data: Rule.model_validate(data["ruleSave"]["rule"]),
        input=as_input(rule),
        if_revision=if_revision,
        **_by(defaults, workspace, author),
    )


def rule_set_state(
    defaults: Defaults, name: str, state: RuleState | str, *, workspace: str | None = None, author: str | None = None
) -> Call[Rule]:
    """Changes only a rule's state."""
    return call(
        operations.RULE_SET_STATE,
        lambda data: Rule.model_validate(data["ruleSetState"]["rule"]),
        name=name,
        state=state,
        **_by(defaults, workspace, author),
    )


def rule_apply(
    defaults: Defaults, rules: Sequence[RuleInput], *, workspace: str | None = None, author: str | None = None
) -> Call[list[types.RuleChange]]:
    """Makes a workspace's rules match these, all or nothing. The others are disabled."""
    return call(
        operations.RULE_APPLY,
        lambda data: list(map(types.RuleChange.model_validate, data["ruleApply"]["changes"])),
        rules=list(map(as_input, rules)),
        **_by(defaults, workspace, author),
    )


def rule_delete(defaults: Defaults, name: str, *, workspace: str | None = None) -> Call[bool]:
    """Erases a rule that is not active, and that no stored selection rests on."""
    return call(
        operations.RULE_DELETE,
        lambda data: data["ruleDelete"]["deleted"],
        name=name,
        workspace=_workspace(defaults, workspace),
    )


def selection_delete(_: Defaults, id: str) -> Call[bool]:
    """Erases a selection whose context must not be kept."""
    return call(operations.SELECTION_DELETE, lambda data: data["selectionDelete"]["deleted"], id=id)


def selection_prune(_: Defaults, before: Time, *, workspaces: Sequence[str] | None = None) -> Call[int]:
    """Removes up to 1,000 selections that were made before a time, and says how many."""
    return call(
        operations.SELECTION_PRUNE, lambda data: data["selectionPrune"]["pruned"], before=before, workspaces=workspaces
    )


def rules(defaults: Defaults, *, workspace: str | None = None) -> Call[list[Rule]]:
    """The rules of a workspace, by name."""
    return call(
        operations.RULES,
        lambda data: list(map(Rule.model_validate, data["rules"])),
        workspace=_workspace(defaults, workspace),
    )


def rule_evaluate(
    defaults: Defaults,
    context: Mapping[str, object],
    candidates: Sequence[str] | None = None,
    **fields: Unpack[Situation],
) -> Call[types.Evaluation]:
    """What the rules say of a situation. Nothing is stored."""
    return call(
        operations.RULE_EVALUATE,
        lambda data: types.Evaluation.model_validate(data["ruleEvaluate"]),
        input=_situation(defaults, context, candidates, fields),
    )


def rule_preview(
    defaults: Defaults,
    rules: Sequence[RuleInput],
    *,
    workspace: str | None = None,
    first: int = 1000,
    after: str | None = None,
) -> Call[types.RulePreview]:
    """What rule_apply would do, and how a page of the stored selections would have differed."""
    return call(
        operations.RULE_PREVIEW,
        lambda data: types.RulePreview.model_validate(
            {**data["rulePreview"], "trial": _impact(data["rulePreview"]["trial"])}
        ),
        rules=list(map(as_input, rules)),
        workspace=_workspace(defaults, workspace),
        first=first,
        after=after,
    )


def trial(_: Defaults, rule: str, *, first: int = 1000, after: str | None = None) -> Call[types.Impact]:
    """How a page of the stored selections would have differed, had the rule with this id been active."""
    return call(
        operations.TRIAL,
        lambda data: _impact(_found(data["node"], "rule", rule)["trial"]),
        id=rule,
        first=first,
        after=after,
    )


def selections(_: Defaults, rule: str, *, first: int = 50, after: str | None = None) -> Call[Page[Selection]]:
    """The selections that the rule with this id applied in, newest first."""
    return call(
        operations.SELECTIONS,
        lambda data: _page(_found(data["node"], "rule", rule)["selections"]),
        id=rule,
        first=first,
        after=after,
    )


def replay(_: Defaults, selection: str) -> Call[types.Evaluation]:
    """A selection's request, evaluated again with the rules as they were."""
    return call(
        operations.REPLAY,
        lambda data: types.Evaluation.model_validate(_found(data["node"], "selection", selection)["replay"]),
        id=selection,
    )


def run(
    defaults: Defaults, id: str, *, workspace: str | None = None, first: int = 10, after: str | None = None
) -> Call[types.Run | None]:
    """The selections of a run, newest first, and the votes on them. None if it has none."""
    return call(
        operations.RUN,
        lambda data: (
            data["run"] and types.Run.model_validate({**data["run"], "selections": _page(data["run"]["selections"])})
        ),
        id=id,
        workspace=_workspace(defaults, workspace),
        or_default=or_default(defaults.settings, workspace),
        first=first,
        after=after,
    )


def _workspace(defaults: Defaults, named: str | None) -> str:
    return policy_workspace(defaults.settings, named)


def _by(defaults: Defaults, workspace: str | None, author: str | None) -> dict[str, object]:
    return {"workspace": _workspace(defaults, workspace), "author": defaults.author(author)}


def _situation(
    defaults: Defaults, context: object, candidates: object, fields: Mapping[str, object]
) -> dict[str, object]:
    named = text_in(fields, "workspace")
    rules = {"workspace": _workspace(defaults, named), "or_default": or_default(defaults.settings, named)}
    return as_input({**fields, "context": context, "candidates": candidates, **rules})


def _found(node: T | None, kind: str, id: str) -> T:
    if not node:
        raise NotFound(f"No {kind} has the id {id}.", [kind])
    return node


def _impact(trial: results.Impact) -> types.Impact:
    return types.Impact.model_validate({**trial, **trial["pageInfo"]})


def _page(page: results.SelectionPage) -> Page[Selection]:
    return page_of(map(Selection.model_validate, page["nodes"]), page["pageInfo"])
