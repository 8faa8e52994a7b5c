"""Turns a diff into short texts to review: its new dependencies, its commit messages and its added lines."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import TypeVar

from decisis.core.review.code import is_code
from decisis.core.review.dependencies import added_dependencies, may_have_dependencies
from decisis.core.review.patch import LINE_LENGTH, ChangedFile
from decisis.model.manifests import manifest_format
from decisis.model.record_files import is_record_path
from decisis.model.text import listed

T = TypeVar("T")

# Each passage costs a search, so these bound the time that a diff of any size takes.
MOST_MESSAGES, MOST_PASSAGES = 30, 60
_PASSAGE_WORDS, _FEWEST_WORDS, _MESSAGE_LENGTH = 60, 3, 1_500
_DATA = (".json", ".jsonl", ".ndjson", ".ipynb", ".xml", ".html", ".sql")
# Some language has each of these endings too, but a binary file with one is a translation, a picture or the like.
_ASSETS = (".mo", ".eps", ".ps", ".pack", ".sig", ".nc", ".cdf", ".bc")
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
WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\WA-Z_]*(?:['\u2019][a-z]+)?")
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
    lines: tuple[int, ...] = ()
    """The numbers of a passage's new lines."""
    is_code: bool = False


@dataclass(frozen=True)
class Excerpts:
    excerpts: list[Excerpt] = field(default_factory=list)
    files: list[ChangedFile] = field(default_factory=list)
    """Those with lines that somebody wrote, apart from manifests."""
    sampling: str | None = None
    """A sentence on the prose that was left out."""
    gaps: list[str] = field(default_factory=list)
    """Sentences on the dependencies and the code that could not be read."""


def excerpts_of(changed: Sequence[ChangedFile], written: Sequence[str], commits: Sequence[str | None] = ()) -> Excerpts:
    """The dependencies come first, and the added lines last."""
    # An ADR names all that it turns down, so its own lines would be warned of.
    files = [file for file in changed if not _GENERATED.search(file.path) and not is_record_path(file.path)]
    dependencies = {excerpt.text: excerpt for file in files for excerpt in _dependencies(file)}
    messages = [excerpt for text, commit in zip_longest(written, commits) for excerpt in _message(text, commit)]
    worded = [file for file in files if file.added and not manifest_format(file.path)]
    by_file = [passages for file in worded if (passages := list(_passages(file)))]
    # The files take turns, so that one long file does not crowd out the others.
    shares = (_spread(passages, -(-MOST_PASSAGES // len(by_file))) for passages in _spread(by_file, MOST_PASSAGES))
    passages = list(dict.fromkeys(filter(None, chain(*zip_longest(*shares), *by_file))))

    excerpts, sampled = list(dependencies.values()), []
    for name, total, sample in (
        ("passages of commit messages", len(messages), _spread(messages, MOST_MESSAGES)),
        ("passages of added lines", len(passages), passages[:MOST_PASSAGES]),
    ):
        excerpts += sample
        if len(sample) < total:
            sampled.append(f"{len(sample)} of {total:,} {name}")
    cut = [file.path for file in files if file.is_cut and _must_be_read(file.path)]
    partly = sum(file.is_cut or any(len(line) > LINE_LENGTH for line in file.added.values()) for file in files)
    if partly > len(cut):
        sampled.append(f"only a part of {partly:,} {'file' if partly == 1 else 'files'}")
    binary = [file.path for file in files if file.is_binary and not file.is_deleted]
    binary = [path for path in binary if _must_be_read(path) and not path.lower().endswith(_ASSETS)]
    gaps = [
        sentence.format(listed([json.dumps(path, ensure_ascii=False) for path in paths], 3))
        for paths, sentence in (
            (cut, "The patch lacks lines of {}. If the change is too large for one review, review it in parts."),
            (binary, "The patch shows {} as binary, so it was not read. Save it as UTF-8, or use `git diff --text`."),
        )
        if paths
    ]
    sampling = f"The diff is large, so it was sampled: {', '.join(sampled)}. All its paths were checked."
    return Excerpts(excerpts, worded, sampling if sampled else None, gaps)


def _must_be_read(path: str) -> bool:
    return may_have_dependencies(path) or (not path.lower().endswith(_DATA) and is_code(path))


def _dependencies(file: ChangedFile) -> Iterator[Excerpt]:
    for package, line in added_dependencies(file).items():
        yield Excerpt(package, Source(file.path, line, dependency=package))


def _message(message: str, commit: str | None) -> Iterator[Excerpt]:
    text = _BOILERPLATE.sub("", _TRAILER.sub("", message)).strip()
    if set(re.findall(r"\w+", text.lower())) - _ROUTINE and not _WRITTEN_BY_A_TOOL.match(text):
        for part in textwrap.wrap(text, _MESSAGE_LENGTH, replace_whitespace=False):
            yield Excerpt(part, Source(commit=commit))


def _passages(file: ChangedFile) -> Iterator[Excerpt]:
    """Yields the words of each run of new lines."""
    new = file.new_lines()
    runs: list[tuple[list[int], list[str]]] = []
    for number in file.added:
        if not runs or number - 1 not in file.added or len(runs[-1][1]) >= _PASSAGE_WORDS:
            runs.append(([], []))
        if words := WORD.findall(_BOILERPLATE.sub(" ", new.get(number, ""))):
            runs[-1][0].append(number)
            runs[-1][1].extend(words)
    for numbers, words in runs:
        if len(words) >= _FEWEST_WORDS:
            yield Excerpt(" ".join(words), Source(file.path, numbers[0]), tuple(numbers))


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    """Takes so many at even steps, so that the same diff always gives the same sample."""
    return items if len(items) <= count else [items[step * len(items) // count] for step in range(count)]
