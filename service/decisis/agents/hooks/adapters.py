"""Translates between each agent's hook events and ours."""

import re
import shlex
from enum import Enum, auto
from pathlib import Path
from typing import ClassVar, NamedTuple, TypedDict


class Payload(TypedDict, total=False):
    """The keys of the agents' events that we read."""

    hook_event_name: str
    session_id: str
    conversation_id: str
    agent_id: str | None
    cwd: str | None
    workspace_roots: list[str] | None
    source: str
    trigger: str
    prompt: str | None
    tool_name: str
    tool_input: dict[str, str]


class Moment(Enum):
    START = auto()
    COMPACTION = auto()
    PROMPT = auto()
    TOOL = auto()


class Event(NamedTuple):
    moment: Moment
    conversation: str
    folder: Path
    prompt: str
    files: list[Path]
    has_lost_context: bool
    """Whether the agent has forgotten what it was told, or is about to."""
    takes_context: bool
    """Whether the agent reads context from the reply to this event."""


class Adapter:
    """The format that Claude Code introduced, and that the others follow in part."""

    events: ClassVar[dict[str, Moment]]
    """If two have the same moment, both are answered, and `decisis setup` subscribes to the first."""
    file_tools: ClassVar[tuple[str, ...]]
    takes_no_context: ClassVar[tuple[Moment, ...]] = (Moment.COMPACTION,)

    def read(self, payload: Payload) -> Event | None:
        """Returns None for an event that is another agent's, or of no interest."""
        moment = self.events.get(payload["hook_event_name"])
        if moment is None or (moment is Moment.TOOL and payload["tool_name"] not in self.file_tools):
            return None
        folder = self.folder(payload)
        return Event(
            moment,
            self.conversation(payload),
            folder,
            prompt=self.prompt(payload) if moment is Moment.PROMPT else "",
            files=[folder / name for name in self.files(payload)] if moment is Moment.TOOL else [],
            has_lost_context=moment is Moment.COMPACTION or payload.get("source") in ("compact", "clear"),
            takes_context=moment not in self.takes_no_context,
        )

    def conversation(self, payload: Payload) -> str:
        # A subagent shares its parent's session, but not its context.
        return f"{payload['session_id']} {payload.get('agent_id') or ''}"

    def folder(self, payload: Payload) -> Path:
        return Path(payload.get("cwd") or ".")

    def prompt(self, payload: Payload) -> str:
        return str(payload["prompt"] or "")

    def files(self, payload: Payload) -> list[str]:
        arguments = payload["tool_input"]
        return [arguments[name] for name in ("file_path", "notebook_path", "path") if arguments.get(name)]

    def reply(self, payload: Payload, context: str) -> dict[str, object]:
        return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": context}}


class Claude(Adapter):
    events: ClassVar = {
        "SessionStart": Moment.START,
        "UserPromptSubmit": Moment.PROMPT,
        "PostToolUse": Moment.TOOL,
        "PreToolUse": Moment.TOOL,
    }
    file_tools = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")


class Codex(Adapter):
    events = Claude.events
    file_tools = ("apply_patch", "Bash")

    def files(self, payload: Payload) -> list[str]:
        command = payload["tool_input"]["command"]
        if payload["tool_name"] == "apply_patch":
            names = re.findall(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", command, re.MULTILINE)
            return [name.strip() for name in names]
        # Codex has no tool for reading. It runs commands such as cat and sed.
        lexer = shlex.shlex(command[:10_000], posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            return [word for word in lexer if (self.folder(payload) / word).is_file()]
        except (ValueError, OSError):
            return []  # A script within the command may have an open quote, or a word too long for a file's name.


class Gemini(Adapter):
    events: ClassVar = {
        "SessionStart": Moment.START,
        "PreCompress": Moment.COMPACTION,
        "BeforeAgent": Moment.PROMPT,
        "AfterTool": Moment.TOOL,
    }
    file_tools = ("read_file", "write_file", "replace")

    def read(self, payload: Payload) -> Event | None:
        # Gemini CLI announces an automatic compression before every turn, and only then checks whether one is due.
        return None if payload.get("trigger") == "auto" else super().read(payload)

    def prompt(self, payload: Payload) -> str:
        # Run with --prompt, it puts the briefing in front of the user's words.
        return super().prompt(payload).rpartition("</hook_context>")[2]


class Cursor(Adapter):
    events: ClassVar = {
        "sessionStart": Moment.START,
        "preCompact": Moment.COMPACTION,
        "beforeSubmitPrompt": Moment.PROMPT,
        "postToolUse": Moment.TOOL,
    }
    file_tools = ("Read", "Write", "Delete")
    takes_no_context = (Moment.COMPACTION, Moment.PROMPT)

    def conversation(self, payload: Payload) -> str:
        return str(payload["conversation_id"])

    def folder(self, payload: Payload) -> Path:
        """A window may have several projects open. The one that holds the file counts, or else the first."""
        roots = [Path(root) for root in payload["workspace_roots"] or ["."]]
        files = [Path(name) for name in self.files(payload)] if "tool_input" in payload else []
        return next((root for root in roots for file in files if file.is_relative_to(root)), roots[0])

    def reply(self, payload: Payload, context: str) -> dict[str, object]:
        return {"additional_context": context}


# The event tells which adapter fits. A flag could not, because Cursor also runs the hooks that are set for Claude Code.
ADAPTERS = (Claude(), Codex(), Gemini(), Cursor())
