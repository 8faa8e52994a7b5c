"""Turns a diff into short texts to review: its new dependencies, its commit messages and its added lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import TypeVar

from decisis.core.review.dependencies import added_dependencies, is_manifest
from decisis.core.review.patch import ChangedFile
from decisis.model.record_files import is_record_path

T = TypeVar("T")

# Each excerpt costs a search or a few, so these bound the time that a diff of any size takes.
MOST_DEPENDENCIES, MOST_COMMITS, MOST_PASSAGES = 100, 30, 60
_PASSAGE_WORDS, _FEWEST_WORDS, _MESSAGE_LENGTH = 60, 3, 1_500
_GENERATED = re.compile(
    r"(^|/)(node_modules|vendor|third_party|dist|__snapshots__)/"
    r"|(\.(lock|lockfile|sum|map|svg|snap|min\.js|min\.css|pb\.go)|[.-]lock\.(json|yaml|hcl)|_pb2\.py)$"
    r"|(^|/)(CHANGELOG|CHANGES|LICEN[CS]E|NOTICE|COPYING)[^/]*$"
)
# Addresses, licence headers and notes to linters are much the same in every file.
_BOILERPLATE = re.compile(
    r"\b\w+://\S+|\b(?:eslint-disable|noqa|SPDX-License|Copyright \(?[c\d]|This file is part of|Licensed under).*"
    r"|^.*(?:\bthe License\b|WARRANTIES|required by applicable law).*"
)
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\WA-Z_]*(?:['\u2019][a-z]+)?")
# A revert also quotes the very thing that it takes back.
_WRITTEN_BY_A_TOOL = re.compile(r'Merge (branch|pull|remote|tag|[0-9a-f]{40})|Revert "|(\S+: )?[Bb]ump \S+ from ')
_ROUTINE = frozenset(
    """a add and build bump changes chore ci cleanup comments commit dependencies dependency deps docs feat fix format
    initial lint new readme refactor release remove review test tests the typo update upgrade version wip""".split()  # noqa: SIM905
)
_TRAILER = re.compile(r"^(?:Decision|[\w-]+-(?:by|id)):.*", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Source:
    """The place in a change that brought up a finding."""

    path: str | None = None
    line: int | None = None
    dependency: str | None = None
    commit: str | None = None


@dataclass(frozen=True)
class Excerpt:
    text: str
    source: Source


@dataclass(frozen=True)
class Excerpts:
    excerpts: list[Excerpt] = field(default_factory=list)
    is_sampled: bool = False
    notes: list[str] = field(default_factory=list)
    """What had to be left out, in sentences."""


def excerpts_of(changed: Sequence[ChangedFile], written: Sequence[str], commits: Sequence[str | None] = ()) -> Excerpts:
    """The dependencies come first, and the added lines last."""
    # An ADR names all that it turns down, so its own lines would be warned of.
    files = [file for file in changed if not _GENERATED.search(file.path) and not is_record_path(file.path)]
    dependencies = {excerpt.text: excerpt for file in files for excerpt in _dependencies(file)}
    messages = [excerpt for text, commit in zip_longest(written, commits) if (excerpt := _message(text, commit))]
    by_file = [passages for file in files if not is_manifest(file.path) and (passages := list(_passages(file)))]
    # The files take turns, so that one long file does not crowd out the others.
    shares = (_spread(passages, -(-MOST_PASSAGES // len(by_file))) for passages in _spread(by_file, MOST_PASSAGES))
    passages = list(dict.fromkeys(filter(None, chain(*zip_longest(*shares), *by_file))))

    excerpts: list[Excerpt] = []
    gaps = []
    for name, total, sample in (
        ("new dependencies", len(dependencies), _spread(list(dependencies.values()), MOST_DEPENDENCIES)),
        ("commit messages", len(messages), _spread(messages, MOST_COMMITS)),
        ("passages of added lines", len(passages), passages[:MOST_PASSAGES]),
    ):
        excerpts += sample
        if len(sample) < total:
            gaps.append(f"{len(sample)} of {total:,} {name}")
    if cut := sum(file.is_cut for file in files):
        gaps.append(f"only a part of {cut:,} {'file' if cut == 1 else 'files'}")
    notes = [f"The diff is large, so it was sampled: {', '.join(gaps)}. All its paths were checked."] if gaps else []
    if binary := sum(file.is_binary and is_manifest(file.path) for file in files):
        notes.append(f"The patch shows {binary:,} of the manifests as binary, so their dependencies were not read.")
    return Excerpts(excerpts, bool(gaps), notes)


def _dependencies(file: ChangedFile) -> Iterator[Excerpt]:
    for package, line in added_dependencies(file).items():
        yield Excerpt(package, Source(file.path, line, dependency=package))


def _message(message: str, commit: str | None) -> Excerpt | None:
    text = _BOILERPLATE.sub("", _TRAILER.sub("", message)).strip()[:_MESSAGE_LENGTH]
    is_telling = set(re.findall(r"\w+", text.lower())) - _ROUTINE and not _WRITTEN_BY_A_TOOL.match(text)
    return Excerpt(text, Source(commit=commit)) if is_telling else None


def _passages(file: ChangedFile) -> Iterator[Excerpt]:
    """Yields the words of each run of new lines. A line that was only moved or indented is not new."""
    removed = set(file.removed)
    runs: list[tuple[int, list[str]]] = []
    for number, line in file.added.items():
        if not runs or number - 1 not in file.added or len(runs[-1][1]) >= _PASSAGE_WORDS:
            runs.append((number, []))
        if line not in removed:
            runs[-1][1].extend(_WORD.findall(_BOILERPLATE.sub(" ", line)))
    for number, words in runs:
        if len(words) >= _FEWEST_WORDS:
            yield Excerpt(" ".join(words), Source(file.path, number))


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    """Takes so many at even steps, so that the same diff always gives the same sample."""
    return items if len(items) <= count else [items[step * len(items) // count] for step in range(count)]
