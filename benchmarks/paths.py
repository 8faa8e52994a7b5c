"""How long it takes to find the decisions that govern the files of a change, beside a search."""

import random
from pathlib import Path
from typing import Any

from benchmarks.corpus import Corpus
from benchmarks.measure import alternate, at_most, note, table, timed
from benchmarks.search_workload import SAMPLES, Workload
from benchmarks.service import running
from decisis.client import operations

DECISIONS, FILES, WARM_UP = 5_000, 200, 300
_SERVICES, _MODULES, _NAMES = 100, 20, 25
_ENDINGS = ("py", "ts", "tsx", "sql", "yaml")


def run(data: Path, scratch: Path) -> None:
    corpus, chance = Corpus(data), random.Random(0)

    def record(number: int) -> dict[str, Any]:
        seeded = random.Random(number)
        return corpus.decision(number) | {"paths": [_glob(seeded) for _ in range(seeded.randint(1, 3))]}

    with running(scratch / "paths") as service:
        service.import_records(map(record, range(DECISIONS)))
        governing: list[int] = []

        def review() -> None:
            """Other files each time, from all over the repository."""
            found = service.ask(operations.REVIEW, paths=[_file(chance) for _ in range(FILES)], first=10)
            governing.append(len(found["findings"]) + found["more"])

        note("Warming up")
        samplers = {"a search": timed(Workload(service, corpus).search), f"a review of {FILES} files": timed(review)}
        alternate(samplers, each=WARM_UP, rounds=1)
        times = alternate(samplers, each=SAMPLES)
        search, paths = times.values()
        table(
            f"At {DECISIONS:,} decisions with paths",
            ["Measure", "Result"],
            [
                *(row for name, one in times.items() for row in one.rows(name)),
                ["the review's median, to the search's", at_most(paths.p50 / search.p50, 2)],
                ["decisions that govern the files, on average", f"{sum(governing) / len(governing):.0f}"],
            ],
        )


def _file(chance: random.Random) -> str:
    service, module, name = (chance.randrange(count) for count in (_SERVICES, _MODULES, _NAMES))
    return f"services/s{service}/src/m{module}/f{name}.{chance.choice(_ENDINGS)}"


def _glob(chance: random.Random) -> str:
    """Mostly a file or a folder. One in ten begins with a wildcard, so that no folder rules it out."""
    file = _file(chance)
    _, service, _, module, name = file.split("/")
    shares = {
        file: 30,
        f"services/{service}/src/{module}/**": 30,
        f"services/{service}/src/{module}/*.{{ts,tsx}}": 15,
        f"services/{service}/**/*.sql": 10,
        f"services/*/src/{module}/{name}": 5,
        f"**/{module}/{name}": 5,
        f"**/{module}/{name.partition('.')[0]}*.{{py,sql}}": 5,
    }
    return chance.choices(list(shares), list(shares.values()))[0]
