"""The first minute after a restart, beside the last release."""

import asyncio
import json
import statistics
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import httpx2

from benchmarks.measure import at_most, milliseconds, note, table
from benchmarks.service import NotStarted, Service, released, running
from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.adr.folder import read_adrs
from decisis.importers.common.records import Reading
from decisis.importers.sync.records import import_records
from decisis.model.home import Home
from decisis.model.settings import Settings
from decisis.server.training import train

WARM_UP = 10
SAMPLES = 5
RESTARTS = 3
WORKSPACE = "hyades"
FOUR = ("a review", "a log, with its review", "the home page", "the search page")
_REVIEW = "query ($text: String, $in: [String!]) { review(proposal: $text, workspaces: $in) { findings { kind decision { label } } } }"
_LOG = "mutation ($input: DecisionInput!) { decisionLog(input: $input) { review { findings { kind decision { label } } } } }"
_PATCH = "--- a/pom.xml\n+++ b/pom.xml\n@@ -1 +1,2 @@\n <dependencies>\n+<artifactId>kafka-clients</artifactId>\n"

Requests = dict[str, Callable[[], object]]


class _Starting(Service):
    def start(self) -> None:
        """Returns when a command that waited for the service would send its request."""
        command = [*self.command, "serve", "--port", "0"]
        self.process = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        while not ((address := Home(self.home).address()) and _takes_requests(address.url)):
            if self.process.poll() is not None:
                raise NotStarted(f"The service on {self.home} ended.")
            time.sleep(0.1)
        self.url = address.url
        self.connection = self.connect()

    def await_ready(self) -> None:
        assert self.process.stdout is not None
        self.process.stdout.readline()


def _takes_requests(url: str) -> bool:
    with httpx2.Client(trust_env=False, verify=False, timeout=60) as http:
        return http.get(f"{url}/readyz").json()["status"] in ("ready", "warming")


@contextmanager
def _restarted(home: Path, python: Path | None, adrs: Reading) -> Iterator[tuple[_Starting, Requests]]:
    service = _Starting(home, python=python)
    try:
        with closing(service.connection), httpx2.Client(base_url=service.url, trust_env=False, timeout=60) as http:
            yield service, usual_requests(service.connection, http, adrs)
            service.settle()
    finally:
        service.stop()


def run(data: Path, scratch: Path) -> None:
    folder = data / "adr" / WORKSPACE
    adrs = read_adrs(folder)
    note("Building Java's cache, as a service does in the background")
    asyncio.run(train(Settings()))
    homes = {scratch / "released": released(), scratch / "home": None}
    for home, python in homes.items():
        with running(home, python) as service:
            service.import_path(folder, "--workspace", WORKSPACE)

    rounds_of_both = [[_seconds_to_answer(*one, adrs) for one in homes.items()] for _ in range(RESTARTS)]
    note(f"Seconds of each restart: {rounds_of_both}")
    before, now = map(statistics.median, zip(*rounds_of_both, strict=True))
    row = [
        "A review, a log, the home page and a search page",
        f"{before:.1f}",
        f"{now:.1f}",
        at_most(now / before, 0.5),
    ]
    table("Seconds from the command, after a restart with 17 ADRs", ["Until", "Last release", "Now", "Ratio"], [row])

    began = time.perf_counter()
    with _restarted(scratch / "home", None, adrs) as (starting, requests):
        starting.await_ready()
        ready = time.perf_counter() - began
        first, *rounds = [list(map(milliseconds, requests.values())) for _ in range(1 + WARM_UP + SAMPLES)]
    warm = map(statistics.median, zip(*rounds[WARM_UP:], strict=True))
    rows = [
        [name, f"{one:.0f}", f"{usual:.0f}", at_most(one / usual, 10, ".1f")]
        for name, one, usual in zip(requests, first, warm, strict=True)
    ]
    table(
        f"The first requests once it is ready, after {ready:.1f} s, in ms", ["Request", "First", "Warm", "Ratio"], rows
    )


def _seconds_to_answer(home: Path, python: Path | None, adrs: Reading) -> float:
    began = time.perf_counter()
    with _restarted(home, python, adrs) as (_, requests):
        for name in FOUR:
            requests[name]()
        return round(time.perf_counter() - began, 1)


def usual_requests(connection: Connection, http: httpx2.Client, reading: Reading) -> Requests:
    """In the order in which they are first sent. Each text is new, so that no answer comes from a cache."""
    numbers, logged, where = count(), [], [WORKSPACE]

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
        """One record has changed. Reading the files is the client's work, and is not timed."""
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
        "the inbox": lambda: page("/inbox"),
        "the track record": lambda: page("/track-record"),
        "the events": lambda: page("/events"),
        "the learnings": lambda: page("/learnings"),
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
        "tool: select_tool": lambda: tool("select_tool", context={}, candidates=["make", "bazel"]),
        "an outcome": lambda: tool("update_decision_outcome", decisionId=logged[-1], outcome="failed"),
        "the status": lambda: connection.execute(operations.STATUS),
        "a sync of one changed record": sync,
    }
