"""The show command."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

from decisis.cli.arguments import moment
from decisis.cli.common import AsJson, connected, print_json
from decisis.cli.tree import print_lineage
from decisis.client import operations, results
from decisis.client.documents import Operation
from decisis.model.errors import NotFound

if TYPE_CHECKING:
    from decisis.client.connection import Connection

T = TypeVar("T")


class Format(StrEnum):
    TREE = auto()
    MERMAID = auto()
    DOT = auto()


def show(
    id: Annotated[str, Argument(help="The id of a decision, or of any other node.")],
    depth: Annotated[int, Option(min=0, max=1000, help="How many edges to follow in each direction.")] = 2,
    first: Annotated[
        int, Option("--first", "--limit", "-n", min=1, max=1000, help="How many nodes at most in each direction.")
    ] = 50,
    as_of: Annotated[
        str | None, Option(metavar="DATE", callback=moment, help="Show what was recorded by this time.")
    ] = None,
    format: Annotated[
        Format, Option(case_sensitive=False, help="mermaid and dot give the explorer's picture, as text.")
    ] = Format.TREE,
    as_json: AsJson = False,
) -> None:
    """Show a decision with its lineage, as a tree or a diagram."""

    with connected(as_json) as (connection, _):
        node = connection.execute(operations.SHOW_NODE, id=id, asOf=as_of)["node"]
        if node is None:
            when = f" as of {as_of}" if as_of else ""
            raise NotFound(f"No node has the id {id}{when}. `decisis find` searches by text.")
        if format is not Format.TREE:
            text = _diagram(connection, node, format, depth, as_of)
            return print_json({"format": format, "text": text}) if as_json else print(text)
        lineage = connection.execute(operations.SHOW_LINEAGE, id=id, asOf=as_of, depth=depth, first=first)
        if as_json:
            return print_json({**node, **lineage})
        return print_lineage(node, lineage["ancestors"], lineage["descendants"])


def _diagram(connection: "Connection", node: results.ShownNode, format: Format, depth: int, as_of: str | None) -> str:
    import asyncio

    from decisis.cli.diagrams import as_dot, as_mermaid
    from decisis.client.lineage import load_diagram

    async def send(query: Operation[T], /, **variables: object) -> T:
        return connection.execute(query, **variables)

    diagram = asyncio.run(load_diagram(send, node, depth, as_of))
    return as_dot(diagram) if format is Format.DOT else as_mermaid(diagram)
