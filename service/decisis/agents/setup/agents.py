"""Where each agent keeps a project's configuration, and what Decisis needs there."""

import re
import sys
from dataclasses import dataclass, field

from decisis.agents.hooks import adapters
from decisis.agents.hooks.events import Moment

# The hook gives up by itself before that. This only bounds a machine on which Python is slow to start.
_TIMEOUT_SECONDS = 10
# The MCP server may be the one to start the local service, so it also needs the settings that say where the data is.
_SETTINGS = [
    *(f"DECISIS_{name}" for name in ("URL", "API_KEY", "WORKSPACE", "AUTHOR", "HOME", "CACHE", "MODEL")),
    *(f"DECISIS_NEO4J_{name}" for name in ("URI", "USER", "PASSWORD", "DATABASE")),
]


@dataclass(frozen=True)
class Agent:
    title: str
    adapter: adapters.Adapter
    mcp_file: str
    hooks_file: str
    next_step: str
    """What the agent asks of its user before it runs anything that a project configures."""
    local_hooks_file: str | None = None
    """The user's own, which is not committed."""
    servers_key: str = "mcpServers"
    server_options: dict[str, object] = field(default_factory=dict)
    hooks_file_defaults: dict[str, object] = field(default_factory=dict)
    timeout: int = _TIMEOUT_SECONDS
    groups_hooks: bool = True
    """Whether an event lists groups of hooks, and not the hooks themselves."""
    compaction_matcher: str | None = None
    guard: str = "; exit 0"
    """Follows the command, so that a teammate who has no `decisis` is not troubled. PowerShell reads this one too."""

    def server(self, program: str) -> dict[str, object]:
        return {"command": program, "args": ["mcp", "--tools", "core"], **self.server_options}

    def hooks(self, command: str) -> dict[str, dict[str, object]]:
        """Returns our entry for each event."""
        matchers = {
            Moment.BEFORE_TOOL: f"^({'|'.join(self.adapter.before)})$",
            Moment.AFTER_TOOL: f"^({'|'.join([*self.adapter.after, adapters.LOG_TOOLS])})$",
            Moment.COMPACTION: self.compaction_matcher,
        }
        hook: dict[str, object] = {"command": command, "timeout": self.timeout}
        entry: dict[str, object] = {"hooks": [{"type": "command", **hook}]} if self.groups_hooks else hook
        return {
            event: {"matcher": matcher, **entry} if (matcher := matchers.get(moment)) else entry
            for event, moment in self.adapter.events.items()
        }


AGENTS = {
    "claude": Agent(
        "Claude Code",
        adapters.Claude(),
        mcp_file=".mcp.json",
        hooks_file=".claude/settings.json",
        next_step="Start Claude Code in the repository's root, and approve the MCP server when it asks. "
        "In a subfolder it loads only the hooks that `decisis setup claude --local` writes.",
        local_hooks_file=".claude/settings.local.json",
    ),
    "codex": Agent(
        "Codex",
        adapters.Codex(),
        mcp_file=".codex/config.toml",
        hooks_file=".codex/hooks.json",
        next_step="Start Codex here, trust the project, and approve the hooks in /hooks.",
        servers_key="mcp_servers",
        # Codex passes a server only the variables that are named.
        server_options={"env_vars": _SETTINGS},
    ),
    "gemini": Agent(
        "Gemini CLI",
        adapters.Gemini(),
        mcp_file=".gemini/settings.json",
        hooks_file=".gemini/settings.json",
        next_step="Start Gemini CLI in the repository's root, and trust the folder when it asks.",
        # Gemini CLI withholds a variable that looks like a secret, unless it is named.
        server_options={"env": {name: f"${name}" for name in _SETTINGS if re.search("KEY|AUTH|PASSWORD", name)}},
        timeout=_TIMEOUT_SECONDS * 1000,
        compaction_matcher="manual",
        # With nothing on stdout, it would show the shell's complaint at every event. Windows PowerShell has no ||.
        guard="; exit 0" if sys.platform == "win32" else " || echo {}",
    ),
    "cursor": Agent(
        "Cursor",
        adapters.Cursor(),
        mcp_file=".cursor/mcp.json",
        hooks_file=".cursor/hooks.json",
        next_step="Open this folder in Cursor, trust it, and enable the MCP server in its settings.",
        hooks_file_defaults={"version": 1},
        groups_hooks=False,
    ),
}
