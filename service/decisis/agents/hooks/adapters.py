"""Translates between each agent's hook events and ours."""

import os
import re
from pathlib import Path
from typing import ClassVar, TypedDict

from decisis.agents.hooks.events import Event, Moment, Reply, Sign, Tool

# Each agent puts a prefix of its own before the name of an MCP tool.
LOG_TOOLS = ".*(log_decision|update_decision_outcome|decisis_+(decision|supersede))"


class Task(TypedDict, total=False):
    status: str
    subject: str
    title: str
    content: str
    step: str
    description: str


class Arguments(Task, total=False):
    file_path: str
    notebook_path: str
    path: str
    command: str
    dir_path: str
    cwd: str
    plan: str | list[Task]
    plan_filename: str
    todos: list[Task]


class Payload(TypedDict, total=False):
    """The keys of the agents' events that we read."""

    hook_event_name: str
    session_id: str
    conversation_id: str
    agent_id: str | None
    turn_id: str
    cwd: str | None
    workspace_roots: list[str] | None
    permission_mode: str
    source: str
    trigger: str
    prompt: str | None
    tool_name: str
    tool_input: Arguments
    tool_response: object
    stop_hook_active: bool
    status: str
    loop_count: int


class Adapter:
    """The format that Claude Code introduced, and that the others follow in part."""

    events: ClassVar[dict[str, Moment]]
    before: ClassVar[dict[str, Tool]] = {}
    after: ClassVar[dict[str, Tool]]
    """The tools whose start and whose end `decisis setup` subscribes to. Either event is answered for all of them."""

    def read(self, payload: Payload) -> Event | None:
        """Returns None for an event that is another agent's, or of no interest."""
        if (moment := self.events.get(payload["hook_event_name"])) is None:
            return None
        event = Event(
            moment,
            self.session(payload),
            # A subagent shares its parent's session, but not its context.
            payload.get("agent_id") or "",
            self.folder(payload),
            self.project(),
            prompt=str(payload["prompt"] or "") if moment is Moment.PROMPT else "",
            has_lost_context=moment is Moment.COMPACTION or payload.get("source") in ("compact", "clear"),
            takes_context=moment is not Moment.COMPACTION,
            is_planning=payload.get("permission_mode") == "plan",
            may_go_on=not payload.get("stop_hook_active"),
        )
        if moment in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL):
            name = payload["tool_name"]
            if not (tool := Tool.LOG if re.fullmatch(LOG_TOOLS, name) else (self.before | self.after).get(name)):
                return None
            event = self._with_tool(event._replace(tool=tool), payload["tool_input"])
        return self.completed(event, payload)

    def _with_tool(self, event: Event, arguments: Arguments) -> Event:
        match event.tool:
            case Tool.READ | Tool.EDIT:
                return event._replace(files=[event.folder / name for name in self.files(arguments)])
            case Tool.SHELL:
                folder = event.folder / (arguments.get("dir_path") or arguments.get("cwd") or ".")
                return event._replace(command=arguments["command"], folder=folder)
            case Tool.TASKS:
                listed = arguments.get("todos", arguments.get("plan"))
                tasks: list[Task] = listed if isinstance(listed, list) else [arguments]
                return event._replace(tasks=[text for task in tasks for text in _still_to_do(task)])
            case Tool.LOG:
                return event._replace(sign=Sign.LOGGED)
        return event

    def completed(self, event: Event, payload: Payload) -> Event | None:
        """Adds what is particular to the agent."""
        return event

    def session(self, payload: Payload) -> str:
        return payload["session_id"]

    def folder(self, payload: Payload) -> Path:
        return Path(payload.get("cwd") or ".")

    def project(self) -> Path | None:
        return None

    def files(self, arguments: Arguments) -> list[str]:
        return list(filter(None, [arguments.get("file_path"), arguments.get("notebook_path"), arguments.get("path")]))

    def reply(self, payload: Payload, reply: Reply) -> dict[str, object]:
        context = {"hookEventName": payload["hook_event_name"], "additionalContext": reply.for_agent}
        return _filled(hookSpecificOutput=reply.for_agent and context, systemMessage=reply.for_person)


