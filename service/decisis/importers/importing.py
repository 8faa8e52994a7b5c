"""Checks all of a file's records with the service, then sends the new ones, and waits until they can be found."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from decisis.client.connection import Connection
from decisis.errors import IdTaken
from decisis.importers.ordering import in_order
from decisis.importers.records import Fault, FileRefused, Record
from decisis.progress import Progress

_BATCH = 200
_BATCH_BYTES = 900_000
_EDGE_BATCH = 1_000
# A search waits out a backlog as short as this, so it finishes the wait even while others go on writing.
_SHORT_BACKLOG = 32

_CHECK = """query($inputs: [DecisionInput!]!) {
  decisionCheck(inputs: $inputs) { verdict missing deleted userErrors { code message } }
}"""
_LOG = """mutation($inputs: [DecisionInput!]!) {
  decisionLogBatch(inputs: $inputs) { added userErrors { code message field } }
}"""
_LINK = "mutation($edges: [EdgeInput!]!) { graphAdd(edges: $edges) { userErrors { code message field } } }"
_BACKLOG = "{ status { unindexed indexFailureCount } }"
_SEARCH = '{ precedents(situation: "import", first: 1) { unindexed } }'


@dataclass
class Summary:
    workspace: str
    imported: int = 0
    supersessions: int = 0
    unchanged: int = 0
    skipped: int = 0
    warnings: list[str] = field(default_factory=list)


class Import:
    """`workspace` and `author` are for the records that name none."""

    def __init__(
        self, connection: Connection, name: str, workspace: str, author: str | None, progress: Progress
    ) -> None:
        self._connection, self._name, self._author, self._progress = connection, name, author, progress
        self._summary = Summary(workspace)
        self._faults: list[Fault] = []
        self._deleted: set[str] = set()

    def run(self, records: Sequence[Record], faults: Sequence[Fault]) -> Summary:
        """Writes nothing if anything is at fault. Each batch is one transaction, so a second run takes up the rest."""
        self._faults += faults
        by_id = self._identified(records)
        ordering = in_order(by_id)
        self._faults += ordering.faults
        new = self._check(ordering.records, by_id)
        if self._faults:
            raise FileRefused(self._name, self._faults)

        for batch in _batches(new):
            answer = self._connection.execute(_LOG, inputs=[record.input for record in batch])
            self._summary.imported += answer["decisionLogBatch"]["added"]
            self._summary.supersessions += sum(len(set(record.links("supersedes"))) for record in batch)
            self._progress("Importing", self._summary.imported, len(new))
        edges = [edge for edge in ordering.later_edges if not {edge["from"], edge["to"]} & self._deleted]
        for start in range(0, len(edges), _EDGE_BATCH):
            self._connection.execute(_LINK, edges=edges[start : start + _EDGE_BATCH])
        self._wait_until_searchable(len(new))
        return self._summary

    def _identified(self, records: Sequence[Record]) -> dict[str, Record]:
        by_id: dict[str, Record] = {}
        for record in records:
            record.input = {"workspace": self._summary.workspace, **record.input, "split": True}
            if "id" not in record.input:
                # From its content, so that a second run knows it again.
                digest = hashlib.sha256(json.dumps(record.input, sort_keys=True).encode()).hexdigest()
                record.input["id"] = f"imp_{digest[:24]}"
            record.input.setdefault("author", self._author)
            first = by_id.setdefault(record.id, record)
            if first.input != record.input:
                self._faults.append(Fault(record.line, f"The id {record.id} is on line {first.line} too. Change one."))
            elif first is not record:
                self._skip(record, f"it repeats line {first.line}")
        return by_id

    def _check(self, records: Sequence[Record], in_file: dict[str, Record]) -> list[Record]:
        """The records that are not stored yet."""
        new, done = [], 0
        for batch in _batches(records):
            for record, check in zip(batch, self._ask(batch), strict=True):
                self._deleted.update(check["deleted"])
                if check["deleted"] and check["verdict"] != "STORED":
                    check = self._check_without(record, check["deleted"])
                if check["verdict"] == "NEW":
                    new.append(record)
                self._note(record, check, in_file)
            done += len(batch)
            self._progress("Checking", done, len(records))
        return new

    def _check_without(self, record: Record, deleted: list[str]) -> dict[str, Any]:
        record.drop_links(set(deleted))
        [check] = self._ask([record])
        if check["verdict"] == "NEW":
            self._warn(record, f"its links to {', '.join(deleted)} are left out: those were deleted")
        elif len(deleted) > 1 and [error["code"] for error in check["userErrors"]] == [IdTaken.code]:
            # A run between two deletions stored it with some of those links, and nothing says with which.
            self._skip(record, f"{record.id} is stored, and cannot be compared now that its links were deleted")
            return {**check, "userErrors": []}
        return check

    def _ask(self, batch: Sequence[Record]) -> list[dict[str, Any]]:
        return list(self._connection.execute(_CHECK, inputs=[record.input for record in batch])["decisionCheck"])

    def _note(self, record: Record, check: dict[str, Any], in_file: dict[str, Record]) -> None:
        self._summary.unchanged += check["verdict"] == "STORED"
        if check["verdict"] == "DELETED":
            self._deleted.add(record.id)
            self._skip(record, f"{record.id} was deleted, and stays so")
        for error in check["userErrors"]:
            taken = (
                f"{record.id} is stored with other content, or in another workspace than {record.input['workspace']}. "
                "An import changes nothing that is stored: give this record a new id, or name that --workspace."
            )
            self._faults.append(Fault(record.line, taken if error["code"] == IdTaken.code else error["message"]))
        for id in check["missing"]:
            if id not in in_file:
                self._faults.append(Fault(record.line, f"It names {id}, which is neither in the file nor stored."))

    def _skip(self, record: Record, reason: str) -> None:
        self._summary.skipped += 1
        self._warn(record, f"skipped, because {reason}")

    def _warn(self, record: Record, message: str) -> None:
        self._summary.warnings.append(f"{self._name}, line {record.line}: {message}.")

    def _wait_until_searchable(self, total: int) -> None:
        while True:
            status = self._connection.execute(_BACKLOG)["status"]
            waiting = status["unindexed"] - status["indexFailureCount"]
            total = max(total, waiting)
            self._progress("Indexing", total - waiting, total)
            if waiting <= _SHORT_BACKLOG:
                break
            # Counting a long backlog costs the service time that is better spent on it.
            time.sleep(min(max(0.1, waiting / 2_000), 5))
        if unindexed := self._connection.execute(_SEARCH)["precedents"]["unindexed"]:
            self._summary.warnings.append(f"{unindexed:,} nodes cannot be found yet: see `decisis status`.")
        self._progress("Indexing", total, total)


def _batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        length = len(json.dumps(record.input))
        if batch and (len(batch) == _BATCH or size + length > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(record)
        size += length
    if batch:
        yield batch
