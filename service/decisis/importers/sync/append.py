"""Has the service check all the lines of a list, and then sends those that it finds new."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.sync.batches import batches, wait_until_searchable
from decisis.importers.sync.lines import Line
from decisis.importers.sync.ordering import in_order
from decisis.model.limits import GRAPH_NODES, LIST_ITEMS
from decisis.model.progress import Progress
from decisis.model.records import Fault, FileRefused

_BATCH = LIST_ITEMS


@dataclass
class Summary:
    workspace: str
    imported: int = 0
    supersessions: int = 0
    unchanged: int = 0
    skipped: int = 0
    warnings: list[str] = field(default_factory=list)
    dry_run: bool = False


class Import:
    """`workspace` and `author` are for the lines that name none."""

    def __init__(
        self, connection: Connection, name: str, workspace: str, author: str | None, progress: Progress
    ) -> None:
        self._connection, self._name, self._author, self._progress = connection, name, author, progress
        self._summary = Summary(workspace)
        self._faults: list[Fault] = []
        self._deleted: set[str] = set()

    def run(self, lines: Sequence[Line], faults: Sequence[Fault], *, dry_run: bool = False) -> Summary:
        """Writes nothing if anything is at fault. Each batch is one transaction, so a second run takes up the rest."""
        connection, summary = self._connection, self._summary
        by_id = self._assign_ids(lines)
        ordering = in_order(by_id)
        new = self._check(ordering.lines, by_id)
        if faults := [*faults, *ordering.faults, *self._faults]:
            raise FileRefused(self._name, faults)

        summary.supersessions = sum(len(set(line.links("supersedes"))) for line in new)
        if dry_run:
            summary.imported, summary.dry_run = len(new), True
            return summary
        for batch in _batches(new):
            answer = connection.execute(
                operations.DECISION_LOG_BATCH, inputs=[one.input for one in batch], countOnly=True
            )
            summary.imported += answer["decisionLogBatch"]["added"]
            self._progress("Importing", summary.imported, len(new))
        edges = [edge for edge in ordering.later_edges if not {edge["from"], edge["to"]} & self._deleted]
        for start in range(0, len(edges), GRAPH_NODES):
            connection.execute(operations.GRAPH_ADD, edges=edges[start : start + GRAPH_NODES])
        summary.warnings += wait_until_searchable(connection, self._progress, len(new))
        return summary

    def _assign_ids(self, lines: Sequence[Line]) -> dict[str, Line]:
        by_id: dict[str, Line] = {}
        for line in lines:
            line.input = {"workspace": self._summary.workspace, **line.input, "split": True}
            if "id" not in line.input:
                # A content hash, so that a rerun finds it.
                digest = hashlib.sha256(json.dumps(line.input, sort_keys=True).encode()).hexdigest()
                line.input["id"] = f"imp_{digest[:24]}"
            line.input.setdefault("author", self._author)
            first = by_id.setdefault(line.id, line)
            if first.input != line.input:
                self._faults.append(Fault(line.number, f"The id {line.id} is on line {first.number} too. Change one."))
            elif first is not line:
                self._summary.skipped += 1
                self._warn(line, f"skipped, because it repeats line {first.number}")
        return by_id

    def _check(self, lines: Sequence[Line], in_file: dict[str, Line]) -> list[Line]:
        """Returns the new lines."""
        new, done = list[Line](), 0
        for batch in _batches(lines):
            reports = self._connection.execute(operations.LIST_COMPARE, inputs=[line.input for line in batch])
            for line, report in zip(batch, reports["listCompare"], strict=True):
                line.drop_links(set(report["deleted"]))
                self._deleted.update(report["deleted"])
                new += [line] if report["step"] == "ADD" else []
                self._summary.unchanged += report["step"] == "KEEP"
                self._summary.skipped += report["step"] == "SKIP"
                if report["warning"]:
                    self._warn(line, report["warning"])
                lost = [
                    f"It names {id}, which is neither in the file nor stored."
                    for id in report["missing"]
                    if id not in in_file
                ]
                self._faults += [Fault(line.number, message) for message in (*report["faults"], *lost)]
            done += len(batch)
            self._progress("Checking", done, len(lines))
        return new

    def _warn(self, line: Line, message: str) -> None:
        self._summary.warnings.append(f"{self._name}, line {line.number}: {message}.")


def _batches(lines: Sequence[Line]) -> Iterator[list[Line]]:
    return batches(lines, lambda line: len(json.dumps(line.input)), _BATCH, 900_000)
