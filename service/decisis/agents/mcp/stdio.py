"""Serves one client over stdin and stdout, through the local service or the one at DECISIS_URL."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any  # noqa: TID251

from mcp.server.stdio import stdio_server

from decisis.agents.mcp.listing import Listing
from decisis.agents.mcp.pipes import Pipes
from decisis.agents.mcp.server import Request, client_name, create_server
from decisis.agents.session import Session
from decisis.agents.tools import Reply, Tool
from decisis.client.defaults import author_for
from decisis.model.errors import DecisisError, Unavailable
from decisis.model.settings import read_settings

# Clients commonly give up on a call after a minute.
WAIT_SECONDS = 45


class _Streams:
    """The pipes, as the files that the SDK reads and writes."""

    def __init__(self, pipes: Pipes) -> None:
        self._pipes = pipes
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        pipes.pass_on_to(lambda line: loop.is_closed() or loop.call_soon_threadsafe(self._lines.put_nowait, line))

    async def __aiter__(self) -> AsyncIterator[str]:
        while (line := await self._lines.get()) is not None:
            yield line

    async def write(self, line: str) -> None:
        self._pipes.write(line)

    async def flush(self) -> None:
        """Each line is flushed as it is written."""


class _Peer:
    def __init__(self, proposes: bool) -> None:
        self.settings = read_settings()
        self.session = Session(self.settings, proposes=proposes)
        self.connection = self.session.connection
        self.login = author_for(self.settings)

    async def call(self, request: Request, tool: Tool, arguments: Mapping[str, object] | None) -> Reply:
        """While the service starts it reports progress, and in the end says when to try again."""
        client = None if self.settings.author else client_name(request)
        author = f"{self.login} ({client})" if self.login and client else self.login or client
        calling = asyncio.ensure_future(self.session.call(tool, arguments, author))
        began = time.monotonic()
        try:
            while not (await asyncio.wait([calling], timeout=1))[0]:
                if (step := self.connection.waiting_for) is not None:
                    if (waited := time.monotonic() - began) > WAIT_SECONDS:
                        raise Unavailable(f"Decisis is still starting: {step}. Call again in 30 seconds.")
                    await request.session.report_progress(round(waited), message=str(step))
            return calling.result()
        finally:
            calling.cancel()


async def serve_stdio(listing: Listing, pipes: Pipes, *, proposes: bool = False) -> None:
    peer: _Peer | None = None

    def opened() -> _Peer:
        """Every call reports a bad setting, since clients seldom show why a server exited."""
        nonlocal peer
        peer = peer or _Peer(proposes)
        return peer

    async def run(request: Request, tool: Tool, arguments: Mapping[str, object] | None) -> Reply:
        return await opened().call(request, tool, arguments)

    with contextlib.suppress(DecisisError):
        opened().connection.begin_to_locate()
        opened().connection.outbox.start()
    server = create_server(listing, run)
    streams: Any = _Streams(pipes)  # The SDK asks for files, and uses no more of them than this has.
    async with stdio_server(streams, streams) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
