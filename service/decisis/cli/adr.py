"""The command that writes decisions back to a folder of ADRs."""

import sys
from dataclasses import asdict
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Argument, BadParameter, Exit, Option

from decisis.cli.common import AsJson, Author, Workspace, connected, print_json
from decisis.cli.imports import DateOrder
from decisis.cli.progress import counted
from decisis.cli.terminal import plain
from decisis.client.defaults import author_for, workspace_for
from decisis.client.repository import read_config
from decisis.model.home import Home

if TYPE_CHECKING:
    from decisis.importers.writing.writer import WriteSummary


class Style(StrEnum):
    MADR = auto()
    NYGARD = auto()


def write(
    folder: Annotated[Path, Argument(help="The folder of ADRs. It is made if need be.")],
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Default: all but open proposals.")] = None,
    workspace: Workspace = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would happen, and write nothing.")] = False,
    style: Annotated[Style | None, Option(help="Of new files. Default: the folder's, or else madr.")] = None,
    subjects: Annotated[
        bool, Option("--subjects", help="Put the subjects of the named decisions into their new files.")
    ] = False,
    date_order: Annotated[DateOrder | None, Option(help="As for `decisis import`.")] = None,
    encoding: Annotated[str | None, Option(help="As for `decisis import`.")] = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Write decisions as ADRs, and bring the files up to date.

    It exits with 1 if it had to leave a file alone.
    """
    from decisis.importers.sharing import taking_turns
    from decisis.importers.writing.draft import Source
    from decisis.importers.writing.writer import Writer

    if subjects and not ids:
        raise BadParameter("a decision that has subjects is written only if you name it. Give its ID with --subjects.")
    with connected(as_json, syncs=False) as (connection, settings), taking_turns(Home(settings.home)):
        source = Source(folder, date_order, encoding)
        chosen, config = workspace_for(settings, workspace, source.folder), read_config(source.folder)
        is_shared = config is not None and config.records == source.folder.resolve()
        writer = Writer(connection, source, chosen, ids or [], style, is_shared=is_shared, with_subjects=subjects)
        writer.summary.dry_run = dry_run
        if not dry_run:
            with counted() as progress:
                writer.write(author_for(settings, author), progress)
        if as_json:
            print_json(asdict(writer.summary))
        elif not print_written(writer.summary, sys.stdout):
            print(plain(f"{chosen} has nothing to write to {folder}."))
        elif dry_run:
            print("Nothing was written.")
    if writer.summary.left:
        raise Exit(1)


def print_written(summary: "WriteSummary", stream: TextIO, severity: str = "Error") -> bool:
    """Returns whether there was anything to write."""
    write, change = ("Would write", "Would change") if summary.dry_run else ("Wrote", "Changed")
    lines = [
        *(f"{write} {new['file']}: {new['label']}" for new in summary.written),
        *(f"{change} the status in {old['file']} to: {old['status']}" for old in summary.changed),
        *(f"{change} {old['file']}" for old in summary.updated),
        *(f"{write} {outcome['file']}" for outcome in summary.outcomes),
    ]
    for line in lines:
        print(plain(line), file=stream)
    for warning in summary.warnings:
        print(f"Warning: {plain(warning)}", file=sys.stderr)
    for left in summary.left:
        what = f"{left['id']} is not written"
        if left["file"]:
            what = f"{left['file']} is behind Decisis, and is left alone"
        print(plain(f"{severity}: {what}: {left['reason']}."), file=sys.stderr)
    return bool(lines or summary.left)
