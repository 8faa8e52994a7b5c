"""Words a node's status and result, alike for the command line, the tools and the pages."""

from collections.abc import Mapping

REPORTED = "as a proposer reports"


def status_of(node: Mapping[str, object]) -> str:
    return "withdrawn" if node.get("isWithdrawn") else str(node["status"]).lower()


def is_reported(node: Mapping[str, object]) -> bool:
    """Whether the result of a decision or an outcome is only a proposer's word."""
    return bool(node.get("outcomeByProposer") or (node.get("result") and node.get("byProposer")))


def result_of(node: Mapping[str, object]) -> str:
    """Empty if it has none."""
    result = str(node.get("outcome") or node.get("result") or "").lower()
    return f"{result}, {REPORTED}" if is_reported(node) else result
