"""Eight clients and a follower work through two services on one Neo4j, while all three are killed.

Then everything is verified.
"""

import asyncio
import itertools
import json
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import neo4j
from websockets.exceptions import WebSocketException

from benchmarks.events import subscribed
from benchmarks.measure import at_most, note, table
from benchmarks.service import NotStarted, Service
from decisis.client.connection import Connection
from decisis.model.errors import AlreadySuperseded, TooLarge, Unavailable
from decisis.model.settings import Settings
from decisis.store.local_neo4j import LocalNeo4j
from decisis.store.local_neo4j.orphan import find_leftovers

CLIENTS, KILLS = 8, 20
_WRITES_BETWEEN_KILLS = 16
_SECONDS = 600
_LOG = "mutation($input: DecisionInput!) { decisionLog(input: $input) { userErrors { code message field } } }"
_SUPERSEDE = (
    "mutation($old: ID!, $new: ID!) { nodeSupersede(old: $old, new: $new) { userErrors { code message field } } }"
)
_LINK = "mutation($from: ID!, $to: ID!) { edgeAdd(input: {from: $from, to: $to, type: ENABLES}) { userErrors { code message field } } }"
_FIND = "query($text: String!) { precedents(situation: $text) { unindexed matches { decision { id } } } }"
_FOLLOW = """subscription($after: String) {
  events(after: $after, fromStart: true) { cursor type nodeId edge { type from to } }
}"""
_DECISIONS = """MATCH (d:Decision) RETURN d.id, d.status, COLLECT { MATCH (d)-[e:CHOSEN|REJECTED|LEADS_TO]->() RETURN type(e) ORDER BY type(e) },
  COLLECT { MATCH (d)<-[:SUPERSEDES]-(new) RETURN new.id }, d.revision, COLLECT { MATCH (d)-[:ENABLES]->(other) RETURN other.id }"""


class Ledger:
    """What was acknowledged."""

    def __init__(self) -> None:
        self.decisions: list[str] = []
        self.supersessions: list[tuple[str, str]] = []
        self.links: list[tuple[str, str]] = []
        self.searches = self.unfound = self.timeouts = 0


class Follower:
    """Subscribes to the events, and goes on at the other service, from its last cursor, whenever its socket closes."""

    def __init__(self, services: Sequence[Service]) -> None:
        self.services = services
        self.events: list[dict[str, Any]] = []
        self.has_ended = threading.Event()

    @property
    def cursor(self) -> str | None:
        return self.events[-1]["cursor"] if self.events else None

    async def run(self) -> None:
        for service in itertools.takewhile(lambda _: not self.has_ended.is_set(), itertools.cycle(self.services)):
            with suppress(OSError, WebSocketException):
                async with subscribed(service.url, _FOLLOW, after=self.cursor) as socket:
                    while (message := json.loads(await socket.recv()))["type"] == "next":
                        self.events.append(message["payload"]["data"]["events"])
            await asyncio.sleep(0.1)

    def wait_for(self, cursor: str, following: Future[None]) -> None:
        """If it does not get there, `verify` counts what it lacks."""
        deadline = time.monotonic() + 60
        while self.cursor != cursor and time.monotonic() < deadline:
            if following.done():
                following.result()
            time.sleep(0.05)

    def verify(self, ledger: Ledger) -> dict[str, int]:
        seen = Counter((one["type"], one["nodeId"], *(one["edge"] or {}).values()) for one in self.events)
        expected = [
            *(("ADDED", id) for id in ledger.decisions),
            *(("SUPERSEDED", old, "SUPERSEDES", new, old) for old, new in ledger.supersessions),
            *(("LINKED", source, "ENABLES", source, target) for source, target in ledger.links),
        ]
        return {
            "acknowledged writes that the follower did not get exactly once": sum(seen[one] != 1 for one in expected)
        }


def run(data: Path, scratch: Path) -> None:
    victims = random.Random(0).sample(["neo4j"] * 7 + ["service"] * (KILLS - 7), KILLS)
    counts, faults = under_faults(scratch, victims)
    rows = [[name, f"{count:,}"] for name, count in counts.items()] + [
        [name, at_most(count, 0, "d")] for name, count in faults.items()
    ]
    table("Under SIGKILL", ["Measure", "Result"], rows)


def under_faults(
    scratch: Path, victims: Sequence[str], writers: int = CLIENTS
) -> tuple[dict[str, int], dict[str, int]]:
    """What was done, and what went wrong."""
    ledger, finished = Ledger(), threading.Event()
    with (
        _supervised_neo4j(scratch / "neo4j") as database,
        ThreadPoolExecutor(writers + 1) as pool,
        ExitStack() as stack,
    ):
        login = {"neo4j_uri": database.uri, "neo4j_password": database.password}
        services = list(pool.map(lambda name: Service(scratch / name, warm_up="false", **login), ("one", "two")))
        for service in services:
            stack.callback(service.stop)
        follower = Follower(services)
        stack.callback(follower.has_ended.set)
        following = pool.submit(asyncio.run, follower.run())
        clients = [pool.submit(_client, number, services, ledger, finished) for number in range(writers)]

        def wait_for_writes() -> None:
            wanted, deadline = len(ledger.decisions) + _WRITES_BETWEEN_KILLS, time.monotonic() + _SECONDS
            while len(ledger.decisions) < wanted:
                if ended := next((client for client in clients if client.done()), None):
                    ended.result()
                if time.monotonic() > deadline:
                    raise TimeoutError("The writes did not resume.")
                time.sleep(0.01)

        try:
            for number, (victim, service) in enumerate(zip(victims, itertools.cycle(services))):
                wait_for_writes()
                note(f"Kill {number + 1}: {victim}")
                _kill_neo4j(scratch / "neo4j") if victim == "neo4j" else _kill_and_start(service)
            wait_for_writes()
        finally:
            finished.set()
        for client in clients:
            client.result()
        note(f"Requests that ran out of time, and were sent again: {ledger.timeouts}")
        follower.wait_for(services[0].ask("{ events { cursor } }")["cursor"], following)
        faults = _verify(services[0], database, ledger) | follower.verify(ledger)
    done = {
        "kills": len(victims),
        "decisions acknowledged": len(ledger.decisions),
        "supersessions": len(ledger.supersessions),
        "events that the follower received": len(follower.events),
    }
    return done | {"links": len(ledger.links), "searches straight after a write": ledger.searches}, faults


