import argparse
import os
import platform
import tempfile
import traceback
from pathlib import Path

import psutil

from benchmarks import (
    agents,
    changes,
    events,
    fairness,
    faults,
    graph,
    hooks,
    indexing,
    learnings,
    limits,
    notes,
    paths,
    policy,
    quality,
    review,
    scale,
    search,
    secrets,
    start,
    sync,
)
from benchmarks.measure import note

PARTS = {
    "start": start.run,
    "indexing": indexing.run,
    "search": search.run,
    "scale": scale.run,
    "quality": quality.run,
    "review": review.run,
    "graph": graph.run,
    "agents": agents.run,
    "hooks": hooks.run,
    "paths": paths.run,
    "changes": changes.run,
    "sync": sync.run,
    "learnings": learnings.run,
    "notes": notes.run,
    "policy": policy.run,
    "events": events.run,
    "secrets": secrets.run,
    "faults": faults.run,
    "limits": limits.run,
    "fairness": fairness.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Print the tables of docs/performance.md."
    )
    parser.add_argument("data", type=Path, help="the folder that holds precedents/, notes/, adr/ and review/")
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part; repeatable")
    parser.add_argument(
        "--keep", type=Path, help="keep the stores of search and scale in this folder, and use them again"
    )
    arguments = parser.parse_args()
    for name in (
        "precedents/peps.jsonl",
        "precedents/eips.jsonl",
        "notes/cases.json",
        "notes/pairs.jsonl",
        "review/questions.jsonl",
        "review/proposals.jsonl",
    ):
        if not (arguments.data / name).is_file():
            parser.error(f"{arguments.data / name} is missing. docs/performance.md describes the data.")

    memory = psutil.virtual_memory().total / 2**30
    print(
        f"{os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n"
    )
    failed = []
    for name in arguments.only or PARTS:
        note(f"Part {name}")
        with tempfile.TemporaryDirectory(prefix="decisis-benchmark-") as scratch:
            folder = arguments.keep if arguments.keep and name in ("search", "scale") else Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                PARTS[name](arguments.data, folder.resolve())
            except (Exception, SystemExit):
                # The other parts take too long to be lost with this one.
                traceback.print_exc()
                failed.append(name)
    if failed:
        raise SystemExit(f"These parts failed: {', '.join(failed)}.")


main()
