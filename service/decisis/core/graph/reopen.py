"""Takes back the rejection of a proposal or a learning."""

from decisis.core.graph.change import Change, run_change
from decisis.core.graph.nodes import LearningNode, Node
from decisis.core.graph.status import change_status
from decisis.core.graph.update import check_revision
from decisis.model.enums import PROPOSED_KINDS, Status
from decisis.model.errors import Conflict, Invalid
from decisis.model.limits import Name, check
from decisis.store import Database


async def reopen(database: Database, id: str, *, if_revision: int | None, author: str | None) -> Node:
    """A decision or a goal is proposed again, and a learning is active again. A retry writes nothing."""
    check(Name, id, "id")
    check(Name, author, "author")

    async def work(change: Change) -> Node:
        await change.transaction.lock("supersession")
        await change.lock([id])
        change.require(id, ["id"])
        node = await change.read(id)
        properties = _reopened(node)
        if node.status == properties["status"]:
            return node
        check_revision(node, if_revision)
        await change_status(change, node, properties, author, ["id"])
        await change.run_triggers()
        return await change.read(id)

    return await run_change(database, work, id)


def _reopened(node: Node) -> dict[str, object]:
    if isinstance(node, LearningNode):
        if node.status is Status.SUPERSEDED:
            raise Conflict(f"{node.id} is superseded. To bring it back, undo that supersession.", ["id"])
        if not (node.evidence_count or node.is_reworded):
            raise Conflict(f"{node.id} has no note left, so nothing speaks for it. Note it anew.", ["id"])
        # Its rationale is the reason that it was rejected for. The history keeps that.
        return {"status": Status.ACTIVE.value, "rationale": None, "notedAgain": None}
    if node.kind not in PROPOSED_KINDS:
        raise Invalid(f"{node.id} is a node of kind {node.kind}. Name a decision, a goal or a learning.", ["id"])
    if node.status not in (Status.REJECTED, Status.PROPOSED):
        raise Conflict(f"{node.id} is {node.status.lower()}, so there is no rejection to take back.", ["id"])
    return {"status": Status.PROPOSED.value}
