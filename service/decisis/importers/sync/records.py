"""Sends the records of a reading to the service, which matches and merges them, and sums up its answers."""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.common.records import Reading, Record
from decisis.importers.sync.append import Summary
from decisis.importers.sync.batches import batches, wait_until_searchable
from decisis.model.progress import Progress
from decisis.model.records import Fault, FileRefused, digest, outcome_digest

if TYPE_CHECKING:
    from decisis.client.results import SyncReport, SyncReportDifferences, SyncReportRecords

# Their outlines take up to half of a request.
_PART_RECORDS = 2_000
_TEXTS, _TEXT_BYTES = 1_000, 2_000_000


@dataclass
class SyncSummary(Summary):
    updated: int = 0
    links: int = 0
    unlinked: int = 0
    changes: list[dict[str, str | int]] = field(default_factory=list)
    """For each record that is new or updated: its id, label, file, line and action."""
    records: list["Preview"] = field(default_factory=list)
    skipped_files: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preview:
    """How a record was read, so that a dry run can show a misreading."""

    id: str
    label: str
    file: str
    line: int
    status: str
    date: str | None
    date_is_inferred: bool
    superseded_by: list[dict[str, str]]


class Request:
    """A RecordsInput, for all the records of a reading or for some that link to no others."""

    def __init__(self, reading: Reading, workspace: str, records: Sequence[Record] | None = None) -> None:
        self.records = reading.records if records is None else records
        positions = {record: position for position, record in enumerate(self.records)}
        self._outlines = [_outline(record, positions) for record in self.records]
        self._head = {
            "workspace": workspace,
            "name": reading.name,
            "folder": reading.folder,
            "isSheet": bool(reading.columns),
            "isWhole": len(self.records) == len(reading.records),
            "absentFiles": [{"path": path, "branch": branch} for path, branch in reading.versions.absent.items()],
            "hasOtherVersions": reading.versions.has_others,
        }

    def input(self, texts: Container[Record] = (), *, metadata: Container[Record] = ()) -> dict[str, object]:
        def one(record: Record, outline: dict[str, object]) -> dict[str, object]:
            if record in metadata:
                return outline | {"decision": {"label": record.label, "metadata": record.metadata}}
            return outline | _texts(record) if record in texts else outline

        return {**self._head, "records": list(map(one, self.records, self._outlines))}

    def wanted(self, report: "SyncReport") -> list[list[Record]]:
        """The records whose texts the service asks for, in as many batches as that takes."""
        records = [record for record, one in zip(self.records, report["records"], strict=True) if one["needsText"]]
        return list(batches(records, lambda record: len(json.dumps(_texts(record))), _TEXTS, _TEXT_BYTES))


def import_records(
    connection: Connection,
    reading: Reading,
    workspace: str,
    author: str | None,
    progress: Progress,
    *,
    dry_run: bool,
    waits: bool = True,
) -> SyncSummary:
    """Nothing is written if any record is at fault. If it `waits`, it returns when the records are indexed."""
    summary = SyncSummary(workspace, dry_run=dry_run, skipped_files=reading.skipped_files, columns=reading.columns)
    compared = _compare(connection, reading, workspace, progress, both_ways=False, is_all=dry_run)
    warnings = list(reading.warnings)
    for request, [planned, *_] in compared:
        reports = [planned]
        is_idle = all(one["step"] not in ("ADD", "UPDATE") for one in planned["records"]) and not planned["refiled"]
        if not dry_run and (not is_idle or planned["supersessions"] or planned["links"] or planned["unlinked"]):
            reports, wanted = [], request.wanted(planned) or [[]]
            while wanted:
                answer = connection.execute(operations.RECORDS_SYNC, input=request.input({*wanted[0]}), author=author)
                reports.append(report := answer["recordsSync"]["report"])
                wanted = request.wanted(report)
                progress("Importing", len(request.records) - sum(map(len, wanted)), len(request.records))
        warnings += [warning for report in reports for warning in report["warnings"]]
        summary.supersessions += sum(report["supersessions"] for report in reports)
        summary.links += sum(report["links"] for report in reports)
        summary.unlinked += sum(report["unlinked"] for report in reports)
        labels = {one["id"]: record.label for record, one in zip(request.records, planned["records"], strict=True)}
        for record, *told in zip(request.records, *(report["records"] for report in reports), strict=True):
            _count(summary, record, next((one for one in told if one["step"] != "KEEP"), told[0]), labels)
    summary.warnings = list(dict.fromkeys(warnings))
    if waits and not dry_run:
        summary.warnings += wait_until_searchable(connection, progress, summary.imported)
    return summary


def differences(
    connection: Connection, reading: Reading, workspace: str, progress: Progress
) -> list["SyncReportDifferences"]:
    compared = _compare(connection, reading, workspace, progress, both_ways=True, is_all=True)
    found = (one for _, reports in compared for report in reports for one in report["differences"])
    return list({(one["id"], one["message"]): one for one in found}.values())


