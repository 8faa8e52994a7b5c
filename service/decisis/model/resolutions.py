"""Puts an approval or a rejection into words, alike for people and for agents."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decisis.client import results


def resolution_text(decision: "results.Standing | results.NodeUpdateMutationNodeUpdateNode") -> str | None:
    """None if nobody has accepted or rejected it."""
    if not (record := decision.get("approval") or decision.get("rejection")):
        return None
    verb = "Accepted" if decision["approval"] else "Rejected"
    who = f" by {record['author']}" if record["author"] else ""
    key = f" with the key {record['keyName']}" if record["keyName"] and record["keyId"] != "owner" else ""
    outdated = " Outdated: its text has changed since." if record["isOutdated"] else ""
    reason = f" Reason: {record['reason']}" if record["reason"] else ""
    return f"{verb}{who}{key} on {record['at'][:10]}, at revision {record['revision']}.{outdated}{reason}"
