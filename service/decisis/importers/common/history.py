"""Asks git when files and lines were first committed, and where files went. Without git, nothing is known."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from decisis.client.git import Git
from decisis.client.repository import repository_root
from decisis.importers import PAGES
from decisis.model.errors import Invalid, SetupError
from decisis.model.times import read_time

_SECONDS = 30


def first_commits(folder: Path, files: Iterable[Path]) -> dict[Path, str]:
    """Returns the time of each file's first commit, following its renames."""
    if not (root := _git(folder, "rev-parse", "--show-toplevel")):
        return {}
    resolved = {file: file.resolve() for file in files}
    patterns = sorted({f":/*{file.suffix}" for file in resolved})
    listing = ("--reverse", "--topo-order", "-z", "--name-status", "--diff-filter=AR")
    times: dict[Path, str | None] = {}
    # A partial clone lacks the content by which an edited file is followed, but has enough for an exact rename.
    commits = list(_log(folder, *listing, "-M", "--", *patterns)) or _log(folder, *listing, "-M100%", "--", *patterns)
    for time, changes in commits:
        names = iter(changes.strip("\0\n").split("\0"))
        for kind in filter(None, names):
            first = times.get(Path(root, next(names)), time) if kind.startswith("R") else time
            times[Path(root, next(names))] = first
    return {file: time for file, path in resolved.items() if (time := times.get(path))}


def first_commits_of_lines(file: Path) -> dict[str, str]:
    """Returns the time at which each line's text first stood in the file."""
    times: dict[str, str | None] = {}
    patches = ("--follow", "-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color")
    for time, patch in _log(file.parent, *patches, "--", f":(literal){file.name}"):
        times |= {line[1:].lstrip("\ufeff").strip(): time for line in patch.split("\n") if line.startswith("+")}
    return {line: time for line, time in times.items() if time}


class Versions(NamedTuple):
    has_others: bool
    """Whether the repository has another branch, worktree or remote."""
    absent: dict[str, str | None]
    """The pages that are not here, by their path from the root: each with a branch that has it, or None if removed."""


def other_versions(source: Path) -> Versions:
    """Only for a folder are absent pages looked for."""
    if (root := repository_root(source)) is None:
        return Versions(False, {})
    worktrees = [block.split("\n") for block in _git(root, "worktree", "list", "--porcelain").strip().split("\n\n")]
    branches = _git(root, "for-each-ref", "--format=%(HEAD)", "refs/heads", "refs/remotes")
    # If git fails, nothing can be ruled out.
    has_others = len(worktrees) > 1 or worktrees == [[""]] or " " in branches or bool(_git(root, "remote"))
    if source.is_file():
        return Versions(has_others, {})
    folder = source.resolve().relative_to(root)
    names = ("--no-renames", "-z", "--name-only")
    within = ("--", f":(literal){folder.as_posix()}")
    log = ("log", "--no-show-signature", "--no-follow", *names)
    removed = _git(root, *log, "--format=", "--diff-filter=D", *within)
    removed += "\0" + _git(root, "diff", *names, "--diff-filter=D", "HEAD", *within)
    absent: dict[str, str | None] = dict.fromkeys(name.strip("\n") for name in removed.split("\0"))
    others = ("--format=%x01%S", "--diff-filter=A", "--branches", "--remotes", "--not", "HEAD")
    for commit in _git(root, *log, *others, *within).split("\1")[1:] if has_others else ():
        branch, *added = (name.strip("\n") for name in commit.split("\0"))
        # A branch that was squashed into this one still has what was removed here since.
        absent = dict.fromkeys(added, branch.removeprefix("refs/heads/").removeprefix("refs/remotes/")) | absent
    for place, *lines in worktrees if len(worktrees) > 1 else ():
        other = Path(place.removeprefix("worktree "))
        branch = next(
            (line.removeprefix("branch refs/heads/") for line in lines if line.startswith("branch ")), other.name
        )
        absent = {page.relative_to(other).as_posix(): branch for page in (other / folder).rglob("*")} | absent
    pages = {path: branch for path, branch in absent.items() if path.lower().endswith(PAGES) and path.isprintable()}
    return Versions(has_others, {path: branch for path, branch in sorted(pages.items()) if not (root / path).exists()})


def _log(folder: Path, *arguments: str) -> Iterator[tuple[str | None, str]]:
    """The oldest commit of a shallow clone seems to add everything, so it has no time."""
    is_shallow = _git(folder, "rev-parse", "--is-shallow-repository") == "true"
    log = _git(folder, "log", "--no-show-signature", "--no-relative", "--root", "--format=%x00%x01%aI %P", *arguments)
    for commit in log.split("\0\1")[1:]:
        head, _, changes = commit.partition("\n")
        time, *parents = head.strip("\0").split()
        yield None if is_shallow and not parents else read_time(time), changes


def _git(folder: Path, *arguments: str) -> str:
    try:
        return Git(folder, is_offline=True, seconds=_SECONDS).text(*arguments)
    except (Invalid, SetupError):
        return ""
