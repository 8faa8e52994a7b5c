"""The first minute after a restart, beside the last release."""

import asyncio
import json
import statistics
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

import httpx2

from benchmarks.measure import at_most, milliseconds, note, table
from benchmarks.service import Service, released, running
from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.adr.folder import read_adrs
from decisis.importers.sync.records import import_records
from decisis.model.settings import Settings
from decisis.server.training import train

RESTARTS = 2
WARM_UP = 15
SAMPLES = 9
WORKSPACE = "hyades"
FOUR = ("a review", "a log, with its review", "the home page", "the search page")
_REVIEW = "query ($text: String, $in: [String!]) { review(proposal: $text, workspaces: $in) { findings { kind decision { label } } } }"
_LOG = "mutation ($input: DecisionInput!) { decisionLog(input: $input) { review { findings { kind decision { label } } } } }"
_PATCH = "--- a/pom.xml\n+++ b/pom.xml\n@@ -1 +1,2 @@\n <dependencies>\n+<artifactId>kafka-clients</artifactId>\n"

Requests = dict[str, Callable[[], object]]


class _Restarted(Service):
    def _await_first_answer(self) -> None:
        """The first request is what is measured."""


def run(data: Path, scratch: Path) -> None:
    adrs = data / "adr" / WORKSPACE
    note("Building Java's cache, as a service does in the background")
    asyncio.run(train(Settings()))
    pythons = {"Last release": released(), "This code": None}
    for name, python in pythons.items():
        with running(scratch / name, python) as service:
            service.import_path(adrs, "--workspace", WORKSPACE)

    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    first: dict[str, list[float]] = defaultdict(list)
    warm: dict[str, list[float]] = defaultdict(list)
    for _ in range(RESTARTS):
        for name, python in pythons.items():
            note(f"Restarting: {name}")
            began = time.perf_counter()
            service = _Restarted(scratch / name, python=python)
            try:
                with (
                    closing(service.connection),
                    httpx2.Client(base_url=service.url, trust_env=False, timeout=60) as http,
                ):
                    seconds["ready", name].append(time.perf_counter() - began)
                    requests = usual_requests(service.connection, http, adrs)
                    times = {one: milliseconds(requests[one]) for one in FOUR}
                    seconds["answered", name].append(time.perf_counter() - began)
                    if python is None:
                        times |= {one: milliseconds(send) for one, send in requests.items() if one not in FOUR}
                        rounds = [list(map(milliseconds, requests.values())) for _ in range(WARM_UP + SAMPLES)]
                        for one, samples in zip(requests, zip(*rounds[WARM_UP:], strict=True), strict=True):
                            first[one].append(times[one])
                            warm[one] += samples
            finally:
                service.stop()

    rows = []
    for title, moment in (("Ready", "ready"), ("A review, a log, the home page and a search page", "answered")):
        before, now = (statistics.median(seconds[moment, name]) for name in pythons)
        ratio = at_most(now / before, 0.5) if moment == "answered" else f"{now / before:.2f}"
        rows.append([title, f"{before:.1f}", f"{now:.1f}", ratio])
    table("Seconds from the command, after a restart with 17 ADRs", ["Until", *pythons, "Ratio"], rows)
    rows = []
    for one, times_of_one in first.items():
        slowest, usual = max(times_of_one), statistics.median(warm[one])
        rows.append([one, f"{slowest:.0f}", f"{usual:.0f}", at_most(slowest / usual, 10, ".1f")])
    table("The first request of each kind, in ms", ["Request", f"First, slowest of {RESTARTS}", "Warm", "Ratio"], rows)


def usual_requests(connection: Connection, http: httpx2.Client, adrs: Path) -> Requests:
    """In the order in which they are first sent. Each text is new, so that no answer comes from a cache."""
    numbers, logged, where = count(), [], [WORKSPACE]
    reading = read_adrs(adrs)

    def text() -> str:
        return f"We should orchestrate job {next(numbers)} with Temporal, and publish its notifications through Kafka"

    def log() -> None:
        logged.append(uuid.uuid4().hex)
        decision = {"id": logged[-1], "label": text(), "rationale": "It retries for us.", "workspace": WORKSPACE}
        connection.execute(_LOG, input=decision | {"paths": ["jobs/**"]})

    def page(path: str, **parameters: str) -> None:
        http.get(path, params=parameters).raise_for_status()

    def hook(first: int, **subject: object) -> None:
        connection.execute(operations.HOOK_REVIEW, workspaces=where, first=first, **subject)

    def tool(name: str, **arguments: object) -> None:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        accept = {"accept": "application/json, text/event-stream"}
        answer = http.post("/mcp", params={"workspace": WORKSPACE}, json=call, headers=accept).json()
        assert not answer["result"].get("isError"), json.dumps(answer)

    def sync() -> None:
        """One record has changed. Reading the files is the client's work, and is done once, before this is timed."""
        reading.records[0].metadata["reviewed"] = uuid.uuid4().hex
        synced = import_records(connection, reading, WORKSPACE, None, lambda *_: None, dry_run=False, waits=False)
        assert synced.updated + synced.imported

    return {
        "a review": lambda: connection.execute(_REVIEW, text=text(), **{"in": where}),
        "a log, with its review": log,
        "the home page": lambda: page("/"),
        "the search page": lambda: page("/search", q=text()),
        "a decision's page": lambda: page("/node", id=logged[-1]),
        "the list of decisions": lambda: page("/decisions", workspace=WORKSPACE),
        "hook: a conversation starts": lambda: connection.execute(operations.BRIEFING, workspaces=where, limit=5),
        "hook: a prompt": lambda: hook(3, proposal=text()),
        "hook: an edit": lambda: hook(12, paths=["jobs/nightly/run.py"]),
        "hook: an install": lambda: hook(12, packages=["@temporalio/client"]),
        "hook: a commit": lambda: hook(12, change={"patch": _PATCH, "messages": [text()]}),
        "tool: find_precedent": lambda: tool("find_precedent", situation=text()),
        "tool: review": lambda: tool("review", proposal=text(), paths=["jobs/run.py"]),
        "tool: log_decision": lambda: tool("log_decision", action=text(), context=text(), rationale=text()),
        "tool: get_decision_context": lambda: tool("get_decision_context", decisionId=logged[-1]),
        "tool: context": lambda: tool("context", topic=text()),
        "an outcome": lambda: tool("update_decision_outcome", decisionId=logged[-1], outcome="failed"),
        "a sync of one changed record": sync,
    }
