"""The erase command."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, confirm, prompt

from decisis.cli.common import AsJson, Author, clear_errors, connected, print_json
from decisis.cli.progress import counted
from decisis.cli.terminal import print_line
from decisis.client import operations, results
from decisis.client.defaults import author_for
from decisis.client.repository import read_config
from decisis.model.errors import Invalid
from decisis.model.text import count

if TYPE_CHECKING:
    from decisis.client.connection import Connection

_FOR_RULES = "Edit such a rule in its file, or take it out, and run `decisis rules apply`."
_FOR_TEXT = (
    "Change a rule's definition, and erase again. Ids, names and workspaces change only in an export that you edit "
    "and restore into an empty home, as docs/customers.md shows."
)


def erase(
    subject: Annotated[str | None, Option(help="Delete what is only about it, such as customer:acme.")] = None,
    text: Annotated[str | None, Option(metavar="-", help="Read a string from stdin, and take it out.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Erase a subject or a string for good, in every workspace. It shows what it will do, and asks."""

    with clear_errors(as_json):
        if (subject is None) == (text is None):
            raise Invalid("Give either --subject S or --text -.")
        if text not in (None, "-"):
            raise Invalid("Write `--text -` and give the string on stdin, which keeps it out of your shell's history.")
        text = text and _read_string()
    with connected(as_json, syncs=False) as (connection, settings):
        by = author_for(settings, author)
        plan = _run(connection, subject, text, by, dry_run=True)
        if not as_json:
            for verb, nodes in (("delete", plan["deleted"]), ("unlink", plan["shared"])):
                for node in nodes:
                    print_line(
                        (verb, "yellow"), (node["id"], "cyan"), (node["kind"].lower(), "dim"), (node["label"], "")
                    )
            for id in plan["changed"] if text else ():
                print_line(("change", "yellow"), (id, "cyan"))
            for place in plan["kept"]:
                print_line(("keep", "yellow"), (place, ""))
            if subject:
                print_line((f"Once it is erased, {subject} can never be used again.", ""))
        if not yes and (as_json or not sys.stdin.isatty()):
            raise Invalid(f"Nothing was erased. Add --yes to {_summary(plan, text, 'delete', 'take')}.", ["yes"])
        if not yes and not confirm(f"This will {_summary(plan, text, 'delete', 'take')}, and cannot be undone. Go on?"):
            print("Nothing was erased.")
            raise Exit(1)
        done = _run(connection, subject, text, by, dry_run=False)
        here = _records_that_hold(text or subject or "")
    files = [*here, *(file for file in done["files"] if not any(one.endswith(f"/{file}") for one in here))]
    if as_json:
        return print_json(
            {"deleted": done["deleted"], "changed": done["changed"], "kept": done["kept"], "files": files}
        )
    print(f"{_summary(done, text, 'Deleted', 'took' if subject else 'Took')}.")
    if subject:
        print("Other nodes keep their text. To take a name or an address out of that, run `decisis erase --text -`.")
    for place in done["kept"]:
        print_line((f"It is still in {place}." if text else f"It kept {place}, which may still apply.", "yellow"))
    if done["kept"]:
        print(_FOR_TEXT if text else _FOR_RULES)
    for file in files:
        print_line((f"Edit or delete {file}, which {'still has' if file in here else 'may still have'} it.", "yellow"))
    return None


def _read_string() -> str:
    if sys.stdin.isatty():
        return str(prompt("The string to erase", hide_input=True, err=True))
    try:
        lines = [line for line in sys.stdin.buffer.read().decode("utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise Invalid("The string on stdin is not UTF-8. Save it in that encoding, or type it.") from None
    if len(lines) != 1:
        raise Invalid(f"stdin has {count(len(lines), 'line')}. Give one string on one line, and run again for more.")
    return lines[0]


def _run(
    connection: "Connection", subject: str | None, text: str | None, author: str | None, *, dry_run: bool
) -> results.ErasurePage:
    """Joins all pages into one."""
    pages: list[results.ErasurePage] = []
    after, checked = None, 0
    total = sum(row["count"] for row in connection.execute(operations.STATUS)["status"]["counts"])
    with counted() as progress:
        while after or not pages:
            rest = {"dryRun": dry_run, "after": after, "author": author}
            if text:
                page = connection.execute(operations.TEXT_ERASE, text=text, **rest)["textErase"]["page"]
            else:
                page = connection.execute(operations.SUBJECT_ERASE, subject=subject, **rest)["subjectErase"]["page"]
            pages.append(page)
            after, checked = page["next"], checked + page["checked"]
            progress("Searching" if dry_run else "Erasing", checked, max(checked, total))
    deleted = {node["id"]: node for page in pages for node in page["deleted"]}
    return {
        "deleted": list(deleted.values()),
        "shared": [node for page in pages for node in page["shared"] if node["id"] not in deleted],
        "changed": list(dict.fromkeys(id for page in pages for id in page["changed"] if id not in deleted)),
        "kept": list(dict.fromkeys(place for page in pages for place in page["kept"])),
        "files": sorted({file for page in pages for file in page["files"]}),
        "checked": checked,
        "next": None,
    }


def _summary(page: results.ErasurePage, text: str | None, delete: str, take: str) -> str:
    changed = count(len(page["changed"]), "node")
    if text:
        return f"{take} the string out of {changed}, with all history"
    return f"{delete} {count(len(page['deleted']), 'node')}, and {take} the subject from {changed} that it shared"


def _records_that_hold(text: str) -> list[str]:
    """The store does not know of every file, nor of any once the erasure is done."""

    def folded(text: str) -> str:
        return " ".join(text.lower().split())

    config = read_config(Path.cwd())
    files = sorted(filter(Path.is_file, config.records.rglob("*"))) if config and config.records else []
    found = (file for file in files if folded(text) in folded(file.read_text("utf-8", "replace")))
    return [Path(os.path.relpath(file)).as_posix() for file in found]
