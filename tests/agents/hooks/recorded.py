"""The agents' events, as Claude Code 2.1.358, Codex 0.177.3 and Gemini CLI 0.72.0 sent them while a script played the model.

Paths, sessions' ids and models' names were made neutral, long answers were cut, and Gemini's `compact` is its `turn`
with the other trigger. Cursor needs an account, so its events follow its documentation.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.cli.running import TIMEOUT_SECONDS

AGENTS = ["claude", "codex", "gemini", "cursor"]


def events(agent, project="/project"):
    text = (Path(__file__).parent / "events" / f"{agent}.json").read_text(encoding="utf-8")
    return json.loads(text.replace("/project", str(project)))


def event(agent, name, project, **changes):
    return events(agent, project)[name] | changes


def context_in(reply, sent):
    """What the agent reads. Also checks that the reply has its agent's format, and nothing that could block the agent."""
    reply, name = (
        {key: value for key, value in (reply or {}).items() if key != "systemMessage"},
        sent["hook_event_name"],
    )
    if not reply:
        return ""
    if name == "stop":
        expected = {"followup_message": (context := reply["followup_message"])}
    elif "cursor_version" in sent:
        goes_on = {"continue": True} if name == "beforeSubmitPrompt" else {}
        expected = {**goes_on, "additional_context": (context := reply["additional_context"])}
    elif name == "AfterAgent" or (name == "Stop" and "turn_id" in sent):
        expected = {"decision": "block" if name == "Stop" else "deny", "reason": (context := reply["reason"])}
    else:
        context = reply["hookSpecificOutput"]["additionalContext"]
        expected = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
    assert reply == expected
    return context


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def run_hook(stdin, *, command=(sys.executable, "-m", "decisis", "hook"), env=None):
    stdin = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    done = subprocess.run(
        command, input=stdin, env=os.environ | (env or {}), capture_output=True, timeout=TIMEOUT_SECONDS
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if done.stdout else None, done.stderr.decode()
