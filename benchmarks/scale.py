"""How the usual requests fare with ten and a hundred times the decisions."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.corpus import Corpus
from benchmarks.measure import Times, alternate, at_least, at_most, milliseconds, note, note_load, table, timed
from benchmarks.search_workload import CLIENTS, FILTERS, SMALL, Workload, short_decisions
from benchmarks.service import Service, running
from decisis.client import operations
from decisis.core.search.candidates import nearest_entries
from decisis.core.search.models import DEFAULT_MODEL, load_model
from decisis.model.settings import Settings

TIMES = (1, 10, 100)
_WARM_TURNS, _IN_A_TURN, _ROUNDS = 6, 5, 8
_QUESTIONS = 200

_LIST = "query($filter: NodeFilter) { nodes(filter: $filter) { nodes { id label } } }"
_VECTORS = "CYPHER 25 MATCH (entry:DecisisEntry) RETURN entry.id, vector(entry.vector, 384, FLOAT32)"
_NEAREST = """CYPHER 25 MATCH (entry:DecisisEntry) SEARCH entry IN (
  VECTOR INDEX decisis_entry_vector FOR $vector
  WHERE entry.tenant = 'default' AND entry.generation = 1 LIMIT $limit
) RETURN collect(entry.id)"""


def run(data: Path, scratch: Path) -> None:
    corpus = Corpus(data)
    homes = [short_decisions(scratch, corpus, times) for times in TIMES]
    sizes = [f"{SMALL * times:,}" for times in TIMES]
    with ExitStack() as stack:
        workloads = [Workload(stack.enter_context(running(home)), corpus) for home in homes]
        times = _times(workloads)
        table(
            "As the store grows, in ms",
            ["Work", *sizes, f"{sizes[-1]}, p95", f"{sizes[-1]} to {sizes[0]}"],
            [
                [name, *(f"{one.p50:.1f}" for one in row), f"{row[-1].p95:.1f}", at_most(row[-1].p50 / row[0].p50, 2)]
                for name, row in times.items()
            ],
        )
        rows = [_once(workload) for workload in workloads]
        table("Measured once", ["Measure", *sizes], [[name, *(row[name] for row in rows)] for name in rows[0]])


def requests(workload: Workload) -> dict[str, Callable[[], object]]:
    ask, page = workload.service.ask, workload.service.page
    return {
        "a search": workload.search,
        **{f"a search {name}": partial(workload.search, **filter) for name, filter in FILTERS.items()},
        "a review": lambda: ask(operations.REVIEW, proposal=workload.corpus.question()),
        "a list by outcome": partial(ask, _LIST, filter={"outcomes": ["FAILED"]}),
        "a list by subject": partial(ask, _LIST, filter={"subject": "customer:29"}),
        "the briefing": partial(ask, "{ briefing }"),
        "the briefing of one workspace": partial(ask, '{ briefing(workspaces: ["team-2"]) }'),
        "the home page": partial(page, "/"),
        "the inbox": partial(page, "/inbox"),
        "a write": workload.write,
    }


def _times(workloads: list[Workload]) -> dict[str, list[Times]]:
    """The stores take turns, so that the ratios between them hold on a machine that drifts."""
    note("Warming up")
    for workload in workloads:
        workload.warm_up({})
    times = {}
    for name in requests(workloads[0]):
        samplers = {str(index): timed(requests(workload)[name]) for index, workload in enumerate(workloads)}
        # The inbox runs five reviews, so it takes long.
        turn = 1 if name == "the inbox" else _IN_A_TURN
        alternate(samplers, each=_WARM_TURNS * turn, rounds=1)
        times[name] = list(alternate(samplers, each=turn, rounds=_ROUNDS).values())
        note(f"{name}: {', '.join(map(str, times[name]))}")
    note_load()
    return times


def _once(workload: Workload) -> dict[str, str]:
    service = workload.service
    counts = {
        "the track record": partial(service.ask, operations.TRACK_RECORD),
        "the track record of a subject": partial(
            service.ask, operations.TRACK_RECORD, filter={"subject": "customer:29"}
        ),
        "the track record of an outcome": partial(
            service.ask, operations.TRACK_RECORD, filter={"outcomes": ["FAILED"]}
        ),
        "the exact number of nodes": partial(service.ask, "{ nodes { totalCount } }"),
        "the exact number that need a second look": partial(service.ask, "{ needingSecondLook { totalCount } }"),
    }
    service.settle()
    row = {f"{name}, seconds": f"{milliseconds(count) / 1000:.2f}" for name, count in counts.items()}
    row[f"searches per second, {CLIENTS} clients"] = f"{workload.per_second(workload.search):.0f}"
    service_memory, neo4j_memory = service.megabytes()
    return row | {
        "memory of the service, MB": f"{service_memory:.0f}",
        "memory of Neo4j, with its mapped files, MB": f"{neo4j_memory:.0f}",
        "size on disk, MB": f"{sum(file.stat().st_size for file in service.home.rglob('*')) / 1e6:.0f}",
        "seconds from `decisis serve` to a first search": f"{service.seconds_to_first_answer:.0f}",
        "the true top 10 that the vector index finds": at_least(vector_recall(service, workload.corpus), 0.95, ".1%"),
    }


def vector_recall(service: Service, corpus: Corpus) -> float:
    """The index's answer against an exact comparison with every stored vector."""
    model = asyncio.run(load_model(DEFAULT_MODEL, Settings(), lambda step: None))
    questions = np.stack([model.embed_question(corpus.question()) for _ in range(_QUESTIONS)])
    with service.bolt() as session:
        ids, cosines = [], []
        for id, vector in session.run(_VECTORS):
            ids.append(id)
            cosines.append(questions @ vector.to_numpy())
        shares = []
        for question, nearest in zip(questions, np.argpartition(-np.stack(cosines).T, 10)[:, :10], strict=True):
            [[found]] = session.run(_NEAREST, vector=question.tolist(), limit=nearest_entries(len(ids)))
            shares.append(len({ids[index] for index in nearest}.intersection(found)) / 10)
    return mean(shares)
