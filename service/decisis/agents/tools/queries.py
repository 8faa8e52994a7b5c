"""The query_decisions and briefing tools."""

from functools import partial
from typing import Literal

from pydantic import Field

from decisis.agents.tools.formatting import Facts, brief, concerns, entry, inline, lines, second_look
from decisis.agents.tools.parameters import About, Choice, ListWorkspace, Parameters, Reader
from decisis.agents.tools.tool import Caller, Reply, reads, workspaces_to_search
from decisis.client import lists, operations, results
from decisis.model.defaults import without_none
from decisis.model.errors import Invalid
from decisis.model.text import count

MOST_NODES = 100

_LISTS = {
    "active_goals": ("Active goals", lists.ACTIVE_GOALS),
    "recent_decisions": ("Recent decisions", lists.RECENT_DECISIONS),
    "due_for_revisit": ("Due for revisit", lists.DUE_FOR_REVISIT),
    "needs_second_look": ("Needs a second look", lists.NEEDING_SECOND_LOOK),
    "awaiting_outcome": ("Awaiting an outcome", lists.AWAITING_OUTCOME),
}


class QueryDecisions(Parameters):
    query_type: Choice[
        Literal[
            "active_goals",
            "recent_decisions",
            "due_for_revisit",
            "needs_second_look",
            "awaiting_outcome",
            "ancestors",
            "descendants",
            "path_between",
        ]
    ]
    node_id: str | None = Field(None, description="For ancestors (why it is there) and descendants (what came of it)")
    from_id: str | None = Field(None, description="For path_between")
    to_id: str | None = Field(None, description="For path_between")
    subject: About = None
    limit: int = Field(20, ge=1, le=MOST_NODES)
    user_id: Reader = None
    workspace: ListWorkspace = None


@reads
async def query_decisions(caller: Caller, given: QueryDecisions) -> Reply:
    """List nodes by their state or their place in the graph: open goals, the latest decisions, those to revisit or
    still without an outcome, a node's lineage, or the path between two. To search by meaning, use recall."""
    title, listed = _LISTS.get(given.query_type, ("", None))
    if given.subject and not (listed and listed.filter):
        raise Invalid("subject goes only with recent_decisions and awaiting_outcome.")
    if listed:
        workspaces = (workspaces_to_search if given.subject else caller.workspaces_to_list)(given.workspace)
        variables = listed.variables(workspaces, given.subject)
        page = (await caller.ask(listed.operation, **variables, first=given.limit, brief=True))["page"]
        nodes = [brief(node, **without_none(concerns=concerns(node))) for node in page["nodes"]]
        items = [lines(f"- {entry(node)}", second_look("  Needs a second look:", node)) for node in page["nodes"]]
        return _listed(title, items, nodes, page["pageInfo"], given.limit)
    if given.query_type == "path_between":
        return await _path(caller, given)

    if given.node_id is None:
        raise Invalid(f"{given.query_type} needs node_id.")
    operation = operations.ANCESTORS if given.query_type == "ancestors" else operations.DESCENDANTS
    lineage = (await caller.ask(operation, id=given.node_id, first=given.limit, brief=True))["page"]
    nodes = [brief(relative["node"], depth=relative["depth"]) for relative in lineage["relatives"]]
    items = ["- " + entry(relative["node"], f"depth {relative['depth']}") for relative in lineage["relatives"]]
    return _listed(
        f"{given.query_type.title()} of {inline(given.node_id)}", items, nodes, lineage["pageInfo"], given.limit
    )


def _listed(title: str, items: list[str], nodes: list[Facts], page: results.PageInfo, limit: int) -> Reply:
    more = page["hasNextPage"]
    way_on = "raise limit" if limit < MOST_NODES else "search with recall"
    text = lines(f"{title}:" if nodes else f"{title}: none.", *items, f"There are more: {way_on}." if more else None)
    return Reply(text, {"nodes": nodes, "hasMore": more})


async def _path(caller: Caller, given: QueryDecisions) -> Reply:
    """Prefers a directed path to an undirected one."""
    if given.from_id is None or given.to_id is None:
        raise Invalid("path_between needs from_id and to_id.")
    ask = partial(caller.ask, operations.SHORTEST_PATHS, source=given.from_id, target=given.to_id, brief=True)
    paths = (directed := (await ask(directed=True))["shortestPaths"]) or (await ask(directed=False))["shortestPaths"]
    ends = f"from {inline(given.from_id)} to {inline(given.to_id)}"
    if not paths:
        return Reply(f"There is no path {ends}.", {"nodes": [], "edges": [], "hasMore": False})

    [path] = paths
    nodes, more = path["nodes"][:MOST_NODES], len(path["nodes"][MOST_NODES:])
    edges = [
        {"fromId": edge["from"]["id"], "toId": edge["to"]["id"], "edgeType": edge["type"].lower()}
        for edge in path["edges"][: len(nodes) - 1]
    ]
    steps = [
        (f"--{edge['edgeType']}--> " if edge["toId"] == node["id"] else f"<--{edge['edgeType']}-- ") + entry(node)
        for edge, node in zip(edges, nodes[1:], strict=True)
    ]
    heading = f"Path {ends}:" if directed else f"No path {ends} follows the edges as they point. This one does not:"
    text = lines(heading, entry(nodes[0]), *steps, f"and {count(more, 'more step')}" if more else None)
    return Reply(
        text, {"nodes": list(map(brief, nodes)), "edges": edges, "directed": bool(directed), "hasMore": bool(more)}
    )


class Briefing(Parameters):
    decision_limit: int = Field(5, ge=0, le=50, description="How many recent decisions")
    workspace: ListWorkspace = None


@reads
async def briefing(caller: Caller, given: Briefing) -> Reply:
    """Where the project stands: its goals, recent decisions, precedents, failures and what needs a second look. Call it
    once at the start of a task. For longer lists, use query_decisions."""
    workspaces = caller.workspaces_to_list(given.workspace)
    text = (await caller.ask(operations.BRIEFING, workspaces=workspaces, limit=given.decision_limit))["briefing"]
    return Reply(text or "There are no active goals or decisions here yet.", {"briefing": text})
