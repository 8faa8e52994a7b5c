"""Opens /mcp while Neo4j starts. The MCP SDK takes a second to import, and the port must not wait for that."""

import asyncio
import importlib

from starlette.types import ASGIApp, Receive, Scope, Send

from decisis.api.services import Readiness


class LateMcpDoor:
    def __init__(self, readiness: Readiness) -> None:
        self._readiness = readiness
        self._is_open = asyncio.Event()
        self._app: ASGIApp

    async def keep_open(self) -> None:
        """Until cancelled."""
        door = await asyncio.to_thread(importlib.import_module, "decisis.server.mcp_door")
        async with door.mcp_door(self._readiness) as self._app:
            self._is_open.set()
            await asyncio.Event().wait()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._is_open.wait()
        await self._app(scope, receive, send)
