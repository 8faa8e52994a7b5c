"""How well notes are consolidated, and what that costs as they pile up."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.corpus import Corpus
from benchmarks.measure import Times, alternate, at_least, at_most, milliseconds, note, table, timed
from benchmarks.search_workload import Workload
from benchmarks.service import Service, running

SIZES = (2_000, 20_000)
_ROUNDS, _SAMPLES = 2, 30
_PAIRS = """{ learnings(filter: {workspaces: ["pairs"], statuses: [ACTIVE, SUPERSEDED]}, first: 1000) {
  nodes { evidence { id } disputedBy { id } }
} }"""
# The stock stands as lone notes without being judged, which would take an hour.
_STOCK = """CYPHER 25 UNWIND $notes AS row
CREATE (:Node:Observation {
  tenant: 'default', id: row.id, kind: 'OBSERVATION', noteType: 'OBSERVE', label: row.text, content: row.text, status: 'ACTIVE',
  workspace: 'stock', revision: 1, createdAt: datetime(), recordedAt: datetime(), updatedAt: datetime(), unindexedSince: datetime()
})"""


def run(data: Path, scratch: Path) -> None:
    corpus = Corpus(data)
    with running(scratch / "home") as service:
        table("Judging the pairs", ["Measure", "Result"], _pairs(service, data))
        table("The cost of consolidation", ["Measure", "Result"], _backlog(service, corpus) + _growth(service, corpus))


def _pairs(service: Service, data: Path) -> list[list[str]]:
    note("Consolidating the pairs")
    pairs = [json.loads(line) for line in (data / "notes" / "pairs.jsonl").read_text(encoding="utf-8").splitlines()]
    for kind, side in (("learning", "a"), ("observe", "b")):
        service.deliver(
            [{kind: {"id": f"{side}{n}", "content": pair[side], "workspace": "pairs"}} for n, pair in enumerate(pairs)]
        )
        service.consolidate()

    merged, disputed = Counter[str](), Counter[str]()
    strays = {"merged": 0, "disputed": 0}
    for learning in service.ask(_PAIRS)["nodes"]:
        supporting, opposing = ({one["id"] for one in learning[side]} for side in ("evidence", "disputedBy"))
        own = [int(id[1:]) for id in supporting if id[0] == "a"]
        for n in own:
            merged[pairs[n]["relation"]] += f"b{n}" in supporting
            disputed[pairs[n]["relation"]] += f"b{n}" in opposing
        strays["merged"] += len({id[1:] for id in supporting}) - 1
        strays["disputed"] += any(int(id[1:]) not in own for id in opposing)
    return [
        ["restatements merged, of 40", at_least(merged["same"], 28, "d")],
        ["contradictions caught, of 40", at_least(disputed["contradicts"], 32, "d")],
        ["other pairs merged, of 80", at_most(merged["contradicts"] + merged["different"], 3, "d")],
        ["compatible pairs disputed, of 40", at_most(disputed["different"], 6, "d")],
        ["restatements disputed, of 40", str(disputed["same"])],
        ["notes merged into another pair's learning", str(strays["merged"])],
        ["learnings disputed by another pair's note", str(strays["disputed"])],
    ]


def _backlog(service: Service, corpus: Corpus) -> list[list[str]]:
    note("Searching during a backlog")
    service.import_records(corpus.decision(number) for number in range(2_000))
    search = timed(Workload(service, corpus).search)
    alternate({"warm": search}, each=700, rounds=1)
    idle, busy = Times(), Times()
    for round in range(_ROUNDS):
        idle.samples += [search() for _ in range(50)]
        service.deliver([_observation(corpus, "pairs") for _ in range(60)])
        service.settle()
        while service.ask("{ status { consolidation { waiting } } }")["consolidation"]["waiting"] > 57:
            search()
        busy.samples += [search() for _ in range(50)]
        if not service.ask("{ status { consolidation { waiting } } }")["consolidation"]["waiting"]:
            raise SystemExit(f"The backlog of round {round} ran out before its searches did.")
        service.consolidate()
        service.settle()
    return [
        *idle.rows("a search on an idle service"),
        *busy.rows("a search during a backlog"),
        ["ratio of the medians", at_most(busy.p50 / idle.p50, 2)],
    ]


def _growth(service: Service, corpus: Corpus) -> list[list[str]]:
    def one_more() -> float:
        service.deliver([_observation(corpus, "stock")])
        return milliseconds(service.consolidate)

    times, loaded = [], 0
    for size in SIZES:
        note(f"Loading {size:,} notes")
        with service.bolt() as session:
            session.run(
                _STOCK, notes=[{"id": f"s{n}", "text": corpus.question()} for n in range(loaded, size)]
            ).consume()
        loaded = size
        service.settle()
        times.append(alternate({"one": one_more}, each=_SAMPLES, rounds=1)["one"])
    return [
        *times[0].rows(f"indexing and consolidating one more note, at {SIZES[0]:,} notes"),
        *times[1].rows(f"indexing and consolidating one more note, at {SIZES[1]:,} notes"),
        ["ratio of the medians", at_most(times[1].p50 / times[0].p50, 2)],
    ]


def _observation(corpus: Corpus, workspace: str) -> dict[str, Any]:
    return {"observe": {"content": corpus.question(), "workspace": workspace}}
