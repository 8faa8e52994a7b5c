"""Changes a node's status, and with it whether the node's supersessions are made or pending."""

from collections.abc import Mapping

from decisis.core.graph.change import Change
from decisis.core.graph.nodes import Node
from decisis.core.graph.supersede import Terms, supersede
from decisis.model.enums import NOT_ACCEPTED, PROPOSED_KINDS, STANDING, EdgeType, Status
from decisis.model.errors import AlreadySuperseded, FieldPath
from decisis.model.text import listed

# The properties that record decisionAccept or decisionReject.
RESOLUTION = (
    "resolution",
    "resolvedBy",
    "resolvedAt",
    "resolvedRevision",
    "resolvedDigest",
    "resolutionKeyId",
    "resolutionKeyName",
    "approvalReason",
    "rejectionReason",
)


async def change_status(
    change: Change, node: Node, properties: Mapping[str, object], author: str | None, field: FieldPath
) -> Node:
    """Revises a locked node with `properties`, which hold its new status.

    A node that comes to stand supersedes what it was waiting to. One that goes back to being proposed, or is rejected,
    gives back what it superseded.
    """
    status = Status(str(properties["status"]))
    takes_effect = status in STANDING and node.status not in STANDING
    rows = []
    if takes_effect or status in NOT_ACCEPTED:
        type = EdgeType.WOULD_SUPERSEDE if takes_effect else EdgeType.SUPERSEDES
        rows = await change.transaction.read("graph/supersessions_by", id=node.id, type=type.value)
    if rows:
        await change.lock(row["old"] for row in rows)
    withdrawal = _withdrawal(change, node, status)
    [revised] = await change.revise({node.id: {**_overruled(node, status), **withdrawal, **properties}}, author)
    for row in rows:
        if takes_effect:
            await _carry_out(change, row["old"], node.id, Terms.of(row["metadata"]), author, field)
        else:
            await change.unlink(node.id, EdgeType.SUPERSEDES, row["old"], author)
            await change.rederive([row["old"]], author)
            await supersede(change, row["old"], node.id, reason=row["reason"], split=row["isSplit"], author=author)
    return revised


def _withdrawal(change: Change, node: Node, status: Status) -> dict[str, bool | None]:
    """False is stored too, since a restore takes a rejection without this mark for a release's, and infers it."""
    if not node.by_proposer or node.kind not in PROPOSED_KINDS:
        return {}
    return {"isWithdrawn": bool(change.proposer) if status is Status.REJECTED else None}


def _overruled(node: Node, status: Status) -> dict[str, None]:
    """Clears an approval or a rejection that the new status goes against. The history keeps it."""
    if Status.REJECTED in (node.resolution, node.status) and status is not Status.REJECTED:
        return dict.fromkeys(RESOLUTION)
    if node.resolution is Status.ACTIVE and status in NOT_ACCEPTED:
        return dict.fromkeys((*RESOLUTION, "approvedBy"))
    return {}


async def _carry_out(change: Change, old: str, new: str, terms: Terms, author: str | None, field: FieldPath) -> None:
    try:
        await supersede(change, old, new, reason=terms.reason, split=terms.split, author=author, field=field)
    except AlreadySuperseded as refusal:
        successors = refusal.details["successors"]
        assert isinstance(successors, list)
        raise AlreadySuperseded(
            f"{new} would supersede {old}, which {listed(successors)} has superseded meanwhile. Reject {new}, or "
            f"first supersede {old} by it again with split, or withdraw that replacement.",
            field,
            id=old,
            successors=successors,
        ) from None
