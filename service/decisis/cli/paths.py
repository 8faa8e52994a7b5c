"""The paths command."""

from typing import Annotated

from typer import Argument, Option

from decisis.cli.common import AsJson, Author, connected, print_json
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.client.defaults import author_for
from decisis.model.errors import Invalid, NotFound


def paths(
    decision: Annotated[str, Argument(help="The decision's id.")],
    add: Annotated[list[str] | None, Option(metavar="GLOB", help="Such as 'src/db/**'. Repeatable.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="GLOB", help="Repeatable.")] = None,
    clear: Annotated[bool, Option("--clear", help="Remove all that it has, before any are added.")] = False,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the files that a decision governs."""

    with connected(as_json) as (connection, settings):
        node = connection.execute(operations.NODE, id=decision)["node"]
        if node is None or node["kind"] != "DECISION":
            raise NotFound(f"No decision has the id {decision}. `decisis find` searches by text.")
        if unknown := [glob for glob in remove or () if glob not in node["paths"]]:
            raise Invalid(
                f"{decision} does not have the path {unknown[0]}. It has {', '.join(node['paths']) or 'none'}."
            )
        if add or remove or clear:
            kept = [] if clear else [glob for glob in node["paths"] if glob not in (remove or ())]
            node = connection.execute(
                operations.NODE_UPDATE,
                id=decision,
                changes={"paths": [*kept, *(add or ())]},
                ifRevision=node["revision"],
                author=author_for(settings, author),
            )["nodeUpdate"]["node"]
        if as_json:
            print_json({name: node[name] for name in ("id", "label", "paths", "revision")})
        else:
            print("\n".join(map(plain, node["paths"] or [f"{decision} has no paths. Give it some with --add GLOB."])))