def _compare(
    connection: Connection, reading: Reading, workspace: str, progress: Progress, *, both_ways: bool, is_all: bool
) -> list[tuple[Request, list["SyncReport"]]]:
    """Raises for the faults of all parts. Unless `is_all`, texts that fit one sync are left for that to check."""

    def compare(request: Request, texts: Sequence[Record]) -> "SyncReport":
        answer = connection.execute(operations.RECORDS_COMPARE, input=request.input({*texts}), bothWays=both_ways)
        faults.update(Fault(**fault) for fault in answer["recordsCompare"]["faults"])
        return answer["recordsCompare"]

    faults, compared = set(reading.faults), []
    requests = [Request(reading, workspace, part) for part in _parts(reading.records)]
    for request in requests:
        reports, wanted = list["SyncReport"](), request.wanted(outlined := compare(request, ()))
        for batch in wanted if is_all or faults or len(wanted) > 1 or len(requests) > 1 else ():
            reports.append(compare(request, batch))
            progress("Checking", len(reports), len(wanted))
        compared.append((request, [outlined, *reports]))
    if faults:
        raise FileRefused(reading.name, list(faults))
    return compared


def _parts(records: list[Record]) -> Iterator[list[Record]]:
    """Splits a source that is too large for one request, and keeps together the records that link to each other."""
    if len(records) <= _PART_RECORDS:
        yield records
        return
    linked = defaultdict(list)
    for record in records:
        for link in record.links:
            linked[record].append(link.target)
            linked[link.target].append(record)
    part, seen = list[Record](), set[Record]()
    for first in records:
        reached = [first]
        while reached:
            if (record := reached.pop()) not in seen:
                seen.add(record)
                part.append(record)
                reached += linked[record]
        if part and (len(part) >= _PART_RECORDS or len(seen) == len(records)):
            yield part
            part = []


def _count(summary: SyncSummary, record: Record, told: "SyncReportRecords", labels: dict[str, str]) -> None:
    id, step = told["id"], told["step"]
    summary.imported += step == "ADD"
    summary.updated += step == "UPDATE"
    summary.unchanged += step == "KEEP"
    summary.skipped += step == "SKIP"
    if step in ("ADD", "UPDATE"):
        place: dict[str, str | int] = {"file": record.file, "line": record.line}
        summary.changes.append({"action": step.lower(), "id": id, "label": record.label, **place})
    if step not in ("SKIP", "IGNORE"):
        date, successors = (
            record.date or record.inferred_date,
            [{"id": id, "label": labels[id]} for id in told["successors"]],
        )
        preview = Preview(
            id, record.label, record.file, record.line, told["status"], date, date != record.date, successors
        )
        summary.records.append(preview)


def _outline(record: Record, positions: dict[Record, int]) -> dict[str, object]:
    values = {
        **record.fields,
        **{f"metadata.{key}": value for key, value in record.metadata.items()},
        "date": record.date,
        "outcome": [record.outcome, record.outcome_notes],
    }
    return {
        "file": record.file.encode(errors="replace").decode(),
        "line": record.line,
        "source": record.metadata["source"],
        "collection": record.collection,
        "name": record.name,
        "number": record.number,
        "id": record.id,
        "label": record.label,
        "status": record.status,
        "statusText": record.metadata.get("status", "")[:200],
        "date": record.date or record.inferred_date,
        "standing": record.standing,
        "isAskedFor": record.is_asked_for,
        "links": [
            {"relation": one.relation, "target": positions[one.target], "line": one.line} for one in record.links
        ],
        "said": {
            "digests": {name: digest(value) for name, value in values.items() if value},
            "options": {digest(text): chosen for text, chosen in record.options.items()},
            "reasons": {digest(text): digest(reason) for text, reason in record.reasons.items()},
            "outcomes": {one.key: outcome_digest(one.result, one.notes) for one in record.outcomes},
        },
    }


def _texts(record: Record) -> dict[str, object]:
    outcomes = [
        {"key": one.key, "result": one.result, "notes": one.notes, "createdAt": one.at.isoformat()}
        for one in record.outcomes
    ]
    return {"decision": _decision(record), "outcomes": outcomes}


def _decision(record: Record) -> dict[str, object]:
    options = record.options.items()
    given = {
        **record.fields,
        "status": None,
        "author": record.author,
        "createdAt": record.created_at or record.date or record.inferred_date,
        "options": [
            {"label": text, "rationale": record.reasons.get(text), "chosen": chosen} for text, chosen in options
        ],
        "outcome": record.outcome,
        "outcomeNotes": record.outcome_notes,
        "metadata": record.metadata,
    }
    return {name: value for name, value in given.items() if value or name == "label"}
