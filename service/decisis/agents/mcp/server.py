"""The MCP server, whichever transport carries it."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from importlib.metadata import version

import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from starlette.requests import Request as HttpRequest

from decisis.agents.mcp.listing import NAME, Listed, Listing
from decisis.agents.mcp.results import answered, failed
from decisis.agents.tools import PROMPTS, TOOLS, Reply, Tool, explain
from decisis.model.errors import DecisisError, Invalid

logger = logging.getLogger(__name__)

Request = ServerRequestContext[object, HttpRequest]
# Calls a tool for a request. Each transport has its own way to the service, and its own defaults.
Run = Callable[[Request, Tool, Mapping[str, object] | None], Awaitable[Reply]]


def create_server(listing: Listing, run: Run) -> Server[object]:
    async def call(request: Request, offered: list[Listed], name: str, arguments: Mapping[str, object] | None) -> Reply:
        names = [one["name"] for one in offered]
        if name not in names:
            raise MCPError(types.INVALID_PARAMS, f"There is no {name[:100]!r} here. Use one of: {', '.join(names)}.")
        try:
            return await run(request, (TOOLS | PROMPTS)[name], arguments)
        except DecisisError:
            raise
        except Exception as error:
            logger.exception("The tool %s failed", name)
            raise DecisisError(f"Something went wrong in {name}. The log of Decisis has the cause.") from error

    async def call_tool(request: Request, asked: types.CallToolRequestParams) -> types.CallToolResult:
        client = client_name(request) or _user_agent(request)
        try:
            return answered(await call(request, listing.tools, asked.name, asked.arguments), client)
        except DecisisError as error:
            return failed(error.code, explain(error, TOOLS[asked.name]), client)

    async def get_prompt(request: Request, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        try:
            reply = await call(request, listing.prompts, asked.name, asked.arguments)
        except DecisisError as error:
            raise MCPError(
                types.INVALID_PARAMS if isinstance(error, Invalid) else types.INTERNAL_ERROR, str(error)
            ) from None
        return types.GetPromptResult(
            messages=[types.PromptMessage(role="user", content=types.TextContent(text=reply.text))]
        )

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": listing.tools})

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult.model_validate({"prompts": listing.prompts})

    schemas = {tool["name"]: tool["inputSchema"] for tool in listing.tools}
    return Server(
        NAME,
        version=version("decisis"),
        instructions=listing.instructions,
        get_tool_input_schema=schemas.get,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def client_name(request: Request) -> str | None:
    """Sanitized for use in an author's name."""
    greeting = request.session.client_params
    name = "".join(filter(str.isprintable, greeting.client_info.name)) if greeting else ""
    return name.strip()[:60] or None


def _user_agent(request: Request) -> str:
    """Before the version of 2026-07-28, a client names itself only in the handshake, which HTTP does not remember."""
    return request.request.headers.get("user-agent", "") if request.request is not None else ""