def _client(number: int, services: Sequence[Service], ledger: Ledger, finished: threading.Event) -> None:
    """Our own connection, which is given the other service whenever one does not answer."""
    chance, turns = random.Random(number), itertools.count(number)
    with closing(Connection(lambda: services[next(turns) % 2].url)) as connection:

        def send(query: str, **variables: Any) -> Any:
            deadline = time.monotonic() + _SECONDS
            while True:
                try:
                    return next(iter(connection.execute(query, **variables).values()))
                except (Unavailable, TooLarge) as failure:
                    # A Neo4j that has just started may take more than the 30 s of a request on a busy machine.
                    ledger.timeouts += isinstance(failure, TooLarge)
                    if time.monotonic() > deadline:
                        raise

        for count in itertools.takewhile(lambda _: not finished.is_set(), itertools.count()):
            id, earlier = f"CASE-{number}{count:05}", ledger.decisions[-12:]
            options = {"chosen": "This way", "alternatives": ["That way", "No way"], "outcome": "SUCCESSFUL"}
            send(_LOG, input={"id": id, "label": f"Settle {id}", **options})
            if earlier:
                # The clients pick from the same few, so that they race.
                with suppress(AlreadySuperseded):
                    send(_SUPERSEDE, old=(old := chance.choice(earlier)), new=id)
                    ledger.supersessions.append((old, id))
                send(_LINK, **{"from": (source := chance.choice(earlier)), "to": id})
                ledger.links.append((source, id))
            ledger.decisions.append(id)
            if count % 2:
                found = send(_FIND, text=id)
                ledger.searches += 1
                ledger.unfound += not found["unindexed"] and not _holds(found, id)


def _holds(found: dict[str, Any], id: str) -> bool:
    return id in [match["decision"]["id"] for match in found["matches"]]


def _kill_neo4j(folder: Path) -> None:
    [process] = find_leftovers(folder.resolve())
    process.kill()


def _kill_and_start(service: Service) -> None:
    service.process.kill()
    service.process.communicate()
    for _ in range(20):
        with suppress(NotStarted):
            return service.start()
    raise NotStarted


def _verify(service: Service, database: LocalNeo4j, ledger: Ledger) -> dict[str, int]:
    service.settle()
    with neo4j.GraphDatabase.driver(database.uri, auth=(database.user, database.password)) as driver:
        rows = driver.execute_query(_DECISIONS).records
        [[parts]] = driver.execute_query("MATCH (part:Option|Outcome) RETURN count(part)").records
    times = Counter(row[0] for row in rows)
    supersessions = Counter((row[0], new) for row in rows for new in row[3])
    links = Counter((row[0], other) for row in rows for other in row[5])
    command = [sys.executable, "-m", "decisis", "check", "--json"]
    checked = json.loads(subprocess.run(command, env=service.environment, capture_output=True, check=False).stdout)
    assert "problems" in checked, checked
    return {
        "decisions not there exactly once": sum(times[id] != 1 for id in ledger.decisions),
        "decisions that search does not find": ledger.unfound
        + sum(not _holds(service.ask(_FIND, text=id), id) for id in ledger.decisions),
        "decisions half written": sum(row[2] != ["CHOSEN", "LEADS_TO", "REJECTED", "REJECTED"] for row in rows)
        + abs(parts - 4 * len(rows)),
        "supersessions and links not there exactly once": sum(supersessions[one] != 1 for one in ledger.supersessions)
        + sum(links[one] != 1 for one in ledger.links),
        "partial supersessions": sum(
            (row[1], len(row[3]), row[4]) not in (("ACTIVE", 0, 1), ("SUPERSEDED", 1, 2)) for row in rows
        ),
        "problems that `decisis check` finds": len(checked["problems"]),
    }


@contextmanager
def _supervised_neo4j(folder: Path) -> Iterator[LocalNeo4j]:
    """It is started again whenever it dies, as under a service."""
    database, loop = LocalNeo4j(folder, Settings(), report=lambda step: None), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    asyncio.run_coroutine_threadsafe(database.start(), loop).result()
    supervising = asyncio.run_coroutine_threadsafe(database.keep_running(), loop)
    try:
        yield database
    finally:
        supervising.cancel()
        asyncio.run_coroutine_threadsafe(database.stop(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
