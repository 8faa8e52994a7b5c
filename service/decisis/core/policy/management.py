"""Saves, lists and deletes rules."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from decisis.core.graph.change import Change, NewNode, differences, run_change
from decisis.core.graph.history import FieldChange, field_changes
from decisis.core.graph.nodes import RuleNode
from decisis.core.graph.remove import erase, run_erasure
from decisis.core.policy.budget import BULK_SECONDS, SAVING_SECONDS, within_budget
from decisis.core.policy.cache import version_name
from decisis.core.policy.requests import Request
from decisis.core.policy.rule import STATUSES, Rule, RuleInput
from decisis.core.secrets.erased import erased_in
from decisis.core.secrets.requests import current_screening
from decisis.model.enums import Kind, RuleAction, RuleState
from decisis.model.errors import Conflict, FieldPath, Invalid, NotFound, Refusal, spell
from decisis.model.limits import Name, check
from decisis.store import Database, Runner

RULES_IN_A_FILE = 5_000
_LISTED_FAULTS = 50


@dataclass(frozen=True)
class RuleChange:
    name: str
    action: RuleAction
    stored: RuleNode | None
    properties: dict[str, object]
    """Only the changed ones."""

    @property
    def changes(self) -> list[FieldChange]:
        before = self.stored.properties if self.stored else {}
        found = field_changes(before, {**before, **self.properties})
        return [change for change in found if change.field not in ("label", "status")]


@dataclass(frozen=True)
class Preview:
    workspace: str
    changes: list[RuleChange]
    rules: list[Rule]
    """The resulting active and shadow rules, with their feedback counts."""


def checked_workspace(workspace: str) -> str:
    check(Name, workspace, "workspace")
    return Request.read({"scope": workspace}).scope


async def read_rules(database: Database, given: Sequence[tuple[dict[str, object], FieldPath]]) -> list[RuleInput]:
    """Validates all rules, and raises one refusal with every fault."""
    rules = await within_budget(database.tenant, lambda: _read_rules(given), SAVING_SECONDS)
    # An erased subject that a file still names must not hold up the workspace's rules.
    screening = replace(current_screening(), erased=await erased_in(database))
    return [rule.model_copy(update={"subjects": screening.without_erased(rule.subjects)}) for rule in rules]


def _read_rules(given: Sequence[tuple[dict[str, object], FieldPath]]) -> list[RuleInput]:
    rules: dict[str, RuleInput] = {}
    faults: list[Refusal] = []
    for fields, path in given:
        try:
            rule = RuleInput.parse(fields, *path)
            Rule.of(RuleNode({**rule.properties(), "id": ""}), path)
            if rules.setdefault(rule.name, rule) is not rule:
                raise Invalid(f"{spell(path)}: an earlier rule is also named {rule.name}. Rename one.", [*path, "name"])
        except Refusal as refusal:
            faults += refusal.faults
    if faults:
        faults[0].others = faults[1:_LISTED_FAULTS]
        raise faults[0]
    return list(rules.values())


async def rules_of(runner: Runner, workspace: str, names: Sequence[str] | None = None) -> list[RuleNode]:
    """Sorted by name."""
    [row] = await runner.read("policy/rules_of_workspace", workspace=checked_workspace(workspace), names=names)
    return list(map(RuleNode, row["rules"]))


def plan(stored: Sequence[RuleNode], wanted: Sequence[RuleInput]) -> list[RuleChange]:
    """Returns the changes that turn `stored` into `wanted`, disabling the rest."""
    by_name = {node.name: node for node in stored}
    changes = []
    for rule in wanted:
        if (node := by_name.pop(rule.name, None)) is None:
            changes.append(RuleChange(rule.name, RuleAction.CREATE, None, rule.properties()))
        else:
            changes.append(RuleChange(rule.name, RuleAction.UPDATE, node, differences(node, rule.properties())))
    changes += [
        RuleChange(name, RuleAction.DISABLE, node, differences(node, _in_state(RuleState.DISABLED)))
        for name, node in by_name.items()
    ]
    return [change for change in changes if change.properties]


async def preview(runner: Runner, workspace: str, wanted: Sequence[RuleInput]) -> Preview:
    stored = await rules_of(runner, workspace)
    return await within_budget(runner.tenant, lambda: _preview(workspace, stored, wanted), BULK_SECONDS)


def _preview(workspace: str, stored: Sequence[RuleNode], wanted: Sequence[RuleInput]) -> Preview:
    changes = plan(stored, wanted)
    properties = {node.name: node.properties for node in stored}
    for change in changes:
        unsaved = {"id": change.name, "revision": None}
        properties[change.name] = {**properties.get(change.name, {}), **change.properties, **unsaved}
    nodes = (RuleNode({name: value for name, value in one.items() if value is not None}) for one in properties.values())
    rules = [Rule.stored(node) for node in nodes if node.state in (RuleState.ACTIVE, RuleState.SHADOW)]
    return Preview(workspace, changes, rules)


async def apply_rules(
    database: Database, workspace: str, wanted: Sequence[RuleInput], author: str | None
) -> list[RuleChange]:

    async def work(change: Change) -> list[RuleChange]:
        version = await next_version(change, workspace)
        changes = plan(await rules_of(change.transaction, workspace), wanted)
        await _write(change, workspace, version, changes, author)
        return changes

    return await run_change(database, work)


async def save_rule(
    database: Database, workspace: str, wanted: RuleInput, if_revision: int | None, author: str | None
) -> RuleNode:
    """Makes the rule of this name, or replaces its definition."""

    async def work(change: Change) -> RuleNode:
        version = await next_version(change, workspace)
        stored = await rules_of(change.transaction, workspace, [wanted.name])
        if if_revision not in (None, revision := stored[0].revision if stored else 0):
            raise Conflict(
                f"{wanted.name} is at revision {revision}, not {if_revision}. Read it again, then repeat the change.",
                ["ifRevision"],
            )
        await _write(change, workspace, version, plan(stored, [wanted]), author)
        return await _named(change.transaction, workspace, wanted.name)

    return await run_change(database, work)


async def set_state(database: Database, workspace: str, name: str, state: RuleState, author: str | None) -> RuleNode:
    async def work(change: Change) -> RuleNode:
        version = await next_version(change, workspace)
        node = await _named(change.transaction, workspace, name)
        if differing := differences(node, _in_state(state)):
            await _write(change, workspace, version, [RuleChange(name, RuleAction.UPDATE, node, differing)], author)
        return await _named(change.transaction, workspace, name)

    return await run_change(database, work)


async def delete_rule(database: Database, workspace: str, name: str) -> bool:
    """False if there is no such rule. Refuses one that a replay needs."""

    async def work(change: Change) -> bool:
        await next_version(change, workspace, starts_over=True)
        if not (stored := await rules_of(change.transaction, workspace, [check(Name, name, "name")])):
            return False
        if stored[0].properties.get("state") == RuleState.ACTIVE:
            raise Invalid(f"{name} is active. Disable it first.", ["name"])
        [row] = await change.transaction.read("policy/is_needed", id=stored[0].id)
        if row["needed"]:
            raise Invalid(f"Stored selections rest on {name}. Leave it disabled, or prune them first.", ["name"])
        return await erase(change, stored[0].id, even_if_protected=True)

    return await run_erasure(database, work)


async def next_version(change: Change, workspace: str, *, starts_over: bool = False) -> int:
    """Locks the workspace's rules until the change ends. Mark each rule that it changes with this version."""
    [row] = await change.transaction.write(
        "policy/next_version",
        versionName=version_name(checked_workspace(workspace)),
        epoch=uuid.uuid4().hex,
        startsOver=starts_over,
    )
    return int(row["version"])


async def _named(runner: Runner, workspace: str, name: str) -> RuleNode:
    if not (found := await rules_of(runner, workspace, [check(Name, name, "name")])):
        raise NotFound(
            f"The workspace {workspace} has no rule named {name}. `decisis rules list` shows them.", ["name"]
        )
    return found[0]


def _in_state(state: RuleState) -> Mapping[str, object]:
    return {"state": state.value, "status": STATUSES[state].value}


async def _write(
    change: Change, workspace: str, version: int, changes: Sequence[RuleChange], author: str | None
) -> None:
    check(Name, author, "author")
    revised = {one.stored.id: {**one.properties, "changedIn": version} for one in changes if one.stored}
    await change.lock(revised)
    origin = {"workspace": workspace, "author": author, "changedIn": version, "positive": 0, "negative": 0}
    new = [
        NewNode(Kind.RULE, {**one.properties, **origin, "id": str(uuid.uuid4())}) for one in changes if not one.stored
    ]
    if new:
        await change.add(new, [])
    if revised:
        await change.revise(revised, author)