class Claude(Adapter):
    events: ClassVar = {
        "SessionStart": Moment.START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PostToolUse": Moment.AFTER_TOOL,
        "Stop": Moment.END,
    }
    before: ClassVar = {"Bash": Tool.SHELL, "ExitPlanMode": Tool.PLAN}
    after: ClassVar = {
        "Read": Tool.READ,
        **dict.fromkeys(["Edit", "MultiEdit", "Write", "NotebookEdit"], Tool.EDIT),
        **dict.fromkeys(["TodoWrite", "TaskCreate"], Tool.TASKS),
        "ExitPlanMode": Tool.PLAN,
        "AskUserQuestion": Tool.QUESTION,
    }

    def read(self, payload: Payload) -> Event | None:
        return None if "turn_id" in payload else super().read(payload)

    def project(self) -> Path | None:
        return Path(folder) if (folder := os.environ.get("CLAUDE_PROJECT_DIR")) else None

    def completed(self, event: Event, payload: Payload) -> Event:
        has_run = event.moment is Moment.AFTER_TOOL
        if event.tool is Tool.PLAN:
            # The tool succeeds only if the plan is approved, and the person may have edited it by then.
            plan = _response(payload, "plan") or payload["tool_input"].get("plan") or ""
            return event._replace(plan=str(plan), sign=Sign.APPROVAL if has_run else None)
        if event.tool is Tool.QUESTION and _response(payload, "answers"):
            return event._replace(sign=Sign.ANSWER)
        if event.tool is Tool.EDIT and event.is_planning and has_run and event.files[0].suffix == ".md":
            return _as_draft(event)
        return event


