"""The track-record command."""

from typing import Annotated

from typer import Option

from decisis.cli.arguments import moment
from decisis.cli.common import AsJson, First, Workspaces, connected, print_json
from decisis.cli.terminal import print_line
from decisis.client import operations
from decisis.client.track_record import lines_of
from decisis.model.defaults import without_none


def track_record(
    workspace: Workspaces = None,
    subject: Annotated[str | None, Option(help="Only about this subject, such as customer:acme.")] = None,
    policy: Annotated[str | None, Option(help="Only under this policy.")] = None,
    domain: Annotated[list[str] | None, Option(help="Only in this domain. Repeatable.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag. Repeatable.")] = None,
    author: Annotated[str | None, Option(help="Only by this author.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only from this time on.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", callback=moment, help="Only before this time.")] = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """Count how decisions turned out, with each policy's exceptions apart."""
    wanted = without_none(
        subject=subject, policyApplied=policy, domains=domain, tags=tag, author=author, since=since, before=before
    )
    with connected(as_json) as (connection, _):
        record = connection.execute(operations.TRACK_RECORD, workspaces=workspace, filter=wanted)["trackRecord"]
        if as_json:
            return print_json(record)
        for depth, line in lines_of(record, first):
            print_line((line, "" if depth else "bold"), indent="  " * depth)
        return None
