"""How fast an import becomes searchable, and what a very long record costs everybody else."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpus import LONG_RECORD_WORDS, Corpus, text_of
from benchmarks.measure import Times, at_least, at_most, milliseconds, note, note_load, table
from benchmarks.service import Service, released, running
from decisis.client.operations import HOOK_REVIEW
from decisis.core.search.models import DEFAULT_MODEL, load_model
from decisis.model.settings import Settings

SHORT_DECISIONS, LONG_RECORDS, CHARACTERS = 2_000, 30, 490_000
_FIRST_IMPORT, _WARM_REVIEWS, _MODEL_SAMPLE = 300, 60, 300
_HOOK_MILLISECONDS = 1_700
_ELSEWHERE, _SAME = "team-0", "archive"
_LOG = "mutation($input: DecisionInput!) { decisionLog(input: $input) { userErrors { code message } } }"
_UPDATE = "mutation($id: ID!, $changes: NodeChanges!) { nodeUpdate(id: $id, changes: $changes) { userErrors { code message } } }"
_REVIEW = """query($text: String!, $workspaces: [String!]) {
  review(proposal: $text, workspaces: $workspaces) { findings { decision { id } } }
}"""

Row = list[object]


def run(data: Path, scratch: Path) -> None:
    corpus, numbers = Corpus(data), itertools.count()

    def unlinked(make: Any, count: int) -> list[dict[str, Any]]:
        return [make(next(numbers)) | {"informedBy": []} for _ in range(count)]

    # The first import is not timed, since Neo4j plans its statements then. The last release knows no subjects.
    first, long = (
        unlinked(corpus.decision, _FIRST_IMPORT) + unlinked(corpus.long_record, 1),
        unlinked(corpus.long_record, LONG_RECORDS),
    )
    for record in (*first, *long):
        del record["subjects"]
    with running(scratch / "now") as service:
        with running(scratch / "released", python=released()) as before:
            note("Importing long records")
            for one in (before, service):
                one.import_records(first)
            then, now = (60 * LONG_RECORDS / _seconds_to_import(one, long) for one in (before, service))
        rows: list[Row] = [
            [f"records of {LONG_RECORD_WORDS:,} words that an import makes searchable, per minute", f"{now:.0f}"],
            ["the same in release 0.2.0", f"{then:.0f}"],
            ["the ratio", at_least(now / then, 2)],
            *_short(service, [corpus.decision(next(numbers)) for _ in range(SHORT_DECISIONS)]),
        ]
        table("Importing", ["Measure", "Result"], rows)
        sections = (corpus.long_record(number)["content"] for number in numbers)
        content = "\n\n".join(itertools.islice(sections, CHARACTERS // LONG_RECORD_WORDS // 4))[:CHARACTERS]
        table(
            f"Beside a record of {len(content):,} characters",
            ["Measure", "Result"],
            list(_beside(service, corpus, content)),
        )
    note_load()


def _seconds_to_import(service: Service, records: list[dict[str, Any]]) -> float:
    began = time.perf_counter()
    service.import_records(records)
    service.settle()
    return time.perf_counter() - began


def _short(service: Service, decisions: list[dict[str, Any]]) -> Iterator[Row]:
    """The model runs on some of the same texts, before the import and after it."""
    note("Importing short decisions")
    model = asyncio.run(load_model(DEFAULT_MODEL, Settings(), lambda step: None))
    texts = [text_of(decision) for decision in decisions[:_MODEL_SAMPLE]]
    alone = milliseconds(lambda: model.embed_documents(texts))
    rate = len(decisions) / _seconds_to_import(service, decisions)
    alone += milliseconds(lambda: model.embed_documents(texts))
    model_rate = 2_000 * len(texts) / alone
    yield ["short decisions that an import makes searchable, per second", f"{rate:.0f}"]
    yield ["those that the model alone embeds", f"{model_rate:.0f}"]
    yield ["the import's share of that", at_least(rate / model_rate, 0.6, ".0%")]


def _beside(service: Service, corpus: Corpus, content: str) -> Iterator[Row]:
    note("Reviewing beside a very long record")
    service.import_records(
        corpus.decision(number) | {"id": f"a{number}", "workspace": _SAME, "informedBy": []} for number in range(50)
    )
    failures = itertools.count()

    def review(workspace: str) -> float:
        return milliseconds(lambda: service.ask(_REVIEW, text=corpus.question(), workspaces=[workspace]))

    def hook_tells_a_new_failure(workspace: str) -> bool:
        id, label = f"failure-{next(failures)}", corpus.question()
        _write(service, _LOG, input={"id": id, "label": label, "outcome": "FAILED", "workspace": workspace})
        began = time.perf_counter()
        findings = service.ask(HOOK_REVIEW, proposal=label, workspaces=[workspace], first=3)["findings"]
        is_in_time = 1000 * (time.perf_counter() - began) < _HOOK_MILLISECONDS
        return is_in_time and any(finding["key"].split()[1] == id for finding in findings)

    places = {_ELSEWHERE: "in another workspace", _SAME: "in its own workspace"}
    for workspace in places:
        hook_tells_a_new_failure(workspace)
    service.settle()
    usual = {one: Times([review(one) for _ in range(2 * _WARM_REVIEWS)][_WARM_REVIEWS:]) for one in places}
    beside: dict[str, Times] = defaultdict(Times)
    told = []
    _write(service, _LOG, input={"id": "very-long", "label": "The archive", "content": content, "workspace": _SAME})
    while service.ask("{ status { unindexed } }")["unindexed"]:
        for workspace in places:
            told.append(hook_tells_a_new_failure(workspace))
            beside[workspace].samples += [review(workspace) for _ in range(2)]
        # Somebody who never paused would take the cores from the indexer, and would always leave a failure waiting.
        time.sleep(1)
    for workspace, place in places.items():
        yield [f"a review {place}, usually, median / p95 in ms", usual[workspace]]
        yield ["while the record is indexed", beside[workspace]]
        yield ["the ratio of the medians", at_most(beside[workspace].p50 / usual[workspace].p50, 10, ".1f")]
        yield ["the ratio of the p95s", at_most(beside[workspace].p95 / usual[workspace].p95, 10, ".1f")]
    yield [
        f"of {len(told)} new failures, those that a hook's review tells in time",
        at_least(sum(told), len(told), "d"),
    ]
    for name, changes in {
        "a new tag": {"tags": ["kept"]},
        "a new first paragraph": {"content": f"## Preface\n\nRead this first.\n\n{content}"},
    }.items():
        _write(service, _UPDATE, id="very-long", changes=changes)
        yield [f"seconds to index it again after {name}", f"{milliseconds(service.settle) / 1000:.1f}"]


def _write(service: Service, mutation: str, **variables: Any) -> None:
    errors = service.ask(mutation, **variables)["userErrors"]
    assert not errors, errors
