"""When the review of a change speaks, and how long it takes."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks import revivals
from benchmarks.measure import Times, milliseconds, note, table
from benchmarks.service import running

# Model-written and model-labelled. `expect` is the title of the ADR that turned down the new dependency.
CHANGES = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text().splitlines()]


def run(data: Path, scratch: Path) -> None:
    with running(scratch / "home") as service:
        for store in {change["store"] for change in CHANGES}:
            service.import_path(data / "adr" / store, "--workspace", store)
        measure(service.environment, scratch)
        revivals.measure(service.connection, data, scratch)


def measure(environment: dict[str, str], scratch: Path) -> None:
    times, rejected, ordinary = Times(), [], []
    for number, change in enumerate(CHANGES):
        findings = _review(change, scratch / str(number) / change["store"], environment, times)
        if change["expect"]:
            rejected.append(findings := [one for one in findings if one["decision"]["label"] == change["expect"]])
        else:
            ordinary.append(findings)
        if bool(findings) != bool(change["expect"]):
            note(f"{change['files']}: {[one['decision']['label'] for one in findings]}")
    table(
        "When the review of a change speaks",
        ["Changes", "Reviewed", "With a finding", "With a warning"],
        [
            [name, len(group), sum(map(bool, group)), sum(any(one["isWarning"] for one in found) for found in group)]
            for name, group in (("add a dependency that an ADR turned down", rejected), ("ordinary", ordinary))
        ],
    )
    table("Its time", ["Measure", "Result"], times.rows("the whole command"))


def _review(change: dict[str, Any], root: Path, environment: dict[str, str], times: Times) -> list[dict[str, Any]]:
    for name, lines in change["files"].items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{lines}\n")
    for arguments in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)
    (message := root / ".git" / "COMMIT_EDITMSG").write_text(change["message"])
    command = [sys.executable, "-m", "decisis", "review", "--staged", "--message-file", str(message), "--json"]
    command += ["--workspace", change["store"]]
    printed: list[bytes] = []
    times.samples.append(
        milliseconds(lambda: printed.append(subprocess.check_output(command, cwd=root, env=environment)))
    )
    return json.loads(printed[0])["findings"]
