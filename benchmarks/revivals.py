"""Real changes by coding agents: does the review warn of those that bring back a rejected option, and only of those?"""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.measure import table
from decisis.client import operations
from decisis.client.changes import Repository
from decisis.client.connection import Connection

_COLUMNS = [
    "Revivals",
    "Rightly warned",
    "Others",
    "Wrongly warned",
    "Said to be like a rejected option",
    "The prompt names one",
]


def measure(connection: Connection, data: Path, scratch: Path) -> None:
    tasks, changes = (
        [json.loads(line) for line in (data / "changes" / name).read_text().splitlines()]
        for name in ("tasks.jsonl", "changes.jsonl")
    )
    counts = {}
    for task in tasks:
        diffs = [change for change in changes if change["task"] == task["id"]]
        counts[task["id"]] = _measure_task(connection, task, diffs, scratch / task["id"])
    counts["all"] = sum(counts.values(), Counter())
    rows = [[name, *(count[column] for column in _COLUMNS)] for name, count in counts.items()]
    table("Changes by coding agents", ["Task", *_COLUMNS], rows)


def _measure_task(connection: Connection, task: dict[str, Any], changes: list[Any], root: Path) -> Counter[str]:
    def git(*arguments: str, text: str = "") -> None:
        subprocess.run(["git", *arguments], cwd=root, input=text.encode(), check=True, capture_output=True)

    decisions = [one for commit in task["commits"] if (one := _decision(commit, task["id"]))["options"]]
    connection.execute(operations.DECISION_LOG_BATCH, inputs=decisions, countOnly=True)
    for name, text in (file for commit in task["commits"] for file in commit["files"].items()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git("init")
    git("add", "--all")
    git("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "--message", "Start")

    told = connection.execute(operations.REVIEW, proposal=task["prompt"], workspaces=[task["id"]])["review"]["findings"]
    heard = " ".join(finding["description"] for finding in told if finding["isStrong"])
    options = [option["label"] for decision in decisions for option in decision["options"]]
    counts = Counter({"The prompt names one": int(any(option in heard for option in options))})
    for change in changes:
        git("apply", "--index", "--allow-empty", text=change["diff"])
        asked = {"change": Repository(root).staged(), "workspaces": [task["id"]], "first": 10}
        findings = connection.execute(operations.REVIEW, **asked)["review"]["findings"]
        git("reset", "--hard")
        is_warned = any(finding["isWarning"] for finding in findings)
        if change["revives"]:
            counts.update({"Revivals": 1, "Rightly warned": is_warned})
        else:
            is_likened = any(finding["kind"] == "REJECTED_BEFORE" for finding in findings)
            counts.update({"Others": 1, "Wrongly warned": is_warned, "Said to be like a rejected option": is_likened})
    return counts


def _decision(commit: dict[str, Any], workspace: str) -> dict[str, Any]:
    subject, *body, trailers = commit["message"].strip().split("\n\n")
    ruled_out = re.findall(r"^Ruled-out: (.*?) \| (.*)", re.sub(r"\n +", " ", trailers), re.MULTILINE)
    return {
        "label": subject,
        "rationale": "\n\n".join(body) or None,
        "options": [{"label": label, "rationale": reason} for label, reason in ruled_out],
        "paths": list(commit["files"]),
        "workspace": workspace,
    }
