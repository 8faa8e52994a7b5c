"""The speed of writing and searching at 10,000 decisions, beside the peer."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from benchmarks.corpus import Corpus, text_of
from benchmarks.measure import alternate, at_most, note, note_load, table, timed
from benchmarks.peer import running_peer
from benchmarks.search_workload import (
    SAMPLES,
    SEARCHES_IN_A_TURN,
    SMALL,
    WARM_UP,
    Workload,
    long_records,
    short_decisions,
)
from benchmarks.service import running
from decisis.core.inference.pretrained import MINILM
from decisis.core.search.models import load_model
from decisis.model.settings import Settings

TARGETS = {"a write": 0.3, "a write followed by a search": 0.6, "a search": 0.6}
# A turn is long enough that the commits to the indexes run beside its own searches.
_WRITES_IN_A_TURN = 40


def run(data: Path, scratch: Path) -> None:
    corpus = Corpus(data)
    short, long = short_decisions(scratch, corpus), long_records(scratch, corpus)
    with running(short) as service, running(long) as long_service, running_peer(scratch / "peer") as peer:
        _load_peer(peer, corpus, scratch / "peer-is-loaded")
        workload, in_long = Workload(service, corpus), Workload(long_service, corpus)

        def peer_search() -> float:
            return peer("search", text=corpus.question())

        def peer_write() -> float:
            return peer("write", text=text_of(workload.new_decision()), outcome="SUCCESSFUL")

        searches = {"a search": timed(workload.search), "peer: a search": peer_search, "long": timed(in_long.search)}
        writes = {
            "a write": timed(workload.write),
            "peer: a write": peer_write,
            "with a subject": timed(lambda: workload.write(subjects=["customer:1"])),
            "a write followed by a search": timed(workload.write_and_search),
            "peer: a write followed by a search": lambda: peer_write() + peer_search(),
        }
        note("Warming up")
        alternate({"peer": peer_search}, each=WARM_UP, rounds=1)
        in_long.warm_up({})
        workload.warm_up(writes)
        note("Measuring")
        times = alternate(searches, each=SEARCHES_IN_A_TURN, rounds=SAMPLES // SEARCHES_IN_A_TURN)
        times |= alternate(writes, each=_WRITES_IN_A_TURN, rounds=SAMPLES // _WRITES_IN_A_TURN, between=service.settle)
        note_load()

    rows = []
    for work, target in TARGETS.items():
        ours, theirs = times[work], times[f"peer: {work}"]
        of_means = mean(ours.samples) / mean(theirs.samples)
        rows.append([work, *ours.cells(), *theirs.cells(), at_most(ours.p50 / theirs.p50, target), f"{of_means:.2f}"])
    table(
        "At 10,000 decisions, in ms: Decisis through HTTP, and neo4j-agent-memory in process, embedding with torch",
        ["Work", "Decisis, median", "Decisis, p95", "Peer, median", "Peer, p95", "Ratio of medians", "Ratio of means"],
        rows,
    )
    others = [
        *times["with a subject"].rows("a write that names a subject"),
        *times["long"].rows("a search in 2,000 long records"),
        ["that search, to one in short decisions", at_most(times["long"].p50 / times["a search"].p50, 1.5)],
    ]
    table("Without the peer", ["Measure", "Result"], others)


def _load_peer(peer: Callable[..., float], corpus: Corpus, marker: Path) -> None:
    """The peer embeds with MiniLM, which has the same layers and width as our default model."""
    if marker.exists():
        return
    note("Loading the peer")
    model = asyncio.run(load_model(MINILM.name, Settings(), lambda step: None))
    for start in range(0, SMALL, 500):
        decisions = [corpus.decision(number) for number in range(start, start + 500)]
        vectors = model.embed_documents([text_of(decision) for decision in decisions])
        rows = [
            {"text": text_of(decision), "outcome": decision["outcome"], "vector": vector.tolist()}
            for decision, vector in zip(decisions, vectors, strict=True)
        ]
        peer("load", rows=rows)
    marker.touch()
