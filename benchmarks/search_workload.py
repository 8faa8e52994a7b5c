"""The stores and the requests that the parts `search` and `scale` share."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.corpus import RARE_TAG, SMALL_WORKSPACE, Corpus
from benchmarks.measure import alternate, note, per_second, timed
from benchmarks.service import Service, running
from decisis.client.connection import Connection

SMALL, LARGE = 10_000, 100_000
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
        self.numbers = itertools.count(LARGE + 2 * stored_decisions(service))

    def new_decision(self) -> dict[str, Any]:
        """One that cites only what is there at either size."""
        decision = self.corpus.decision(next(self.numbers))
        return decision | {"informedBy": [f"d{int(id[1:]) % SMALL}" for id in decision["informedBy"]]}

    def write(self, connection: Connection | None = None) -> None:
        (connection or self.service.connection).execute(_LOG, input=self.new_decision())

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


def stored_decisions(service: Service) -> int:
    counts = service.ask("{ status { counts { kind count } } }")["counts"]
    return sum(count["count"] for count in counts if count["kind"] == "DECISION")


@contextmanager
def filled(home: Path, count: int, record: Callable[[int], dict[str, Any]]) -> Iterator[Service]:
    """A service whose store has so many records. A store that was kept gets only those that it lacks."""
    with running(home) as service:
        if (stored := stored_decisions(service)) < count:
            note(f"Filling {home.name}")
            service.import_records(record(number) for number in range(stored, count))
        service.settle()
        yield service
