"""import."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from decisis.cli.common import AsJson, Author, Workspace, clear_errors, connected, print_json
from decisis.cli.terminal import plain
from decisis.errors import Invalid

if TYPE_CHECKING:
    from decisis.importers.importing import Summary


def import_file(
    path: Annotated[Path, Argument(help="A JSON Lines file, with one decision on each line.")],
    workspace: Workspace = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Import a list of decisions. A second run adds only what is missing."""
    from decisis.cli.waiting import counted
    from decisis.client.defaults import author_for, workspace_for
    from decisis.importers.importing import Import
    from decisis.importers.jsonl import read_jsonl
    from decisis.importers.records import FileRefused

    with clear_errors(as_json):
        records, faults = read_jsonl(path)
        if not records:
            raise FileRefused(str(path), faults) if faults else Invalid(f"{path} holds no decisions: it is empty.")

    with connected(as_json) as (connection, settings):
        # A pipe, such as /dev/stdin, is in no project's folder.
        chosen = workspace_for(settings, workspace, path.resolve().parent if path.is_file() else None)
        for record in records if workspace else ():
            record.input["workspace"] = chosen
        with counted() as progress:
            summary = Import(connection, str(path), chosen, author_for(settings, author), progress).run(records, faults)
        if as_json:
            print_json(asdict(summary))
        else:
            _print_summary(summary, sorted({record.input["workspace"] for record in records}))


def _print_summary(summary: "Summary", workspaces: list[str]) -> None:
    for warning in summary.warnings:
        print(f"Warning: {plain(warning)}", file=sys.stderr)
    added = f"{_so_many(summary.imported, 'decision')} with {_so_many(summary.supersessions, 'supersession')}"
    sentences = [f"Imported {added} into {', '.join(workspaces)}."]
    if summary.unchanged:
        sentences.append(f"{summary.unchanged:,} {'was' if summary.unchanged == 1 else 'were'} there already.")
    if summary.skipped:
        sentences.append(f"Skipped {summary.skipped:,}.")
    print(plain(" ".join(sentences)))


def _so_many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
