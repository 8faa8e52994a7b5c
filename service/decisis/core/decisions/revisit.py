"""The decisions that are due to be looked at again, and the record of that look."""

from datetime import datetime

from decisis.core.graph.change import Change, NewEdge, NewNode, run_change
from decisis.core.graph.inputs import fingerprint
from decisis.core.graph.listing import named_workspaces
from decisis.core.graph.nodes import Node
from decisis.core.graph.pagination import Count, Page, decode_cursor
from decisis.model.enums import EdgeType, Kind, Status
from decisis.model.errors import Invalid
from decisis.model.generated.inputs import NodeInput
from decisis.model.ids import new_id
from decisis.model.limits import FilledText, Name, PageSize, check
from decisis.model.text import label_and_content
from decisis.store import Database, Runner


async def due_for_revisit(
    runner: Runner,
    workspaces: list[str] | None = None,
    by: datetime | None = None,
    first: int = 50,
    after: str | None = None,
    most: int = 0,
) -> tuple[Page[Node], Count]:
    """Returns a page, most overdue first, and the count from this page on, up to `most`."""
    check(PageSize, first, "first")
    [row] = await runner.read(
        "decisions/due_for_revisit",
        workspaces=named_workspaces(workspaces),
        by=by,
        after=decode_cursor(after, datetime, str),
        limit=first + 1,
        most=max(first, most) + 1,
    )
    due = [Node(properties) for properties in row["nodes"]]
    return Page.of(due, first, lambda node: [node.revisit_after, node.id]), Count.up_to(most, row["total"])


async def count_due(runner: Runner, workspaces: list[str] | None, by: datetime | None, most: int) -> Count:
    _, total = await due_for_revisit(runner, workspaces, by, first=1, most=most)
    return total


async def record_revisit(
    database: Database, decision: str, notes: str, id: str | None, author: str | None, subjects: list[str] | None = None
) -> Node:
    """Adds a Revisit that follows the decision, and returns the decision."""
    check(Name, decision, "decision")
    check(Name, id, "id")
    check(Name, author, "author")
    text = label_and_content(check(FilledText, notes, "notes"))
    request = NodeInput.parse({"kind": Kind.REVISIT, "metadata": {"decision": decision}, "subjects": subjects, **text})
    origin = {"id": id or new_id(), "author": author, "fingerprint": fingerprint(request, {})}
    properties = {**text, **origin, "subjects": request.subjects}

    async def work(change: Change) -> Node:
        await change.lock([decision, str(properties["id"])])
        if (locked := change.require(decision, ["decision"])).kind is not Kind.DECISION:
            raise Invalid(f"{decision} is a node of kind {locked.kind}. Name a decision.", ["decision"])
        revisit = NewNode(Kind.REVISIT, {**properties, "workspace": locked.workspace, "status": Status.COMPLETED.value})
        if change.claim(revisit, ["id"]):
            await change.add([revisit], [NewEdge(decision, EdgeType.LEADS_TO, revisit.id, author)])
        return await change.read(decision)

    return await run_change(database, work)
