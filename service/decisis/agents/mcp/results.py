"""Shapes a tool's result so that the model gets its text once, whichever client carries it.

The specification leaves it to a client whether the model sees `content`, `structuredContent` or both.
"""

from collections.abc import Mapping

import mcp_types as types

from decisis.agents.tools import Reply

# These hand `structuredContent` to the model: the first three in place of the text, and ChatGPT beside it.
_TEXT_ONLY_CLIENTS = ("claude-code", "codex-mcp-client", "visual studio code", "openai-mcp")


def answered(reply: Reply, client: str) -> types.CallToolResult:
    """A client that we do not know may show only the facts, so the text is among them too."""
    facts = reply.facts if reply.text in reply.facts.values() else {"text": reply.text, **reply.facts}
    return _result(reply.text, facts, client, is_error=False)


def failed(code: str, message: str, client: str) -> types.CallToolResult:
    return _result(message, {"error": {"code": code, "message": message}}, client, is_error=True)


def _result(text: str, facts: Mapping[str, object], client: str, *, is_error: bool) -> types.CallToolResult:
    structured = None if client.lower().startswith(_TEXT_ONLY_CLIENTS) else dict(facts)
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=structured, is_error=is_error
    )
