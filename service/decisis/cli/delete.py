"""The delete command."""

import sys
from typing import Annotated

from typer import Argument, Exit, Option, confirm

from decisis.cli.common import AsJson, Author, connected, print_json
from decisis.cli.terminal import print_line
from decisis.client import operations
from decisis.client.defaults import author_for
from decisis.model.errors import Invalid, NotFound
from decisis.model.text import count


def delete(
    id: Annotated[str, Argument(help="The whole id of a decision, a note or any other node.")],
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Erase a node for good, with its history and what belongs only to it. It shows what will go, and asks."""

    with connected(as_json) as (connection, settings):
        if not (nodes := connection.execute(operations.DELETION_PREVIEW, id=id)["deletionPreview"]):
            raise NotFound(f"No node has the id {id}, or it was deleted already. `decisis find` shows ids.", ["id"])
        for node in () if as_json else nodes:
            print_line((node["id"], "cyan"), (node["kind"].lower(), "dim"), (node["label"], ""), hanging="  ")
        what = count(len(nodes), "node")
        if not yes and (as_json or not sys.stdin.isatty()):
            raise Invalid(f"Nothing was deleted. Add --yes to erase {what} without being asked.", ["yes"])
        if not yes and not confirm(f"Erase {what}, with all edges and history? This cannot be undone."):
            print("Nothing was deleted.")
            raise Exit(1)
        connection.execute(operations.NODE_DELETE, id=id, author=author_for(settings, author))
    print_json({"deleted": nodes}) if as_json else print(f"Deleted {what}.")
