"""The list command."""

import sys
from typing import Annotated

from typer import Option

from decisis.cli.arguments import moment
from decisis.cli.common import About, AsJson, First, ListWorkspaces, connected, print_json
from decisis.cli.terminal import plain, print_line
from decisis.client import operations
from decisis.client.defaults import workspaces_to_list
from decisis.model.defaults import without_none
from decisis.model.enums import Kind, NodeOrder, Result, Status
from decisis.model.states import result_of, status_of


def list_nodes(
    subject: About = None,
    kind: Annotated[
        list[Kind] | None, Option(case_sensitive=False, metavar="KIND", help="Repeatable. Default: decision.")
    ] = None,
    status: Annotated[list[Status] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    taken: Annotated[bool, Option("--taken", help="Only decisions that the track record counts.")] = False,
    outcome: Annotated[list[Result] | None, Option(case_sensitive=False, help="Repeatable.")] = None,
    exceptions: Annotated[bool | None, Option(help="Only the exceptions, or none of them.")] = None,
    unanswered: Annotated[bool, Option("--unanswered", help="Only decisions with an unanswered warning.")] = False,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    domain: Annotated[list[str] | None, Option(help="Only in this domain. Repeatable.")] = None,
    author: Annotated[str | None, Option(help="Only by this author.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only from this time on.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only before this time.")] = None,
    order: Annotated[NodeOrder, Option(case_sensitive=False, help="Which come first.")] = NodeOrder.NEWEST,
    first: First = 20,
    after: Annotated[str | None, Option(metavar="CURSOR", help="Go on where a list ended.")] = None,
    workspace: ListWorkspaces = None,
    as_json: AsJson = False,
) -> None:
    """List the decisions, or other nodes, that meet some conditions.

    With --subject it looks in all workspaces, unless you name some.
    """

    with connected(as_json) as (connection, settings):
        workspaces = None if subject and not workspace else workspaces_to_list(settings, workspace)
        wanted = without_none(
            subject=subject,
            kinds=kind or [Kind.DECISION],
            statuses=status,
            isTaken=taken or None,
            outcomes=outcome,
            isException=exceptions,
            hasUnansweredWarning=unanswered or None,
            tags=tag,
            domains=domain,
            author=author,
            since=since,
            before=before,
            workspaces=workspaces,
        )
        asked = {"filter": wanted, "order": order, "first": first, "after": after, "brief": not as_json}
        page = connection.execute(operations.NODES, **asked)["page"]
        cursor = page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None
        if as_json:
            return print_json({"nodes": page["nodes"], "more": cursor is not None, "after": cursor})
        for node in page["nodes"]:
            facts = [node["kind"].lower() if kind else "", status_of(node), result_of(node)]
            state = f"({', '.join(filter(None, facts))})"
            day = node["createdAt"][:10]
            print_line((day, "dim"), (node["id"], "cyan"), (node["title"], "bold"), (state, "dim"), hanging="  ")
        if not page["nodes"]:
            where = f" in {plain(', '.join(workspaces))}. -w '*' lists all" if workspaces else ""
            print(f"Nothing meets these conditions{where}.")
        if cursor:
            print(f"There are more. Raise --limit, or add --after {cursor}", file=sys.stderr)
        return None
