"""How long `decisis sync` takes, and what syncing adds to another command."""

import subprocess
from pathlib import Path

from benchmarks.hooks import COMMAND
from benchmarks.measure import alternate, at_most, table, timed
from benchmarks.service import running

RECORDS = 500
SAMPLES = 3


def run(data: Path, scratch: Path) -> None:
    root, folder = scratch / "shop", scratch / "shop" / "docs" / "adr"
    folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / ".decisis.json").write_text('{"workspace": "shop", "records": "docs/adr"}')
    texts = [file.read_text(encoding="utf-8") for file in sorted((data / "adr" / "hyades").glob("0*.md"))]
    for number in range(1, RECORDS + 1):
        (folder / f"{number:04}-record.md").write_text(texts[number % len(texts)], encoding="utf-8")

    with running(scratch / "home") as service:

        def decisis(*arguments: str) -> None:
            subprocess.run([COMMAND, *arguments], cwd=root, env=service.environment, check=True, capture_output=True)

        def after_a_pull() -> None:
            with (folder / "0001-record.md").open("a") as file:
                file.write("\nOne more line.\n")
            decisis("sync")

        decisis("sync")
        idle = "sync, with nothing to do"
        times = alternate({idle: timed(lambda: decisis("sync")), "status": timed(lambda: decisis("status"))}, SAMPLES)
        busy = {
            "sync, with one changed file": after_a_pull,
            "log, with its file": lambda: decisis("log", "Use a queue"),
        }
        times |= alternate({name: timed(work) for name, work in busy.items()}, 1)
    rows = [[name, at_most(one.p50, 1000, ".0f") if name == idle else f"{one.p50:.0f}"] for name, one in times.items()]
    table(f"Commands in a repository with {RECORDS} records, in ms", ["Command", "Median"], rows)
