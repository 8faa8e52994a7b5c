"""The tools that write nodes and edges."""

from typing import Literal

from pydantic import Field

from decisis.agents.tools.formatting import IS_PROPOSAL, brief, entry, inline, labelled, lines, whole_id
from decisis.agents.tools.parameters import (
    Author,
    Choice,
    Date,
    Fraction,
    Outcome,
    Parameters,
    Texts,
    UnusedWorkspace,
    WriteWorkspace,
)
from decisis.agents.tools.tool import Caller, Reply, writes
from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.errors import Invalid
from decisis.model.ids import new_id

Status = Choice[Literal["proposed", "active", "completed", "rejected", "deprecated"]]
EdgeType = Choice[Literal["leads_to", "chosen", "rejected", "requires", "blocks", "enables", "informed", "contradicts"]]


class AddNode(Parameters):
    kind: Choice[Literal["goal", "decision", "option", "action", "outcome", "observation", "revisit"]]
    label: str = Field(max_length=500)
    parent_id: str | None = Field(None, description="Link from this node to the new one")
    edge_type: EdgeType = "leads_to"
    rationale: str | None = None
    confidence: Fraction | None = None
    status: Status | None = None
    result: Outcome | None = Field(None, description="For an outcome")
    subjects: Texts | None = None
    user_id: Author = None
    workspace: WriteWorkspace = None


@writes(idempotent=False)
async def add_node(caller: Caller, given: AddNode) -> Reply:
    """Add a goal, option, action, outcome, observation or revisit to the graph, with its link from a parent, in one
    step. Start a task with a goal. For a decision that others should find as precedent, log_decision records more."""
    id, author = new_id(), given.user_id or caller.author
    node = without_none(
        id=id,
        kind=given.kind.upper(),
        label=given.label,
        rationale=given.rationale,
        confidence=given.confidence,
        status=given.status and given.status.upper(),
        result=given.result and given.result.upper(),
        subjects=given.subjects,
        author=author,
        workspace=caller.workspace_to_write(given.workspace),
    )
    edge = {"from": given.parent_id, "to": id, "type": given.edge_type.upper(), "author": author}
    done = await caller.ask(operations.GRAPH_ADD, nodes=[node], edges=[edge] if given.parent_id else [])
    [added] = done["graphAdd"]["nodes"]

    facts = brief(added, workspace=node["workspace"])
    facts |= {"parentId": given.parent_id, "edgeType": given.edge_type} if given.parent_id else {}
    linked = given.parent_id and f"{given.parent_id} {given.edge_type} {id}"
    text = lines(f"Added {given.kind}: {inline(facts['label'])}", f"ID: {id}", labelled("Links:", linked))
    return Reply(lines(text, IS_PROPOSAL if added["status"] == "PROPOSED" else None), facts)


class UpdateNode(Parameters):
    id: str
    label: str | None = Field(None, max_length=500)
    status: Status | None = None
    context: str | None = Field(None, description="For a decision")
    rationale: str | None = None
    confidence: Fraction | None = None
    revisit_after: Date | None = Field(None, description="ISO date; for a decision")
    paths: Texts | None = Field(None, description="Replaces the globs of the files a decision governs")
    subjects: Texts | None = None
    user_id: Author = None
    workspace: UnusedWorkspace = None


@writes(idempotent=True, destructive=True)
async def update_node(caller: Caller, given: UpdateNode) -> Reply:
    """Correct a node or move its status, as when a goal is completed. The earlier values stay in its history. If the
    decision itself has changed, use supersede; for how it turned out, update_decision_outcome."""
    changes = without_none(
        label=given.label,
        status=given.status and given.status.upper(),
        context=given.context,
        rationale=given.rationale,
        confidence=given.confidence,
        revisitAfter=given.revisit_after,
        paths=given.paths,
        subjects=given.subjects,
    )
    if not changes:
        raise Invalid("Give at least one field to change, such as label, status or rationale.")
    done = await caller.ask(operations.NODE_UPDATE, id=given.id, changes=changes, author=given.user_id or caller.author)
    node = done["nodeUpdate"]["node"]
    return Reply(f"Updated {entry(node, 'revision ' + str(node['revision']))}", brief(node, revision=node["revision"]))


class Link(Parameters):
    from_id: str
    to_id: str
    edge_type: EdgeType
    user_id: Author = None
    workspace: UnusedWorkspace = None


@writes(idempotent=True)
async def link(caller: Caller, given: Link) -> Reply:
    """Link two nodes that exist. An edge runs from cause to effect: a goal leads_to a decision, evidence informed a
    decision; but requires runs from the dependent. To replace a node, use supersede."""
    edge = {"from": given.from_id, "to": given.to_id, "type": given.edge_type.upper()}
    await caller.ask(operations.EDGE_ADD, input={**edge, "author": given.user_id or caller.author})
    facts = {"fromId": given.from_id, "toId": given.to_id, "edgeType": given.edge_type}
    return Reply(f"Linked: [{whole_id(given.from_id)}] {given.edge_type} [{whole_id(given.to_id)}]", facts)


class Supersede(Parameters):
    old_id: str
    new_id: str
    rationale: str | None = Field(None, description="Why it is replaced")
    split: bool = Field(False, description="It is replaced by several, and may have another successor")
    user_id: Author = None
    workspace: UnusedWorkspace = None


@writes(idempotent=True, destructive=True)
async def supersede(caller: Caller, given: Supersede) -> Reply:
    """Mark a node as replaced by another that exists. The old one stays readable, and searches point from it to what
    is current. If the new decision is not logged yet, pass supersedesDecisionId to log_decision instead."""
    asked = {"old": given.old_id, "new": given.new_id, "rationale": given.rationale, "split": given.split}
    answer = await caller.ask(operations.NODE_SUPERSEDE, **asked, author=given.user_id or caller.author)
    done = answer["nodeSupersede"]
    facts = {"old": brief(done["old"]), "new": brief(done["new"])}
    if done["isPending"]:
        text = f"Not superseded yet: {entry(done['old'])}\nPending, until a person accepts: {entry(done['new'])}"
        return Reply(text, {**facts, "isPending": True})
    return Reply(f"Superseded: {entry(done['old'])}\nBy: {entry(done['new'])}", facts)
