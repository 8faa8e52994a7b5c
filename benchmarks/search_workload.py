"""The stores and the requests that the parts `search` and `scale` share."""

import itertools
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.copies import multiplied
from benchmarks.corpus import RARE_TAG, SMALL_WORKSPACE, Corpus
from benchmarks.measure import alternate, note, per_second, timed
from benchmarks.service import Service, running
from decisis.client import operations
from decisis.client.connection import Connection

SMALL, LONG_RECORDS = 10_000, 2_000
_REAL_LONG_RECORDS = 50
_ON_EACH_LIST = 50
WARM_UP = 700
SAMPLES = 240
# Short turns let other work on the machine hit all that are compared alike.
SEARCHES_IN_A_TURN = 10
_WARM_UP_OF_OTHERS = 80
CLIENTS = 16
FILTERS = {
    "filtered to 1% by outcome": {"outcomes": ["FAILED"]},
    "filtered to 1% by subject": {"subject": "customer:29"},
    "filtered to 1% by tag": {"tags": [RARE_TAG]},
    "filtered to a workspace of ten": {"workspaces": [SMALL_WORKSPACE]},
}

_LOG = "mutation($input: DecisionInput!) { decisionLog(input: $input) { decision { id } userErrors { code message } } }"
_FIND = """query($situation: String!, $filter: PrecedentFilter) {
  precedents(situation: $situation, filter: $filter, first: 10) {
    unindexed
    matches {
      score similarity reasons passage { text heading }
      decision { id label context rationale status outcome tags workspace createdAt }
    }
  }
}"""


class Workload:
    def __init__(self, service: Service, corpus: Corpus) -> None:
        self.service, self.corpus = service, corpus
        # A kept store has the writes of earlier runs, and sending one of those again would write nothing.
        self.numbers = itertools.count(time.time_ns() // 1000)

    def new_decision(self, **fields: Any) -> dict[str, Any]:
        """One that cites only what is there at every size."""
        decision = self.corpus.decision(next(self.numbers))
        return decision | {"informedBy": [f"d{int(id[1:]) % SMALL}" for id in decision["informedBy"]]} | fields

    def write(self, connection: Connection | None = None, **fields: Any) -> None:
        decision = self.new_decision(**{"subjects": None} | fields)
        (connection or self.service.connection).execute(_LOG, input=decision)

    def search(self, connection: Connection | None = None, **filter: Any) -> None:
        """With the floor off, so that ten always have to come back."""
        wanted = {**filter, "minSimilarity": 0}
        answer = (connection or self.service.connection).execute(_FIND, situation=self.corpus.question(), filter=wanted)
        if len(answer["precedents"]["matches"]) != 10:
            raise SystemExit(f"A search with {filter} came back short.")

    def write_and_search(self) -> None:
        """The search embeds what was written. The commits to the indexes run in the background, beside later pairs."""
        self.write()
        self.search()

    def filtered_searches(self) -> dict[str, Callable[[], float]]:
        return {name: timed(partial(self.search, **filter)) for name, filter in FILTERS.items()}

    def warm_up(self, others: dict[str, Callable[[], float]]) -> None:
        for _ in range(WARM_UP):
            self.search()
        alternate(others, each=_WARM_UP_OF_OTHERS, rounds=1, between=self.service.settle)

    def per_second(self, work: Callable[[Connection], None]) -> float:
        with ExitStack() as stack:
            return per_second(
                [partial(work, stack.enter_context(closing(self.service.connect()))) for _ in range(CLIENTS)]
            )


def short_decisions(scratch: Path, corpus: Corpus, times: int = 1) -> Path:
    """A home with `times` 10,000 decisions. It also has something on each list of the inbox, in proportion."""
    original = scratch / "original"
    if not (marker := original.with_suffix(".done")).exists():
        with running(original) as service:
            note("Importing the decisions")
            service.import_records(map(corpus.decision, range(SMALL)))
            _fill_the_inbox(service, corpus)
            service.settle()
        marker.touch()
    return multiplied(original, scratch / f"short-{times}", times)


def long_records(scratch: Path, corpus: Corpus) -> Path:
    original = scratch / "original-long"
    if not (marker := original.with_suffix(".done")).exists():
        with running(original) as service:
            service.import_records(map(corpus.long_record, range(_REAL_LONG_RECORDS)))
        marker.touch()
    return multiplied(original, scratch / "long", LONG_RECORDS // _REAL_LONG_RECORDS)


def _fill_the_inbox(service: Service, corpus: Corpus) -> None:
    for index in range(_ON_EACH_LIST):
        earlier = 100 * index
        repeated_failure = {"label": corpus.decision(earlier + 7)["label"], "createdAt": None}
        variants = [
            {"status": "PROPOSED", "outcome": None},
            {"revisitAfter": "2025-01-01"},
            {"supersedes": [f"d{earlier + 1}"], "createdAt": None},
            repeated_failure,
        ]
        for place, fields in enumerate(variants):
            decision = corpus.decision(SMALL + len(variants) * index + place) | fields
            service.connection.execute(operations.DECISION_LOG, input=decision)
            if fields is repeated_failure:
                service.connection.execute(operations.DECISION_SHOW, id=decision["id"])
