"""Records how a decision turned out."""

from collections.abc import Mapping

from decisis.core.graph.change import Change, NewEdge, NewNode, run_change
from decisis.core.graph.inputs import fingerprint
from decisis.core.graph.nodes import Node
from decisis.core.graph.properties import as_properties
from decisis.model.enums import EdgeType, Kind, Result
from decisis.model.errors import Invalid, Reason
from decisis.model.generated.inputs import OutcomeInput
from decisis.model.ids import new_id
from decisis.model.text import headline
from decisis.store import Database


def new_outcome(result: Result | None, notes: str | None, properties: Mapping[str, object]) -> NewNode:
    """An outcome without notes is labelled by its result and not indexed."""
    has_notes = bool(notes and notes.strip())
    label = headline(notes) if notes and has_notes else (result or Result.PENDING).title()
    text = as_properties({"label": label, "content": notes, "result": result})
    return NewNode(Kind.OUTCOME, {**properties, **text}, searchable=has_notes)


async def record_outcome(database: Database, request: OutcomeInput) -> Node:
    """Appends an outcome, and returns the decision. Earlier outcomes stay."""
    id = request.id or new_id()
    properties = as_properties(request.model_dump(by_alias=True, exclude={"decision", "result", "notes"}))
    properties |= {"id": id, "fingerprint": fingerprint(request, {})}

    async def work(change: Change) -> Node:
        await change.lock([request.decision, id])
        decision = change.require(request.decision, ["input", "decision"])
        if decision.kind is not Kind.DECISION:
            raise Invalid(
                f"{request.decision} is a node of kind {decision.kind}, not a decision. "
                "Give it an outcome with graphAdd: an OUTCOME node and a LEADS_TO edge.",
                ["input", "decision"],
                reason=Reason.NOT_A_DECISION,
                id=request.decision,
                kind=decision.kind,
            )
        outcome = new_outcome(request.result, request.notes, {**properties, "workspace": decision.workspace})
        if change.claim(outcome, ["input", "id"]):
            await change.add(
                [outcome], [NewEdge(request.decision, EdgeType.LEADS_TO, id, request.author, request.created_at)]
            )
            await change.rederive([request.decision], request.author)
            await change.run_triggers()
        return await change.read(request.decision)

    return await run_change(database, work, request.decision)
