"""Serves the MCP tools over streamable HTTP, and runs their GraphQL in this process."""

import contextlib
from collections.abc import AsyncIterator, Mapping
from typing import TypeVar

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp

from decisis.agents.mcp.listing import read_listing
from decisis.agents.mcp.server import Request, client_name, create_server
from decisis.agents.tools import Caller, Reply, Tool
from decisis.client.documents import Operation
from decisis.core.graph.nodes import DEFAULT_WORKSPACE
from decisis.model.enums import Role
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import result_of
from decisis.server.services import Readiness

T = TypeVar("T")


@contextlib.asynccontextmanager
async def mcp_app(readiness: Readiness) -> AsyncIterator[ASGIApp]:
    """It keeps no sessions, so any process can answer any request. LazyMcpApp has authenticated the caller."""

    async def run(request: Request, tool: Tool, arguments: Mapping[str, object] | None) -> Reply:
        async def send(query: Operation[T], /, **variables: object) -> T:
            assert request.request is not None and readiness.services is not None
            context = Context(readiness.services, request.request.state.principal, request.request.state.id)
            return await result_of(context, query, **variables)

        assert request.request is not None
        proposes = request.request.state.principal.role is Role.PROPOSE
        workspace = request.request.query_params.get("workspace") or DEFAULT_WORKSPACE
        return await tool.call(Caller(send, workspace, client_name(request), proposes=proposes), arguments)

    manager = StreamableHTTPSessionManager(create_server(read_listing(), run), json_response=True, stateless=True)
    async with manager.run():
        yield manager.handle_request
