"""The review and cite commands, and the text of a review wherever a command prints one."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option
from typer.core import TyperCommand

from decisis.cli.common import AsJson, Author, Subjects, clear_errors, connected, print_json
from decisis.cli.progress import steps
from decisis.cli.review_formats import Format, print_review
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.client.defaults import author_for, default_workspace
from decisis.client.repository import repository_root
from decisis.client.results import Review
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid
from decisis.model.globs import inside_repository
from decisis.model.progress import Step

if TYPE_CHECKING:
    from typer._click import Context

    from decisis.client.changes import ChangeInput

_BEFORE_LOGGING = """
If you go ahead, say in `decisis log` how you respond: cite a decision with --informed-by ID, replace it with
--supersedes ID, or log an exception to it with --exception TYPE --policy ID."""
_AFTER_LOGGING = """
To respond, do one of these:
  cite it            decisis cite {id} ID
  supersede it       decisis supersede ID {id}
  log an exception   decisis log LABEL --exception TYPE --policy ID --supersedes {id}"""
# A shorter patch is reviewed before anybody wonders.
_LONG_PATCH = 20_000
_ACKNOWLEDGE = (
    "To acknowledge a finding, end a commit message with the line `Decision: ID`. "
    "A record's number will do if no other has it."
)
_COULD_NOT_LOOK = 4


class Failure(StrEnum):
    WARNING = auto()
    GOVERNED = auto()


_FAILURES = {Failure.WARNING: "Warnings", Failure.GOVERNED: "Decisions that govern the files"}


class ReviewCommand(TyperCommand):
    """Typer has no option whose value may be left out, so a bare --diff gets its default here."""

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        pairs = zip(args, [*args[1:], "-"], strict=False)
        words = ["--diff=HEAD" if word == "--diff" and after.startswith("-") else word for word, after in pairs]
        return super().parse_args(ctx, words)


def review(
    proposal: Annotated[list[str] | None, Argument(help="What you are about to do, in plain words.")] = None,
    subject: Subjects = None,
    path: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A file or folder whose decisions you want. Repeatable.")
    ] = None,
    diff: Annotated[
        str | None, Option(metavar="[REF]", help="Review what changed since REF, or else what is not committed.")
    ] = None,
    staged: Annotated[bool, Option("--staged", help="Review what is staged for the next commit.")] = False,
    message_file: Annotated[Path | None, Option(help="With --staged, the file that has the commit's message.")] = None,
    first: Annotated[
        int | None,
        Option("--first", "--limit", "-n", min=1, max=100, help="How many findings. Default: 3, or 10 with files."),
    ] = None,
    workspace: Annotated[
        list[str] | None, Option("--workspace", "-w", help="Repeatable. Default: all, or with files the repository's.")
    ] = None,
    fail_on: Annotated[
        list[Failure] | None,
        Option(help="Exit with 1 on such an unacknowledged finding, and with 4 if it could not look. Repeatable."),
    ] = None,
    output: Annotated[Format, Option("--format", help="How to print the findings.")] = Format.TEXT,
    as_json: AsJson = False,
) -> None:
    """Say what earlier decisions have on record about a plan, a file or a change.

    It tells what failed, was turned down, was replaced or stands, and which decisions govern the files.
    """
    is_change = staged or diff is not None
    is_about_files = is_change or bool(path)
    for is_wrong, advice in (
        (not proposal and not is_about_files, "there is nothing to review. Give a plan, --path, --diff or --staged."),
        (staged and diff is not None, "--diff and --staged are two different changes. Give one of them."),
        (diff == "", "the REF of --diff is empty. Name a branch, tag or commit."),
        (message_file and not staged, "--message-file needs --staged."),
        (as_json and output not in (Format.TEXT, Format.JSON), "--json and --format disagree. Give one of them."),
    ):
        if is_wrong:
            raise BadParameter(advice)
    output = Format.JSON if as_json else output
    first = first or (10 if is_about_files else 3)

    with _as_check(bool(fail_on)), clear_errors(output is Format.JSON):
        files = [file for given in path or () for file in _files_at(given)]
        change = _change(diff, message_file) if is_change else None
    with _as_check(bool(fail_on)), connected(output is Format.JSON) as (connection, settings):
        # A glob starts at the root of its own repository, and says nothing about another's files.
        workspaces = workspace or [default_workspace(settings) if is_about_files else ALL_WORKSPACES]
        with steps() as report:
            if change and len(change["patch"]) > _LONG_PATCH:
                report(Step("Reviewing the change"))
            ask = partial(
                connection.execute,
                operations.REVIEW,
                proposal=" ".join(proposal) if proposal else None,
                subjects=subject,
                paths=files,
                change=change,
                workspaces=None if ALL_WORKSPACES in workspaces else workspaces,
                first=first,
            )
            found, waiting = ask()["review"], math.inf
            # A check waits for as long as the index gains.
            while fail_on and 0 < found["unindexed"] < waiting:
                report(Step("Waiting for the search index"))
                waiting, found = found["unindexed"], ask()["review"]
        print_review(found, output)
        if output is Format.TEXT and found["findings"] and not is_about_files:
            print(_BEFORE_LOGGING)
    counts = {Failure.WARNING: found["open"]["warning"], Failure.GOVERNED: found["open"]["governed"]}
    if failed := [f"{_FAILURES[kind]}: {counts[kind]}." for kind in fail_on or () if counts[kind]]:
        print("The review fails.", *failed, *([_ACKNOWLEDGE] if is_change else []), file=sys.stderr)
        raise Exit(1)
    if fail_on and found["gaps"]:
        print("The review fails, because it could not look at everything.", *map(plain, found["gaps"]), file=sys.stderr)
        raise Exit(_COULD_NOT_LOOK)


@contextmanager
def _as_check(is_check: bool) -> Iterator[None]:
    """A check exits with 1 for a finding, so an error, such as an unknown ref or an absent service, must not."""
    try:
        yield
    except Exit as exit:
        raise Exit(_COULD_NOT_LOOK if is_check else exit.exit_code) from None


def _change(ref: str | None, message_file: Path | None) -> "ChangeInput":
    from decisis.client.changes import Repository

    if (root := repository_root(Path.cwd())) is None:
        raise Invalid("This folder is in no git repository, so it has no change to review. Run the command in one.")
    return Repository(root).staged(message_file) if ref is None else Repository(root).since(ref)


def _files_at(given: Path) -> list[str]:
    """Returns paths from the repository's root. A file need not exist, and a folder stands for the files in it."""
    from decisis.client.changes import Repository

    repository = repository_root(Path.cwd())
    root, absolute = repository or Path.cwd().resolve(), Path(os.path.normpath(given.absolute()))
    # Git knows a link by its own name.
    path = absolute.resolve() if absolute.is_dir() else absolute.parent.resolve() / absolute.name
    if not path.is_relative_to(root):
        raise Invalid(f"{given} is outside {root}. Run the command in the repository that holds it.")
    name = path.relative_to(root).as_posix()
    return list(filter(_can_be_sent, Repository(root).files_in(name))) if repository and path.is_dir() else [name]


