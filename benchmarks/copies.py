"""Makes a large store cheaply, from copies of the nodes, edges and search entries that Decisis wrote into a small one.

Each copy is dated a little later, and has a vector of its own, which is mixed from real ones.
"""

import asyncio
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import neo4j
import numpy as np
from neo4j.vector import Vector

from benchmarks.corpus import SMALL_WORKSPACE
from benchmarks.measure import note
from decisis.model.home import Home
from decisis.model.settings import Settings
from decisis.store.local_neo4j import LocalNeo4j

# A copy's vector is its original's and two others', with weights whose squares add up to one. So the vectors spread
# as widely as real ones do.
_WEIGHTS = np.sqrt([0.6, 0.2, 0.2], dtype=np.float32)
_AT_ONCE = 5_000

_DROPPED = """CYPHER 25 SHOW INDEXES YIELD name, type, owningConstraint, createStatement
WHERE owningConstraint IS NULL AND type <> 'LOOKUP' RETURN name, createStatement"""
_NODES = "CYPHER 25 MATCH (node:Node) RETURN elementId(node)"
_ENTRIES = "CYPHER 25 MATCH (entry:DecisisEntry) RETURN elementId(entry), entry.vector"
_COPY_NODES = """CYPHER 25
UNWIND $originals AS id MATCH (original) WHERE elementId(original) = id
CREATE (node:$(labels(original)))
SET node = original {
  .*, id: original.id + $suffix, createdAt: original.createdAt + $shift, recordedAt: original.recordedAt + $shift,
  updatedAt: original.updatedAt + $shift, workspace: replace(original.workspace, $small, $small + $suffix),
  supersededBy: [other IN original.supersededBy | other + $suffix], warnedOf: [other IN original.warnedOf | other + $suffix]
}"""
_COPY_EDGES = """CYPHER 25
UNWIND $originals AS id MATCH (original)-[edge]->(other) WHERE elementId(original) = id
MATCH (source:Node {tenant: original.tenant, id: original.id + $suffix})
CALL (source, edge, other) {
  WHEN type(edge) = 'ABOUT' THEN
    CREATE (source)-[copy:ABOUT]->(other) SET copy = edge {.*, id: source.id, createdAt: source.createdAt}
  ELSE
    MATCH (target:Node {tenant: other.tenant, id: other.id + $suffix})
    CREATE (source)-[copy:$(type(edge))]->(target)
    SET copy = edge {.*, createdAt: edge.createdAt + $shift, recordedAt: edge.recordedAt + $shift}
}"""
_COPY_ENTRIES = """CYPHER 25
UNWIND $rows AS row MATCH (original) WHERE elementId(original) = row[0]
CREATE (entry:DecisisEntry)
SET entry = original {
  .*, id: original.id + $suffix, vector: null, workspace: replace(original.workspace, $small, $small + $suffix),
  createdAt: original.createdAt + $shift.microseconds
}
CALL db.create.setNodeVectorProperty(entry, 'vector', row[1])"""
_UNREADY = "CYPHER 25 SHOW INDEXES YIELD state, populationPercent WHERE state <> 'ONLINE' RETURN min(populationPercent)"


def multiplied(original: Path, home: Path, times: int) -> Path:
    """Makes `home` from a home that is not running, unless it was kept."""
    if home.exists():
        return home
    unfinished = home.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    shutil.copytree(original, unfinished)
    if times > 1:
        _multiply(unfinished, times)
    return unfinished.rename(home)


def _multiply(home: Path, times: int) -> None:
    with _session(home) as session:
        # An index is built many times faster in one go.
        indexes = dict(session.run(_DROPPED).values())
        for name in indexes:
            session.run(f"DROP INDEX {name}").consume()
        _copy(session, times)
        session.execute_write(
            lambda transaction: [transaction.run(f"CYPHER 25 {one}").consume() for one in indexes.values()]
        )
        while (percent := session.run(_UNREADY).single(strict=True)[0]) is not None:
            note(f"Indexing {home.stem} ({percent:.0f}%)")
            time.sleep(10)


def _copy(session: neo4j.Session, times: int) -> None:
    nodes = session.run(_NODES).value()
    entries, rows = zip(*session.run(_ENTRIES).values(), strict=True)
    vectors = np.array(rows, dtype=np.float32)
    centre, chance = vectors.mean(axis=0), np.random.default_rng(0)
    for number in range(1, times):
        note(f"Copying ({number} of {times - 1})")
        copy = {"suffix": f"-{number}", "shift": neo4j.time.Duration(milliseconds=number), "small": SMALL_WORKSPACE}
        for statement in (_COPY_NODES, _COPY_EDGES):
            for start in range(0, len(nodes), _AT_ONCE):
                session.run(statement, copy, originals=nodes[start : start + _AT_ONCE]).consume()
        sources = np.stack([vectors, chance.permutation(vectors), chance.permutation(vectors)]) - centre
        mixed = centre + np.tensordot(_WEIGHTS, sources, 1)
        mixed /= np.linalg.norm(mixed, axis=1, keepdims=True)
        pairs = [[entry, Vector(vector)] for entry, vector in zip(entries, mixed, strict=True)]
        for start in range(0, len(pairs), _AT_ONCE):
            session.run(_COPY_ENTRIES, copy, rows=pairs[start : start + _AT_ONCE]).consume()


@contextmanager
def _session(home: Path) -> Iterator[neo4j.Session]:
    settings = Settings(neo4j_heap="3g", neo4j_page_cache="4g")
    database = LocalNeo4j(Home(home).neo4j, settings, report=lambda step: None)
    with asyncio.Runner() as runner:
        runner.run(database.start())
        try:
            login = (database.user, database.password)
            with (
                neo4j.GraphDatabase.driver(database.uri, auth=login, notifications_min_severity="OFF") as driver,
                driver.session(database="neo4j", fetch_size=-1) as session,
            ):
                yield session
        finally:
            runner.run(database.stop())
