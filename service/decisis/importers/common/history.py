"""Asks git when files and lines were first committed. Without git or a history, nothing is known."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from decisis.client.git import Git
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
