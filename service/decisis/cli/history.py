"""The history command."""

import sys
from typing import Annotated

from typer import Argument, Option

from decisis.cli.common import AsJson, connected, print_json
from decisis.cli.terminal import print_line
from decisis.client import operations
from decisis.client.revisions import revision_heading, revision_lines
from decisis.model.errors import NotFound


def history(
    id: Annotated[str, Argument(help="The id of a decision, or of any other node.")],
    first: Annotated[int, Option("--first", "--limit", "-n", min=1, max=1000, help="How many at most.")] = 20,
    before: Annotated[
        int | None, Option(min=2, max=2**31 - 1, metavar="N", help="Only revisions before this one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show who changed a decision or its parts, newest first."""

    with connected(as_json) as (connection, _):
        node = connection.execute(operations.HISTORY, id=id, first=first, before=before)["node"]
        if node is None:
            raise NotFound(f"No node has the id {id}. `decisis find` searches by text.")
        if as_json:
            return print_json(node)
        for revision in node["history"]:
            print_line((revision_heading(revision), "bold"))
            for line in revision_lines(revision):
                print_line((line, ""), indent="  ", hanging="    ")
        if node["history"] and (oldest := node["history"][-1]["revision"]) > 1:
            print(f"For earlier ones, add --before {oldest}.", file=sys.stderr)
        return None
