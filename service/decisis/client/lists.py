"""The named lists of nodes that the tools and the explorer offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from decisis.client import operations, results
from decisis.client.documents import Operation
from decisis.model.enums import NOT_ACCEPTED


@dataclass(frozen=True)
class NodeList:
    operation: Operation[results.ActiveGoalsQuery]
    """Any that gives a `page` of nodes."""
    filter: dict[str, object] = field(default_factory=dict)

    def variables(self, workspaces: list[str] | None, subject: str | None = None) -> dict[str, object]:
        """Each operation takes the workspaces in one of these two ways, and ignores the other."""
        return {"workspaces": workspaces, "filter": {**self.filter, "workspaces": workspaces, "subject": subject}}


def passes(node: results.Filtered | results.NodePageNodes, wanted: Mapping[str, object]) -> bool:
    """Whether a node meets the conditions of a NodeFilter, for the queues, whose queries take none."""

    def lower(name: str) -> set[str]:
        value = wanted.get(name) or []
        return {str(one).lower() for one in (value if isinstance(value, list) else [value])}

    any_of = {"statuses": node["status"], "outcomes": node.get("outcome"), "domains": node.get("domain")}
    return (
        all(not lower(name) or str(value or "").lower() in lower(name) for name, value in any_of.items())
        and not (wanted.get("isTaken") and node["status"] in NOT_ACCEPTED)
        and lower("subject") <= set(map(str.lower, node["subjects"]))
        and lower("tags") <= set(map(str.lower, node["tags"]))
        and wanted.get("author") in (None, node["author"])
        and str(wanted.get("since", "")) <= node["createdAt"] < str(wanted.get("before", "~"))
    )


ACTIVE_GOALS = NodeList(operations.ACTIVE_GOALS)
RECENT_DECISIONS = NodeList(operations.NODES, {"kinds": ["DECISION"]})
DUE_FOR_REVISIT = NodeList(operations.DUE_FOR_REVISIT)
NEEDING_SECOND_LOOK = NodeList(operations.NEEDING_SECOND_LOOK)
AWAITING_OUTCOME = NodeList(operations.NODES, {"outcomes": ["PENDING"], "statuses": ["ACTIVE", "COMPLETED"]})
EXCEPTIONS = NodeList(operations.NODES, {"isException": True})
