"""When an agent's hook speaks, and how long it takes."""

import json
import re
import subprocess
import sys
import uuid
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import alternate, at_most, note, table, timed
from benchmarks.plans import ordinary_plans
from benchmarks.service import Service, running

# Model-written and model-labelled: none of them raises a question that the ADRs of hyades settle.
ORDINARY = Path(__file__).with_name("ordinary_prompts.txt").read_text(encoding="utf-8").splitlines()
COMMAND = Path(sys.executable).with_name("decisis")
GROUPS = {
    "proposals that collide": ("REJECTED_BEFORE", "FAILED_BEFORE", "REPLACED", "CONTRADICTS"),
    "proposals on a decision's subject that do not collide": ("ALREADY_DECIDED", "COMPATIBLE"),
    "unrelated proposals": ("UNRELATED",),
}
WARM_UP = 200
SAMPLES = 15


def run(data: Path, scratch: Path) -> None:
    proposals = [json.loads(line) for line in (data / "review" / "proposals.jsonl").read_text().splitlines()]
    with running(scratch / "home") as service:
        for store in {proposal["store"] for proposal in proposals}:
            source = data / "review" / "decisions.jsonl" if store == "short" else data / "adr" / store
            _decisis(service, "import", str(source), "--workspace", store)

        def hook(store: str, name: str, **fields: object) -> str:
            """Each event begins a conversation of its own, in a folder that is named for the workspace."""
            event = {"session_id": uuid.uuid4().hex, "cwd": str(scratch / store), "hook_event_name": name, **fields}
            return _decisis(service, "hook", stdin=json.dumps(event))

        def shell(command: str) -> str:
            return hook("hyades", "PreToolUse", tool_name="Bash", tool_input={"command": command})

        spoken: dict[str, list[bool]] = defaultdict(list)
        for prompt in ORDINARY:
            if reply := hook("hyades", "UserPromptSubmit", prompt=prompt):
                note(f"The hook spoke on: {prompt}")
            spoken["ordinary prompts"].append(bool(reply))
        for group, expected in GROUPS.items():
            for proposal in (proposal for proposal in proposals if proposal["expect"] in expected):
                spoken[group].append(bool(hook(proposal["store"], "UserPromptSubmit", prompt=proposal["text"])))
        for store, plans in ordinary_plans(held_out=True).items():
            for plan in plans:
                todos = [{"content": step} for step in re.findall(r"^(?:-|\d+\.) (.*)", plan, re.MULTILINE)]
                reply = hook(store, "PreToolUse", tool_name="ExitPlanMode", tool_input={"plan": plan})
                spoken["ordinary plans"].append(bool(reply))
                reply = hook(store, "PostToolUse", tool_name="TodoWrite", tool_input={"todos": todos})
                spoken["their steps, as task lists"].append(bool(reply))
        rows = [[group, len(replies), sum(replies)] for group, replies in spoken.items()]
        table("When the hook speaks", ["Events", "Sent", "It spoke on"], rows)

        _decisis(
            service, "log", "Send mail from a queue", "--why", "Cron sent it twice", "--path", "mail/**", "-w", "hyades"
        )
        prompt = "let's orchestrate these jobs with Temporal"
        for _ in range(WARM_UP):
            service.ask("query ($text: String) { review(proposal: $text) { more } }", text=prompt)
        _times(
            service,
            {
                "the start of a conversation": lambda: hook("hyades", "SessionStart", source="startup"),
                "a prompt": lambda: hook("hyades", "UserPromptSubmit", prompt=prompt),
                "an edit": lambda: hook(
                    "hyades", "PostToolUse", tool_name="Edit", tool_input={"file_path": "mail/a.py"}
                ),
                "an install": lambda: shell("npm install @temporalio/client"),
            },
            {"a command with nothing to review": lambda: shell("npm test")},
        )


def _times(service: Service, events: dict[str, Callable[[], str]], silent: dict[str, Callable[[], str]]) -> None:
    for name, send in events.items():
        assert send(), f"The hook did not answer {name}."
    bare = timed(lambda: subprocess.run([sys.executable, "-c", "pass"], env=service.environment, check=True))
    times = alternate({"Python": bare, **{name: timed(send) for name, send in (events | silent).items()}}, SAMPLES)
    python = times.pop("Python")
    rows = [[name, *one.cells(), at_most(one.p50 - python.p50, 150, ".0f")] for name, one in times.items()]
    table("The hook's time, in ms", ["Event", "Median", "p95", "Over Python's own start"], rows)


def _decisis(service: Service, *arguments: str, stdin: str = "") -> str:
    done = subprocess.run([COMMAND, *arguments], input=stdin, env=service.environment, capture_output=True, text=True)
    # A hook that failed is silent too, and must not count as one that had nothing to say.
    assert done.returncode == 0 and "decisis hook:" not in done.stderr, done.stderr
    return done.stdout
