"""Finds the standing decisions that govern given files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, takewhile

from decisis.core.graph.listing import named_workspaces
from decisis.core.threads import in_thread
from decisis.model.globs import expand, matcher, normal_path
from decisis.model.limits import FILES, check_count
from decisis.store import Database

_WILDCARD = re.compile(r"\[.*\]|[*?]")


@dataclass(frozen=True, slots=True)
class _Pattern:
    """A glob without braces, and what rules out most files without running it."""

    glob: str
    way: tuple[str, ...]
    """Each folder down to that of the names before its first wildcard."""
    names: tuple[str, ...]
    """The later names that have no wildcard."""
    word: str
    """The longest text in a name that has one."""
    specificity: tuple[int, ...]


class _Files:
    def __init__(self, paths: Iterable[str]) -> None:
        self._normal = {given: normal_path(given) for given in paths}
        self._text = "\n".join(self._normal.values())
        self._under: dict[str, set[str]] = defaultdict(set)
        self._named: dict[str, set[str]] = defaultdict(set)
        self._matches: dict[str, list[str]] = {}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        self._under[""].update(self._normal)
        for given, path in self._normal.items():
            self._spellings[path.rstrip("/")].append(given)
            for depth, name in enumerate(names := path.split("/"), 1):
                self._under["/".join(names[:depth])].add(given)
                self._named[name].add(given)

    def matching(self, pattern: _Pattern) -> Sequence[str]:
        if not (files := self._under.get(pattern.way[-1])):
            return ()
        for name in pattern.names:
            files = files & self._named[name]
        if not files or pattern.word not in self._text:
            return ()
        if pattern.glob not in self._matches:
            self._matches[pattern.glob] = [
                given
                for given in files
                if pattern.word in (path := self._normal[given]) and matcher(pattern.glob)(path.encode())
            ]
        return self._matches[pattern.glob]

    def governed_by(self, pattern: _Pattern) -> Sequence[str]:
        """A path that the glob leads through is a folder, and stands for what is in it."""
        if self._spellings.keys().isdisjoint(pattern.way):
            return self.matching(pattern)
        return [*self.matching(pattern), *(given for one in pattern.way for given in self._spellings.get(one, ()))]


Rows = list[tuple[str, list[str]]]


async def governing(database: Database, files: Sequence[str], workspaces: list[str] | None) -> dict[str, list[str]]:
    """Maps the id of each decision that governs any of the files to those files, those that failed first, and
    then the most specific.
    """
    rows = await _rows(database, workspaces)
    ranked = await in_thread(database.tenant, "governing", lambda: _ranked(rows, _Files(files).governed_by))
    return {id: ranked[id] for id in await _in_force(database, list(ranked))}


async def overlapping(database: Database, globs: Sequence[str], workspaces: list[str] | None) -> list[str]:
    """Like `governing`, for globs. Two overlap if either matches the other, read as a path."""
    rows = await _rows(database, workspaces)

    def work() -> list[str]:
        asked = [pattern for glob in globs for pattern in _patterns(normal_path(glob))]
        check_count(asked, FILES, "filePatterns")
        files = _Files(pattern.glob for pattern in asked)
        stored = _Files(pattern.glob for _, paths in rows for glob in paths for pattern in _patterns(glob))
        inside = {glob for pattern in asked for glob in stored.matching(pattern)}
        return list(_ranked(rows, lambda one: [one.glob] if one.glob in inside else files.matching(one)))

    return await _in_force(database, await in_thread(database.tenant, "overlapping", work))


async def _rows(database: Database, workspaces: list[str] | None) -> Rows:
    [row] = await database.read("decisions/with_paths", workspaces=named_workspaces(workspaces))
    rows: Rows = row["decisions"]
    return rows


async def _in_force(database: Database, ids: list[str]) -> list[str]:
    """Without those whose record was removed. Those that failed come first, and otherwise the order is kept."""
    if not ids:
        return []
    [row] = await database.read("decisions/removed_or_failed", ids=ids)
    removed, failed = set(row["removed"]), set(row["failed"])
    return sorted((id for id in ids if id not in removed), key=lambda id: id not in failed)


def _ranked(rows: Rows, matching: Callable[[_Pattern], Sequence[str]]) -> dict[str, list[str]]:
    files: dict[str, set[str]] = defaultdict(set)
    best: dict[str, tuple[int, ...]] = {}
    for id, globs in rows:
        for glob in globs:
            for pattern in _patterns(glob):
                if matched := matching(pattern):
                    files[id].update(matched)
                    best[id] = max(best.get(id, ()), pattern.specificity)
    return {id: sorted(files[id]) for id in sorted(sorted(best), key=best.__getitem__, reverse=True)}


@lru_cache(maxsize=100_000)
def _patterns(glob: str) -> tuple[_Pattern, ...]:
    """A glob that is not valid matches nothing. `context` takes any text, and Neo4j Browser can store it."""
    try:
        return tuple(map(_pattern, expand(glob)))
    except ValueError:
        return ()


def _pattern(glob: str) -> _Pattern:
    names = glob.rstrip("/").split("/")
    plain = [name for name in names if not _WILDCARD.search(name)]
    folder = list(takewhile(plain.__contains__, names))
    words = [word for name in names if name not in plain for word in _WILDCARD.split(name)]
    # More names without a wildcard win, then more characters that are not one, then fewer `**`.
    specificity = len(plain), sum(map(len, [*plain, *words])), -names.count("**")
    way = tuple(accumulate(folder or [""], "{}/{}".format))
    return _Pattern(glob, way, tuple(plain[len(folder) :]), max(words, key=len, default=""), specificity)
