"""Keeps each workspace's rules compiled, and reads only those that have changed."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from decisis.core.graph.nodes import DEFAULT_WORKSPACE, RuleNode
from decisis.core.policy.budget import BULK_SECONDS, within_budget
from decisis.core.policy.rule import Rule
from decisis.model.enums import RuleState
from decisis.store import Database

_WORKSPACES = 1_000


def version_name(workspace: str) -> str:
    """Its `version` rises with each change to a rule or its feedback. A new `epoch` makes every process start over."""
    return f"rules:{workspace}"


@dataclass(frozen=True)
class RuleSet:
    epoch: str = ""
    version: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)
    """Active and shadow rules, by id."""

    @property
    def is_enforced(self) -> bool:
        return any(rule.state is RuleState.ACTIVE for rule in self.rules.values())


class RuleCache:
    def __init__(self) -> None:
        self._rule_sets: OrderedDict[tuple[str | None, str], RuleSet] = OrderedDict()

    def last_known(self, database: Database, workspace: str) -> RuleSet:
        """May be stale: the caller must check its version in the store."""
        return self._rule_sets.get((database.tenant, workspace), RuleSet())

    async def own_or_default(self, database: Database, workspace: str) -> tuple[str, RuleSet]:
        """Returns a workspace with its current rules: `default`, if only that has active ones."""
        own = await self.current(database, workspace)
        if not own.is_enforced and (default := await self.current(database, DEFAULT_WORKSPACE)).is_enforced:
            return DEFAULT_WORKSPACE, default
        return workspace, own

    async def current(self, database: Database, workspace: str) -> RuleSet:
        """Raises RuleUnreadable, rather than leave out a rule that might deny."""
        known = self.last_known(database, workspace)
        [row] = await database.write(
            "policy/changed_rules",
            versionName=version_name(workspace),
            workspace=workspace,
            epoch=known.epoch,
            version=known.version,
        )
        if (row["epoch"], row["version"]) == (known.epoch, known.version):
            return known
        kept = known.rules if row["epoch"] == known.epoch else {}
        rules = await within_budget(database.tenant, lambda: _updated(kept, map(RuleNode, row["rules"])), BULK_SECONDS)
        self._rule_sets[database.tenant, workspace] = rule_set = RuleSet(row["epoch"], row["version"], rules)
        self._rule_sets.move_to_end((database.tenant, workspace))
        if len(self._rule_sets) > _WORKSPACES:
            self._rule_sets.popitem(last=False)
        return rule_set


def _updated(known: dict[str, Rule], changed: Iterable[RuleNode]) -> dict[str, Rule]:
    rules = dict(known)
    for node in changed:
        if node.properties.get("state") in (RuleState.DRAFT, RuleState.DISABLED):
            rules.pop(node.id, None)
        else:
            rules[node.id] = Rule.stored(node)
    return rules
