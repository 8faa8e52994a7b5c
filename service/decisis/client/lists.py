"""The named lists of nodes that the tools and the explorer offer."""

from dataclasses import dataclass, field

from decisis.client import operations, results
from decisis.client.documents import Operation


@dataclass(frozen=True)
class NodeList:
    operation: Operation[results.ActiveGoalsQuery]
    """Any that gives a `page` of nodes."""
    filter: dict[str, object] = field(default_factory=dict)

    def variables(self, workspaces: list[str] | None, subject: str | None = None) -> dict[str, object]:
        """Each operation takes the workspaces in one of these two ways, and ignores the other."""
        return {"workspaces": workspaces, "filter": {**self.filter, "workspaces": workspaces, "subject": subject}}


ACTIVE_GOALS = NodeList(operations.ACTIVE_GOALS)
RECENT_DECISIONS = NodeList(operations.NODES, {"kinds": ["DECISION"]})
DUE_FOR_REVISIT = NodeList(operations.DUE_FOR_REVISIT)
NEEDING_SECOND_LOOK = NodeList(operations.NEEDING_SECOND_LOOK)
AWAITING_OUTCOME = NodeList(operations.NODES, {"outcomes": ["PENDING"], "statuses": ["ACTIVE", "COMPLETED"]})
EXCEPTIONS = NodeList(operations.NODES, {"isException": True})
