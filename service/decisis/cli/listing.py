"""The list command."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from decisis.cli.arguments import moment
from decisis.cli.common import About, AsJson, First, ListWorkspaces, connected, print_json
from decisis.cli.terminal import plain, print_line
from decisis.client import lists, operations, results
from decisis.client.defaults import workspaces_to_list
from decisis.model.defaults import without_none
from decisis.model.enums import Kind, NodeOrder, Result, Status
from decisis.model.errors import Invalid
from decisis.model.states import result_of, status_of

if TYPE_CHECKING:
    from decisis.client.connection import Connection

_LARGEST_PAGE = 1_000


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
    due: Annotated[bool, Option("--due", help="The decisions that are due for a revisit.")] = False,
    second_look: Annotated[bool, Option("--second-look", help="The decisions that need a second look.")] = False,
    policy: Annotated[str | None, Option(help="Only under this policy.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    domain: Annotated[list[str] | None, Option(help="Only in this domain. Repeatable.")] = None,
    author: Annotated[str | None, Option(help="Only by this author.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only from this time on.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only before this time.")] = None,
    order: Annotated[NodeOrder | None, Option(case_sensitive=False, help="Default: newest.")] = None,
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
            policyApplied=policy,
            tags=tag,
            domains=domain,
            author=author,
            since=since,
            before=before,
            workspaces=workspaces,
        )
        if due or second_look:
            if (due and second_look) or kind or exceptions is not None or unanswered or policy or after or order:
                raise Invalid(
                    "A queue goes with none of --kind, --exceptions, --unanswered, --policy, --order and --after, "
                    "nor with the other queue."
                )
            queue = lists.DUE_FOR_REVISIT if due else lists.NEEDING_SECOND_LOOK
            nodes = list(islice(_in_queue(connection, queue, wanted, first + 1), first + 1))
            nodes, has_more, cursor = nodes[:first], len(nodes) > first, None
        else:
            asked = {"filter": wanted, "order": order or NodeOrder.NEWEST, "first": first, "after": after}
            page = connection.execute(operations.NODES, **asked, brief=not as_json)["page"]
            nodes, has_more = list(page["nodes"]), page["pageInfo"]["hasNextPage"]
            cursor = page["pageInfo"]["endCursor"] if has_more else None
        if as_json:
            return print_json({"nodes": nodes, "more": has_more, "after": cursor})
        for node in nodes:
            facts = [node["kind"].lower() if kind else "", status_of(node), result_of(node)]
            state = f"({', '.join(filter(None, facts))})"
            day = node["createdAt"][:10]
            print_line((day, "dim"), (node["id"], "cyan"), (node["title"], "bold"), (state, "dim"), hanging="  ")
        if not nodes:
            where = f" in {plain(', '.join(workspaces))}. -w '*' lists all" if workspaces else ""
            print(f"Nothing meets these conditions{where}.")
        if has_more:
            print(f"There are more. Raise --limit{f', or add --after {cursor}' if cursor else '.'}", file=sys.stderr)
        return None


def _in_queue(
    connection: "Connection", queue: lists.NodeList, wanted: dict[str, object], size: int
) -> Iterator[results.NodePageNodes]:
    after = None
    while True:
        asked = {"workspaces": wanted.get("workspaces"), "first": min(size, _LARGEST_PAGE), "after": after}
        page = connection.execute(queue.operation, **asked)["page"]
        yield from (node for node in page["nodes"] if lists.passes(node, wanted))
        if not page["pageInfo"]["hasNextPage"]:
            return
        after, size = page["pageInfo"]["endCursor"], _LARGEST_PAGE
