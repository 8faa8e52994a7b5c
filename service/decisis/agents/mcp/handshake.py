"""Answers a client's opening requests without the MCP SDK.

Codex begins its turn without the tools of a server that has not listed them within a second. This lists them after
0.1 s of processor time, and the SDK would after more than 1 s, most of it for its import.

It answers only what it is sure of, and a test holds those answers equal to the SDK's. The rest goes to the SDK.
"""

from importlib.metadata import version

from decisis.agents.mcp.listing import NAME, Listing

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
# This one has no handshake: each request names it.
STATELESS_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_CAPABILITIES = {"prompts": {"listChanged": False}, "tools": {"listChanged": False}}


class Handshake:
    def __init__(self, listing: Listing) -> None:
        self._server = {"name": NAME, "version": version("decisis")}
        self._about: dict[str, object] = {"capabilities": _CAPABILITIES, "instructions": listing.instructions}
        self._lists: dict[str, dict[str, object]] = {
            "tools/list": {"tools": listing.tools},
            "prompts/list": {"prompts": listing.prompts},
        }
        self._has_shaken_hands = False

    def result_for(self, message: object) -> dict[str, object] | None:
        """None if the SDK is to answer."""
        match message:
            case {"jsonrpc": "2.0", "id": int() | str(), "method": str(method), **rest}:
                return self._result(method, rest.get("params") or {})
        return None

    def _result(self, method: str, params: object) -> dict[str, object] | None:
        match method, params:
            case "initialize", {
                "protocolVersion": asked,
                "capabilities": dict(),
                "clientInfo": {"name": str(), "version": str()},
            }:
                if asked in HANDSHAKE_VERSIONS and not self._has_shaken_hands:
                    self._has_shaken_hands = True
                    return {**self._about, "protocolVersion": asked, "serverInfo": self._server}
            case _, dict() if self._has_shaken_hands:
                return {} if method == "ping" else self._lists.get(method)
            case _, {"_meta": dict(meta)} if meta.get(f"{_META}protocolVersion") == STATELESS_VERSION:
                results: dict[str, dict[str, object]] = {
                    "server/discover": {**self._about, "supportedVersions": [STATELESS_VERSION]},
                    **self._lists,
                }
                envelope = {"resultType": "complete", "cacheScope": "private", "ttlMs": 0}
                if method in results:
                    return {**results[method], **envelope, "_meta": {f"{_META}serverInfo": self._server}}
        return None