def _can_be_sent(file: str) -> bool:
    """Git allows names, such as ~/a, that would leave the repository on another system."""
    try:
        return bool(inside_repository(file))
    except ValueError:
        print(plain(f"No glob can name {file}, so it was left out."), file=sys.stderr)
        return False


def cite(
    decision: Annotated[str, Argument(help="The id of the decision.")],
    evidence: Annotated[list[str], Argument(help="The ids of the decisions or notes that it takes into account.")],
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Record that a decision takes earlier ones into account."""
    with connected(as_json) as (connection, settings):
        edges = [
            {"from": id, "to": decision, "type": "INFORMED", "author": author_for(settings, author)} for id in evidence
        ]
        connection.execute(operations.GRAPH_ADD, edges=edges)
        if as_json:
            return print_json({"id": decision, "informedBy": evidence})
        return print(plain(f"{decision} cites {', '.join(evidence)}."))


def print_review_of(id: str, found: Review | None) -> None:
    """Prints the review of a decision that has just been logged. None means that it could not be made."""
    if found is None:
        print("It was stored unreviewed, because the review failed or took too long. Try `decisis review`.")
        return
    if found["findings"]:
        print()
    print_review(found, Format.TEXT, says_nothing_found=False)
    if found["findings"]:
        print(_AFTER_LOGGING.format(id=plain(id)))
