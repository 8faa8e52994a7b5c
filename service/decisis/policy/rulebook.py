"""Keeps each workspace's rules compiled, and reads only those that have changed."""

from collections import OrderedDict
from dataclasses import dataclass, field

from decisis.graph.model import Node
from decisis.policy.rule import Rule
from decisis.store import Database
from decisis.vocabulary import RuleState

_WORKSPACES = 1_000


def guard_of(workspace: str) -> str:
    """Its `version` rises with each change to a rule or its feedback. A new `epoch` makes every process start over."""
    return f"rules:{workspace}"


@dataclass(frozen=True)
class Edition:
    epoch: str = ""
    version: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)
    """The active and the shadow ones, by id."""


class Rulebook:
    def __init__(self) -> None:
        self._editions: OrderedDict[tuple[str | None, str], Edition] = OrderedDict()

    def last_known(self, database: Database, workspace: str) -> Edition:
        """It may be out of date, so whatever uses it has to check its version in the store."""
        return self._editions.get((database.tenant, workspace), Edition())

    async def current(self, database: Database, workspace: str) -> Edition:
        """Raises RuleUnreadable, rather than leave out a rule that might deny."""
        known = self.last_known(database, workspace)
        [row] = await database.write(
            "policy/changed_rules",
            guard=guard_of(workspace),
            workspace=workspace,
            epoch=known.epoch,
            version=known.version,
        )
        if (row["epoch"], row["version"]) == (known.epoch, known.version):
            return known
        rules = dict(known.rules) if row["epoch"] == known.epoch else {}
        for node in map(Node, row["rules"]):
            if node.properties.get("state") in (RuleState.DRAFT, RuleState.DISABLED):
                rules.pop(node.id, None)
            else:
                rules[node.id] = Rule.stored(node)
        self._editions[database.tenant, workspace] = edition = Edition(row["epoch"], row["version"], rules)
        self._editions.move_to_end((database.tenant, workspace))
        if len(self._editions) > _WORKSPACES:
            self._editions.popitem(last=False)
        return edition
