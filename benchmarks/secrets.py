"""What looking for secrets adds to a plain write."""

import asyncio
import time
from pathlib import Path

from benchmarks.measure import alternate, at_most, table, timed
from benchmarks.service import running
from decisis.core.secrets.requests import screen
from decisis.core.secrets.shapes import load_rules
from decisis.model.ids import new_id

SAMPLES = 200
_LOG = "mutation($input: DecisionInput!) { decisionLog(input: $input) { decision { id } } }"


def decision() -> dict[str, object]:
    return {
        "id": new_id(),
        "label": "Move the nightly billing job from cron to the queue",
        "context": "The job ran twice on 3 March, after a failover, and 41 customers were charged twice. " * 4,
        "rationale": "The queue delivers each message to one worker, and retries it. See https://example.com/incidents/412.",
        "tags": ["billing", "jobs"],
        "workspace": "shop",
    }


async def screening_time() -> float:
    """In milliseconds, for one write."""
    inputs = [decision() for _ in range(SAMPLES)]
    began = time.perf_counter()
    for input in inputs:
        await screen(input)
    return (time.perf_counter() - began) * 1000 / SAMPLES


def run(data: Path, scratch: Path) -> None:
    """The service has no switch for it, so the same function is timed here, in turns with the writes."""
    load_rules()
    with running(scratch / "home") as service:
        samplers = {"write": timed(lambda: service.ask(_LOG, input=decision()))}
        alternate(samplers, each=SAMPLES, rounds=1, between=service.settle)
        own: list[float] = []

        def between() -> None:
            service.settle()
            own.append(asyncio.run(screening_time()))

        write = alternate(samplers, each=SAMPLES, between=between)["write"].p50
    screening = sum(own) / len(own)
    table(
        "Looking for secrets, in ms",
        ["Work", "Median", "Of which looking", "Ratio to a write without it"],
        [
            [
                "`decisionLog` of 550 characters",
                f"{write:.1f}",
                f"{screening:.2f}",
                at_most(write / (write - screening), 1.1),
            ]
        ],
    )
