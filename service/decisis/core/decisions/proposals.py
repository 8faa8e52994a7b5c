"""Accepts and rejects proposed decisions, and keeps the record of who did."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from decisis.core.graph.change import Change, run_change
from decisis.core.graph.lookup import EdgeQuery, edges_of
from decisis.core.graph.nodes import Edge, Node
from decisis.core.graph.status import change_status
from decisis.core.graph.update import check_revision
from decisis.model.enums import STANDING, Direction, EdgeType, Kind, Status
from decisis.model.errors import Conflict, Invalid
from decisis.model.fields import DECISION_DEFAULTS, SUBSTANCE
from decisis.model.limits import Name, Text, check
from decisis.model.states import status_of
from decisis.store import Database, Runner

# The digest is stored, so these keep their places in it. Any other field of substance is added only if it has a value.
_PLACES = ("label", "content", "rationale", "context", "query", "action", "exceptionType", "policyApplied", "paths")
_OPTIONS = EdgeQuery(Direction.OUTGOING, (EdgeType.CHOSEN, EdgeType.REJECTED))


@dataclass(frozen=True)
class Resolution:
    """An approval or a rejection."""

    decision: Node
    author: str | None
    key_id: str | None
    key_name: str | None
    at: datetime
    reason: str | None
    revision: int
    digest: str | None


def resolution_of(node: Node, status: Status) -> Resolution | None:
    """Returns the approval for ACTIVE, and the rejection for REJECTED."""
    if node.resolution is not status or node.resolved_at is None or node.resolved_revision is None:
        return None
    return Resolution(
        decision=node,
        author=node.resolved_by,
        key_id=node.resolution_key_id,
        key_name=node.resolution_key_name,
        at=node.resolved_at,
        reason=node.approval_reason if status is Status.ACTIVE else node.rejection_reason,
        revision=node.resolved_revision,
        digest=node.resolved_digest,
    )


async def digests_of(runner: Runner, decisions: Sequence[Node]) -> list[str]:
    """Hashes each decision's text and options. A revision will not do, since a new tag or outcome makes one too."""
    pages = await edges_of(runner, decisions, _OPTIONS)
    return [_digest(decision, page.items) for decision, page in zip(decisions, pages, strict=True)]


def _digest(decision: Node, options: Sequence[Edge]) -> str:
    weighed = sorted(
        (edge.type, edge.target.label, edge.target.content or "", edge.target.rationale or "") for edge in options
    )
    said = {
        name: value
        for name in sorted(SUBSTANCE)
        if (value := decision.properties.get(name)) not in (None, DECISION_DEFAULTS.get(name))
    }
    placed = [said.pop(name, None) for name in _PLACES]
    text = json.dumps([placed, weighed, *said.items()], default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


async def resolve(
    database: Database, id: str, status: Status, *, reason: str | None, if_revision: int | None, author: str | None
) -> Node:
    """Accepts a decision if `status` is ACTIVE, and rejects it if that is REJECTED. A retry writes nothing.

    A decision that has that status already gets the record that it lacks, or a new one for an outdated one.
    """
    check(Name, id, "id")
    check(Text, reason, "reason")
    check(Name, author, "author")
    reason = reason if reason and reason.strip() else None
    key = database.key or {}

    async def work(change: Change) -> Node:
        await change.transaction.lock("supersession")
        await change.lock([id])
        if (kind := change.require(id, ["id"]).kind) is not Kind.DECISION:
            raise Invalid(f"{id} is a node of kind {kind}, not a decision. Change its status instead.", ["id"])
        node = await change.read(id)
        [digest] = await digests_of(change.transaction, [node])
        earlier = resolution_of(node, status)
        if earlier and earlier.digest == digest:
            is_same = (earlier.author, earlier.key_id, earlier.reason) == (author, key.get("id"), reason)
            if is_same and if_revision in (None, earlier.revision, node.revision):
                return node
            raise Conflict(f"{id} was already {_described(earlier)}, and its text has not changed since.", ["id"])
        check_revision(node, if_revision)
        _check_status(node, status)

        properties: dict[str, object] = {
            "status": (node.status if node.status in STANDING else status).value,
            "resolution": status.value,
            "resolvedBy": author,
            "resolvedAt": change.now,
            "resolvedRevision": node.revision,
            "resolvedDigest": digest,
            "resolutionKeyId": key.get("id"),
            "resolutionKeyName": key.get("name"),
        }
        if status is Status.ACTIVE:
            properties |= {"approvalReason": reason, "approvedBy": author or key.get("name")}
        else:
            properties["rejectionReason"] = reason
        return await change_status(change, node, properties, author, ["id"])

    return await run_change(database, work, id)


def _check_status(node: Node, wanted: Status) -> None:
    """Of two people who resolve one proposal in opposite ways, the second is told of the first."""
    if node.status is Status.PROPOSED or node.status in (STANDING if wanted is Status.ACTIVE else (wanted,)):
        return
    earlier = resolution_of(node, node.status)
    state = f"was {_described(earlier)}" if earlier else f"is {status_of(node.properties)}"
    way_out = (
        "Name the decision that replaced it."
        if node.status is Status.SUPERSEDED
        else "To decide on it again, first set its status to proposed."
    )
    raise Conflict(f"{node.id} {state}, so it is no open proposal. {way_out}", ["id"])


def _described(resolution: Resolution) -> str:
    verb = "accepted" if resolution.decision.resolution is Status.ACTIVE else "rejected"
    who = resolution.author or resolution.key_name
    return f"{verb}{f' by {who}' if who else ''} on {resolution.at.date()}"
