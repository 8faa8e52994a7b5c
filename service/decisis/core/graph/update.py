"""Changes a node's fields."""

from collections.abc import Mapping

from decisis.core.graph.change import Change, differences, run_change
from decisis.core.graph.inputs import check_fields_fit
from decisis.core.graph.nodes import Node
from decisis.core.graph.parts import Part, owners_of
from decisis.core.graph.properties import as_properties
from decisis.core.graph.status import change_status
from decisis.model.enums import Kind, Status
from decisis.model.errors import Conflict, Invalid, Reason
from decisis.model.fields import DECISION_DEFAULTS
from decisis.model.generated.inputs import NodeChanges
from decisis.model.limits import Name, check
from decisis.model.text import headline, listed
from decisis.store import Database


async def update_node(
    database: Database,
    id: str,
    changes: NodeChanges,
    *,
    if_revision: int | None = None,
    author: str | None = None,
) -> Node:
    """An update that changes nothing adds no revision."""
    check(Name, id, "id")
    check(Name, author, "author")
    requested = as_properties(changes.model_dump(by_alias=True, exclude_unset=True))

    async def work(change: Change) -> Node:
        if "status" in requested:
            await change.transaction.lock("supersession")
        await change.lock([id])
        change.require_unprotected(id, ["id"])
        node = await change.read(id)
        check_revision(node, if_revision)
        if "status" in requested and node.status is Status.SUPERSEDED:
            raise Invalid(
                f"{id} is superseded by {listed(node.successor_ids)}. To change its status, first undo that: "
                "remove the SUPERSEDES edge with edgeRemove.",
                ["changes", "status"],
                reason=Reason.STATUS_OF_SUPERSEDED,
                id=id,
                successors=node.successor_ids,
            )
        if node.kind is Kind.LEARNING and (
            derived := sorted(requested.keys() & {"confidence", "paths", "tags", "subjects"})
        ):
            raise Invalid(
                f"The {derived[0]} of a learning cannot be set: its notes decide. Add or detach a note instead.",
                ["changes", derived[0]],
            )
        defaults = DECISION_DEFAULTS if node.kind is Kind.DECISION else {}
        wanted = {name: defaults.get(name) if value is None else value for name, value in requested.items()}
        # A learning has `paths` of its own, which no caller gave it.
        kept = node.properties if node.kind is Kind.DECISION else {}
        check_fields_fit(node.kind, {**kept, **wanted}, ["changes"])
        if not (differing := differences(node, wanted)):
            return node
        if node.kind is Kind.LEARNING and differing.keys() & {"label", "content"}:
            differing |= _rewording(node, differing)

        decisions = []
        if "result" in differing:
            if node.result and differing["result"] and node.label == node.result.title():
                differing.setdefault("label", str(differing["result"]).title())
            decisions = [one.decision for one in await owners_of(change.transaction, [id]) if one.part is Part.OUTCOME]
        if "status" in differing:
            revised = await change_status(change, node, differing, author, ["changes", "status"])
        else:
            [revised] = await change.revise({id: differing}, author)
        await change.rederive(decisions, author)
        return revised

    return await run_change(database, work, id)


def _rewording(learning: Node, differing: Mapping[str, object]) -> dict[str, object]:
    """A learning is one text, whichever of the two fields it is given in, and that is no longer a note's."""
    text = str(differing.get("content") or differing.get("label") or learning.label)
    return {"label": differing.get("label") or headline(text), "content": text, "wordedBy": None}


def check_revision(node: Node, if_revision: int | None) -> None:
    if if_revision is not None and if_revision != node.revision:
        raise Conflict(
            f"{node.id} is at revision {node.revision}, not {if_revision}. Read it again, then repeat the change.",
            ["ifRevision"],
        )
