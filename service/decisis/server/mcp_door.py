"""/mcp: the same tools over streamable HTTP, run against the schema in this process."""

import contextlib
from collections.abc import AsyncIterator, Mapping
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp

from decisis.api.graphql.context import Context
from decisis.api.graphql.execution import execute
from decisis.api.services import Readiness
from decisis.client.answers import data_in
from decisis.graph.model import DEFAULT_WORKSPACE
from decisis.mcp.listing import read_listing
from decisis.mcp.server import Request, client_name, create_server
from decisis.tools import Caller, Reply, Tool


@contextlib.asynccontextmanager
async def mcp_door(readiness: Readiness) -> AsyncIterator[ASGIApp]:
    """It keeps no sessions, so any process can answer any request. The caller is admitted before it."""

    async def run(request: Request, tool: Tool, arguments: Mapping[str, Any] | None) -> Reply:
        async def send(query: str, /, **variables: Any) -> dict[str, Any]:
            assert request.request is not None and readiness.services is not None
            context = Context(readiness.services, request.request.state.admitted, request.request.state.id)
            return data_in(await execute(context, query, variables))

        return await tool.call(Caller(send, DEFAULT_WORKSPACE, client_name(request)), arguments)

    manager = StreamableHTTPSessionManager(create_server(read_listing(), run), json_response=True, stateless=True)
    async with manager.run():
        yield manager.handle_request