class Codex(Adapter):
    events = Claude.events
    before: ClassVar = {"Bash": Tool.SHELL}
    after: ClassVar = {"apply_patch": Tool.EDIT, "update_plan": Tool.TASKS}

    def files(self, arguments: Arguments) -> list[str]:
        names = re.findall(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", arguments["command"], re.MULTILINE)
        return [name.strip() for name in names]

    def completed(self, event: Event, payload: Payload) -> Event:
        if event.tool is Tool.SHELL:
            from decisis.agents.hooks.commands import named_files

            # Codex has no tool for reading. It runs commands such as cat and sed.
            return event._replace(files=named_files(event.command, event.folder))
        # It gives no hook the plan of its Plan mode. On approval it sends a prompt, with a file if the thread is new.
        if named := re.fullmatch(r"Read the approved plan at (.+approved-plan\.md) and implement it\.", event.prompt):
            return event._replace(prompt="", plan=_text_of(Path(named[1])), sign=Sign.APPROVAL)
        return event._replace(sign=Sign.APPROVAL) if event.prompt == "Implement the plan." else event

    def reply(self, payload: Payload, reply: Reply) -> dict[str, object]:
        if payload["hook_event_name"] == "Stop":
            return _filled(decision=reply.for_agent and "block", reason=reply.for_agent)
        return super().reply(payload, reply)


class Gemini(Adapter):
    events: ClassVar = {
        "SessionStart": Moment.START,
        "PreCompress": Moment.COMPACTION,
        "BeforeAgent": Moment.PROMPT,
        "BeforeTool": Moment.BEFORE_TOOL,
        "AfterTool": Moment.AFTER_TOOL,
        "AfterAgent": Moment.END,
    }
    before: ClassVar = {"exit_plan_mode": Tool.PLAN, "invoke_agent": Tool.SUBAGENT}
    after: ClassVar = {
        "read_file": Tool.READ,
        **dict.fromkeys(["write_file", "replace"], Tool.EDIT),
        "run_shell_command": Tool.SHELL,
        **dict.fromkeys(["write_todos", "tracker_create_task"], Tool.TASKS),
        "ask_user": Tool.QUESTION,
        **before,
    }

    def read(self, payload: Payload) -> Event | None:
        # Gemini CLI announces an automatic compression before every turn, and only then checks whether one is due.
        if payload.get("trigger") == "auto" or (
            payload["hook_event_name"] == "SessionStart" and "timestamp" not in payload
        ):
            return None
        return super().read(payload)

    def completed(self, event: Event, payload: Payload) -> Event:
        event = event._replace(
            # Run with --prompt, it puts the briefing in front of the user's words.
            prompt=event.prompt.rpartition("</hook_context>")[2],
            takes_context=event.moment is not Moment.BEFORE_TOOL and not event.has_lost_context,
        )
        plans, shown = os.environ.get("GEMINI_PLANS_DIR"), str(_response(payload, "returnDisplay"))
        if event.tool is Tool.PLAN:
            plan = _text_of(Path(plans, Path(payload["tool_input"]["plan_filename"]).name)) if plans else ""
            return event._replace(plan=plan, sign=Sign.APPROVAL if shown.startswith("Plan approved") else None)
        if event.tool is Tool.QUESTION and shown.startswith("**User answered"):
            return event._replace(sign=Sign.ANSWER)
        if event.tool is Tool.EDIT and plans and event.files[0].is_relative_to(plans):
            return _as_draft(event)
        return event

    def reply(self, payload: Payload, reply: Reply) -> dict[str, object]:
        if payload["hook_event_name"] == "AfterAgent":
            return _filled(decision=reply.for_agent and "deny", reason=reply.for_agent)
        return super().reply(payload, reply)


class Cursor(Adapter):
    events: ClassVar = {
        "sessionStart": Moment.START,
        "preCompact": Moment.COMPACTION,
        "beforeSubmitPrompt": Moment.PROMPT,
        "postToolUse": Moment.AFTER_TOOL,
        "stop": Moment.END,
    }
    after: ClassVar = {"Read": Tool.READ, "Write": Tool.EDIT, "Delete": Tool.EDIT, "Shell": Tool.SHELL}

    def session(self, payload: Payload) -> str:
        return str(payload["conversation_id"])

    def folder(self, payload: Payload) -> Path:
        """A window may have several projects open. The one that the tool works in counts, or else the first."""
        roots = [Path(root) for root in payload["workspace_roots"] or ["."]]
        arguments = payload.get("tool_input")
        names = [*self.files(arguments), arguments.get("cwd") or ""] if isinstance(arguments, dict) else []
        return next((root for root in roots for name in names if Path(name).is_relative_to(root)), roots[0])

    def completed(self, event: Event, payload: Payload) -> Event:
        return event._replace(
            project=self.folder(payload),
            # It does not wait for the reply to sessionStart, so the briefing goes with the first prompt.
            takes_context=event.moment not in (Moment.START, Moment.COMPACTION),
            may_go_on=payload.get("status") == "completed" and not payload.get("loop_count"),
        )

    def reply(self, payload: Payload, reply: Reply) -> dict[str, object]:
        if payload["hook_event_name"] == "stop":
            return _filled(followup_message=reply.for_agent)
        goes_on = {"continue": True} if reply.for_agent and payload["hook_event_name"] == "beforeSubmitPrompt" else {}
        return _filled(**goes_on, additional_context=reply.for_agent)


def _still_to_do(task: Task) -> list[str]:
    texts = [task.get("subject"), task.get("title"), task.get("content"), task.get("step"), task.get("description")]
    return [] if task.get("status") in ("completed", "cancelled") else list(filter(None, texts))


def _as_draft(event: Event) -> Event:
    """The agent writes its plan to a file before it shows it, and can still change it then.

    It is also the last moment at which Claude Code shows the person a message before it asks for approval.
    """
    return event._replace(tool=None, plan=_text_of(event.files[0]), files=())


def _text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""


def _response(payload: Payload, key: str) -> object:
    response = payload.get("tool_response")
    return response.get(key) if isinstance(response, dict) else None


def _filled(**members: object) -> dict[str, object]:
    return {key: value for key, value in members.items() if value}


# The event tells which adapter fits. A flag could not, because Cursor also runs the hooks that are set for Claude Code.
ADAPTERS = (Gemini(), Claude(), Codex(), Cursor())
