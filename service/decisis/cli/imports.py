"""The import command."""

import sys
from dataclasses import asdict
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from decisis.cli.common import AsJson, Workspace, clear_errors, connected, print_json
from decisis.cli.progress import counted
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.client.defaults import author_for, workspace_for
from decisis.importers import PAGES, SHEETS, WORKBOOKS
from decisis.model.enums import Role
from decisis.model.errors import Invalid
from decisis.model.text import count

if TYPE_CHECKING:
    from decisis.client.connection import Connection
    from decisis.importers.common.records import Reading
    from decisis.importers.sync.append import Summary
    from decisis.importers.sync.records import SyncSummary


class DateOrder(StrEnum):
    DMY = auto()
    MDY = auto()
    YMD = auto()


def import_file(
    path: Annotated[
        Path | None,
        Argument(help="A folder of ADRs or proposals, one such file, a CSV, TSV or xlsx file, or JSON Lines."),
    ] = None,
    git: Annotated[
        bool, Option("--git", help="Read the trailers of the commits in this repository, or in the one at PATH.")
    ] = False,
    workspace: Workspace = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would happen, and write nothing.")] = False,
    check: Annotated[
        bool, Option("--check", help="Write nothing, say how the files and Decisis differ, and exit with 1 if they do.")
    ] = False,
    mapping: Annotated[
        list[str] | None, Option("--map", metavar="COLUMN=FIELD", help="The field that a column fills. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, Option(help="Of a workbook. Default: the one most like a decision log.")] = None,
    date_order: Annotated[DateOrder | None, Option(help="How to read a date such as 03/04/2024.")] = None,
    encoding: Annotated[str | None, Option(help="Of ADRs or CSV. Default: UTF-8, else Windows-1252.")] = None,
    author: Annotated[str | None, Option(help="The author of the records that name none.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import ADRs, a decision log or a list of decisions. A second run duplicates nothing."""
    with clear_errors(as_json):
        if path is None and not git:
            raise Invalid("Name a file or a folder to import, or pass --git.")
        if git and (mapping or sheet or check or date_order or encoding):
            raise Invalid("--git reads commits, so leave out --map, --sheet, --check, --date-order and --encoding.")
        path = path or Path()
        suffix = "/" if path.is_dir() else path.suffix.lower()
        is_adrs = suffix in ("/", *PAGES)
        if suffix in (".xls", ".ods", ".numbers"):
            raise Invalid(f"{suffix} files cannot be read. Save {path} as xlsx or CSV.")
        if not path.exists():
            raise Invalid(f"{path} cannot be read: there is no such file or folder.")
        for flag, given, fits, meant_for in (
            ("--map", mapping, suffix in SHEETS, "CSV, TSV and xlsx files"),
            ("--sheet", sheet, suffix in WORKBOOKS, "xlsx files"),
            ("--check", check, is_adrs or suffix in SHEETS, "ADRs and spreadsheets"),
            ("--date-order", date_order, is_adrs or suffix in SHEETS, "ADRs and spreadsheets"),
            ("--encoding", encoding, is_adrs or suffix in SHEETS, "ADRs and spreadsheets"),
        ):
            if given and not fits:
                raise Invalid(f"{flag} is for {meant_for}, and by its name {path} is none. Leave the flag out.")

        if git:
            from decisis.importers.trailers import read_trailers

            reading = read_trailers(path)
        elif is_adrs:
            from decisis.importers.adr.folder import read_adrs

            reading = read_adrs(path, date_order, encoding, {} if check and path.is_dir() else None)
        elif suffix in SHEETS:
            from decisis.importers.sheets.sheet import read_sheet

            reading = read_sheet(path, mapping or (), date_order, encoding, sheet)
        else:
            return _import_list(path, workspace, author, dry_run=dry_run, as_json=as_json)
    if check:
        return check_reading(path, reading, workspace, as_json=as_json)
    return import_reading(path, reading, workspace, author, dry_run=dry_run, as_json=as_json)


def _import_list(path: Path, workspace: str | None, author: str | None, *, dry_run: bool, as_json: bool) -> None:
    from decisis.importers.jsonl import read_jsonl
    from decisis.importers.sync.append import Import
    from decisis.model.records import FileRefused

    records, faults = read_jsonl(path)
    if not records:
        raise FileRefused(str(path), faults) if faults else Invalid(f"{path} holds no decisions: it is empty.")

    with connected(as_json, syncs=False) as (connection, settings):
        # A pipe, such as /dev/stdin, is in no project's folder.
        chosen = workspace_for(settings, workspace, path.resolve().parent if path.is_file() else None, may_start=True)
        for record in records if workspace else ():
            record.input["workspace"] = chosen
        with counted() as progress:
            importing = Import(connection, str(path), chosen, author, progress)
            summary = importing.run(records, faults, dry_run=dry_run)
        _warn_a_proposer(connection, summary)
        if as_json:
            print_json(asdict(summary))
        else:
            _print_summary(summary, sorted({str(record.input["workspace"]) for record in records}), [])


def import_reading(
    path: Path, reading: "Reading", workspace: str | None, author: str | None, *, dry_run: bool, as_json: bool
) -> None:
    from decisis.importers.sync.records import import_records

    with connected(as_json, syncs=False) as (connection, settings):
        for record in reading.records:
            record.author = record.author or author
        chosen = workspace_for(settings, workspace, path if path.is_dir() else path.resolve().parent, may_start=True)
        if reading.columns and not as_json:
            print(plain("Columns: " + ", ".join(f"{name} -> {field}" for name, field in reading.columns.items())))
        with counted() as progress:
            summary = import_records(
                connection, reading, chosen, author_for(settings, author), progress, dry_run=dry_run
            )
        if dry_run and summary.changes and _role(connection) in (Role.READ, Role.PROPOSE):
            summary.warnings.append("The import itself needs a key with the role write.")
        if as_json:
            print_json(asdict(summary))
        else:
            _print_changes(summary, reading)


def _role(connection: "Connection") -> str:
    return connection.execute(operations.IDENTITY)["status"]["role"]


def _warn_a_proposer(connection: "Connection", summary: "Summary") -> None:
    if summary.imported and _role(connection) == Role.PROPOSE:
        summary.warnings.append(
            "This key may only propose, so each record is a proposal, and its supersessions pending."
        )


def check_reading(path: Path, reading: "Reading", workspace: str | None, *, as_json: bool) -> None:
    from decisis.importers.sync.records import differences

    with connected(as_json, syncs=False) as (connection, settings):
        chosen = workspace_for(settings, workspace, path if path.is_dir() else path.resolve().parent, may_start=True)
        with counted() as progress:
            found = differences(connection, reading, chosen, progress)
        if as_json:
            print_json({"workspace": chosen, "differences": found})
        elif found:
            for difference in found:
                print(plain(f"{difference['file'] or difference['id']}: {difference['message']}"))
            print(plain(f"{path} and {chosen} have {count(len(found), 'difference')}. Nothing was written."))
            for advice in dict.fromkeys(difference["remedy"] for difference in found):
                print(advice)
        else:
            print(plain(f"{path} and {chosen} agree."))
    if found:
        raise Exit(1)


def _print_changes(summary: "SyncSummary", reading: "Reading") -> None:
    for name, reason in summary.skipped_files.items():
        print(plain(f"Skipped {name}: {reason}."))
    options = {(record.file, record.line): record.options for record in reading.records}
    actions = {change["id"]: change["action"] for change in summary.changes}
    for record in summary.records if summary.dry_run else ():
        successors = " and ".join(f"{one['id']} ({one['label']})" for one in record.superseded_by)
        status = f"superseded by {successors}" if successors else record.status.lower()
        date = (record.date or "no date")[:10] + (" (inferred)" if record.date_is_inferred else "")
        print(plain(f"Would {actions.get(record.id, 'keep')} {record.id}: {record.label}"))
        print("  " + plain(f"{date}, {status}"))
        for option, is_chosen in options[record.file, record.line].items():
            print("  " + plain(f"{'chosen' if is_chosen else 'rejected'}: {' '.join(option.split())}"))
    sentences = [
        f"{f'Would {verb}' if summary.dry_run else done} {count(number, noun)}."
        for verb, done, number, noun in (
            ("update", "Updated", summary.updated, "decision"),
            ("add", "Added", summary.links, "link"),
            ("remove", "Removed", summary.unlinked, "link"),
        )
        if number
    ]
    _print_summary(summary, [summary.workspace], sentences)


def _print_summary(summary: "Summary", workspaces: list[str], more: list[str]) -> None:
    for warning in summary.warnings:
        print(f"Warning: {plain(warning)}", file=sys.stderr)
    added = f"{count(summary.imported, 'decision')} with {count(summary.supersessions, 'supersession')}"
    sentences = [f"{'Would import' if summary.dry_run else 'Imported'} {added} into {', '.join(workspaces)}.", *more]
    if summary.unchanged:
        sentences.append(f"{summary.unchanged:,} {'was' if summary.unchanged == 1 else 'were'} there already.")
    if summary.skipped:
        sentences.append(f"Skipped {summary.skipped:,}.")
    if summary.dry_run:
        sentences.append("Nothing was written.")
    print(plain(" ".join(sentences)))
