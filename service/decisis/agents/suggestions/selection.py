"""Picks the best candidates that nobody has dealt with, and words the list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from decisis.agents.suggestions.candidates import Candidate, from_commits, from_rules
from decisis.agents.tools.formatting import inline, shortened
from decisis.client.commits import is_shallow, read_commits
from decisis.client.git import Git
from decisis.model.errors import Invalid

if TYPE_CHECKING:
    from decisis.client import results

_MOST_COMMITS = 50_000
_SHOWN_LENGTH = 600
# It is as long as the shortest that git prints.
_HASH = re.compile(r"\b([0-9a-f]{7})[0-9a-f]*\b")
_TRAILERS = re.compile(r"^(?:Rejected:.*\||Ruled-out:)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Suggestions:
    candidates: list[Candidate]
    more: int
    notes: list[str]

    def lines(self) -> list[str]:
        listed = [
            line
            for number, one in enumerate(self.candidates, 1)
            for line in (
                f"{number}. {inline(shortened(one.title, _SHOWN_LENGTH))}",
                *([f"   {inline(shortened(one.text, _SHOWN_LENGTH))}"] if one.text else []),
                f"   Source: {inline(one.source)} ({inline(shortened(one.place, 100))})",
            )
        ]
        rest = [f"{self.more:,} more are less likely."] if self.more else []
        return [*(listed or ["Found no likely decisions that are not dealt with."]), *rest, *self.notes]


def suggestions(root: Path, stored_sources: Iterable[str], limit: int) -> Suggestions:
    dismissed = _dismissed_file(root)
    done = _hashes([*stored_sources, *(dismissed.read_text("utf-8").split() if dismissed.exists() else ())])
    commits = read_commits(root, "--no-merges", f"--max-count={_MOST_COMMITS}")
    stated = {commit.source for commit in commits if _TRAILERS.search(commit.body)}
    # A backport repeats a commit, and CLAUDE.md often repeats AGENTS.md.
    distinct: dict[tuple[str, str], Candidate] = {}
    for one in sorted([*from_commits(commits), *from_rules(root)], key=lambda one: -one.score):
        distinct.setdefault((re.sub(r"\s*\((backport )?#\d+\)", "", one.title), one.text[:100]), one)
    left = [one for one in distinct.values() if one.source not in stated and not _hashes([one.source]) & done]

    notes = []
    if waiting := len(_hashes(stated) - done):
        notes.append(f"`decisis import --git` loads the commits that state a decision in trailers: {waiting:,}.")
    if len(commits) == _MOST_COMMITS:
        notes.append(f"Only the latest {_MOST_COMMITS:,} commits were read.")
    if is_shallow(root):
        notes.append("This clone is shallow. `git fetch --unshallow` gets the older commits.")
    return Suggestions(left[:limit], len(left[limit:]), notes)


def sources_in(page: "results.DecisionSourcesQueryPage") -> list[str]:
    return [
        str(data["source"]) for one in page["nodes"] if isinstance(data := one["metadata"], dict) and "source" in data
    ]


def dismiss(root: Path, sources: Sequence[str]) -> None:
    if odd := [source for source in sources if not _HASH.search(source)]:
        raise Invalid(f"{odd[0]!r} is no suggestion's source. Give the hash at the end of one.")
    try:
        with _dismissed_file(root).open("a", encoding="utf-8") as file:
            file.writelines(f"{hash}\n" for hash in _hashes(sources))
    except OSError as error:
        raise Invalid(f"{error.filename} cannot be written: {error.strerror}.") from None


def _hashes(sources: Iterable[str]) -> set[str]:
    return {hash for source in sources for hash in _HASH.findall(source.rpartition("#")[2])}


def _dismissed_file(root: Path) -> Path:
    return root / Git(root).text("rev-parse", "--git-common-dir") / "decisis-dismissed"
