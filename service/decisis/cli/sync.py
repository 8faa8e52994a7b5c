"""The sync command, and the syncs that other commands make unasked."""

import os
import sys
from dataclasses import asdict
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from decisis.cli.adr import print_written
from decisis.cli.common import AsJson, Author, Workspace, clear_errors, connected, print_json
from decisis.cli.imports import DateOrder, check_reading
from decisis.cli.progress import counted
from decisis.cli.terminal import plain
from decisis.client.defaults import author_for, workspace_for
from decisis.client.repository import read_config
from decisis.client.syncing import Stamp, shared_by
from decisis.model.errors import DecisisError, Forbidden, Invalid, Refusal, Unavailable
from decisis.model.home import Home

if TYPE_CHECKING:
    from decisis.client.connection import Connection
    from decisis.importers.sharing import Synced
    from decisis.model.settings import Settings

_NAMED = 20


class Step(StrEnum):
    IMPORT = auto()
    WRITE = auto()


def sync(
    folder: Annotated[Path | None, Argument(help="Of records. Default: the one that .decisis.json names.")] = None,
    workspace: Workspace = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would happen, and write nothing.")] = False,
    check: Annotated[
        bool, Option("--check", help="Write nothing, say how the files and Decisis differ, and exit with 1 if they do.")
    ] = False,
    date_order: Annotated[DateOrder | None, Option(help="As for `decisis import`.")] = None,
    encoding: Annotated[str | None, Option(help="As for `decisis import`.")] = None,
    author: Author = None,
    as_json: AsJson = False,
    unasked: Annotated[Step | None, Option(hidden=True)] = None,
) -> None:
    """Take in what changed in the repository's records, and write to them what was recorded in Decisis.

    It exits with 1 if it had to leave a file alone.
    """
    from decisis.importers.sharing import Sync

    if unasked:
        with connected(as_json, flush_seconds=60, syncs=False) as (connection, settings):
            return sync_unasked(connection, settings, writes=unasked is Step.WRITE)
    with clear_errors(as_json):
        if folder and folder.is_file():
            raise Invalid(f"{folder} is a file. Name the folder of records, or use `decisis import`.")
        folder = folder or _records()
        if check:
            from decisis.importers.adr.folder import read_adrs

            reading = read_adrs(folder, date_order, encoding, {})
    if check:
        return check_reading(folder, reading, workspace, as_json=as_json)

    with connected(as_json, syncs=False) as (connection, settings):
        chosen, by = workspace_for(settings, workspace, folder, may_start=True), author_for(settings, author)
        with counted() as progress:
            job = Sync(connection, Home(settings.home), folder, chosen, by, date_order, encoding)
            synced = job.run(progress, dry_run=dry_run)
        if synced.written:
            synced.written.dry_run = dry_run
        if as_json:
            print_json({"workspace": chosen, "folder": str(folder), **asdict(synced)})
        elif not _print(synced, dry_run=dry_run):
            print(plain(f"There is nothing to sync between {folder} and {chosen}."))
        elif dry_run:
            print("Nothing was written.")
    if synced.written and synced.written.left and not dry_run:
        raise Exit(1)
    return None


def _records() -> Path:
    if (config := read_config(Path.cwd())) and config.records:
        return Path(os.path.relpath(config.records))
    raise Invalid("No folder of records is set up here. Run `decisis setup`, or name one: `decisis sync docs/adr`.")


def _print(synced: "Synced", *, dry_run: bool) -> bool:
    """Returns whether anything was done."""
    lines, warnings = [], list(synced.warnings)
    if imported := synced.imported:
        add, update = ("Would import", "Would take in") if dry_run else ("Imported", "Took in")
        verbs = {"add": add, "update": f"{update} changes to"}
        shown = imported.changes if dry_run else imported.changes[:_NAMED]
        lines = [f"{verbs[str(one['action'])]} {one['file']}: {one['label']}" for one in shown]
        if len(shown) < len(imported.changes):
            lines.append(f"… and {len(imported.changes) - len(shown):,} more.")
        if not lines and (imported.supersessions or imported.links or imported.unlinked):
            lines.append(f"{verbs['update']} the links between records.")
        lines += [f"Skipped {name}: {why}." for name, why in imported.skipped_files.items() if imported.imported]
        warnings += imported.warnings
    for line in lines:
        print(plain(line))
    for warning in warnings:
        print(f"Warning: {plain(warning)}", file=sys.stderr)
    return bool(synced.written and print_written(synced.written, sys.stdout)) or bool(lines)


def sync_unasked(connection: "Connection", settings: "Settings", *, writes: bool) -> None:
    """In a repository that was set up. It speaks on stderr, and never fails the command that it is part of."""
    try:
        config = shared_by(Path.cwd(), settings.workspace)
    except FileNotFoundError:
        return
    if not (config and config.records):
        return
    home, folder = Home(settings.home), Path(os.path.relpath(config.records))
    if (stamp := Stamp(home, folder, config.workspace)).is_current() and not writes:
        return
    from decisis.importers.sharing import Sync

    try:
        with counted() as progress:
            job = Sync(connection, home, folder, config.workspace, author_for(settings))

            def if_long(step: str, done: int, total: int) -> None:
                if total > _NAMED:
                    progress(step, done, total)

            synced = job.run(if_long, writes=writes, is_asked=False)
    except Forbidden:
        stamp.keep(b"")  # This key may only read or propose, so syncing is for somebody else.
    except DecisisError as error:
        if isinstance(error, Unavailable) and not writes:
            raise  # The command itself would only wait for the service again.
        causes = " ".join(map(str, error.faults[:3] if isinstance(error, Refusal) else [error]))
        print(plain(f"Warning: {folder} was not synced. {causes}"), file=sys.stderr)
    else:
        if synced.imported and (count := len(synced.imported.changes)):
            print(plain(f"Took in {count:,} new or changed record{'s' * (count > 1)} from {folder}."), file=sys.stderr)
        if synced.written:
            synced.written.warnings.clear()
            print_written(synced.written, sys.stderr, "Warning")
