"""The mcp command."""

from typing import Annotated

from typer import Option

from decisis.cli.common import clear_errors

# How long a silent client is waited for before the SDK is loaded anyway.
_HANDSHAKE_SECONDS = 0.5


def mcp(
    tools: Annotated[
        str | None, Option(metavar="GROUPS", help="Only these, such as core or decisions,graph. Default: all.")
    ] = None,
    propose: Annotated[
        bool, Option("--propose", help="Log decisions as proposals, and change nothing that stands. It is no barrier.")
    ] = False,
) -> None:
    """Serve the tools to an agent over MCP on stdin and stdout."""
    from decisis.agents.mcp.handshake import Handshake
    from decisis.agents.mcp.listing import read_listing
    from decisis.agents.mcp.pipes import Pipes

    with clear_errors():
        listing = read_listing(None if tools is None else tools.split(","))
    pipes = Pipes(Handshake(listing))
    # Importing the SDK holds the GIL, so answer the handshake first.
    pipes.is_done.wait(_HANDSHAKE_SECONDS)

    import asyncio

    from decisis.agents.mcp.stdio import serve_stdio

    asyncio.run(serve_stdio(listing, pipes, proposes=propose))
