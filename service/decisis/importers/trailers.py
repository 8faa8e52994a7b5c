"""Reads the decisions that commits state in trailers, as Lore and CommitLore write them.

History cannot be corrected, so nothing in a message is a fault.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from decisis.client.commits import Commit, Paragraph, is_shallow, read_commits, reverted, root_of
from decisis.client.git import Git
from decisis.importers.common.records import Link, Reading, Record, collection_name
from decisis.model.errors import Invalid, Refusal
from decisis.model.limits import JSON_BYTES, LABEL_LENGTH, LIST_ITEMS, NAME_LENGTH, TEXT_LENGTH, Globs, check
from decisis.model.records import Relation, digest
from decisis.model.text import headline
from decisis.model.times import read_time

_IDS = ("Lore-id", "Record-id")
_REJECTED = ("Rejected", "Ruled-out")
_CONSTRAINTS = ("Constraint", "Limit", "Directive", "Warn")
_LINKS = {"Supersedes": Relation.SUPERSEDES, "Follows": Relation.CITES, "Depends-on": Relation.CITES}
# Other commits use these words too, so they count only beside an id.
_WITH_AN_ID = (*_REJECTED, *_CONSTRAINTS, "Supersedes")
# The files of a wider commit are mostly not what its decision is about.
_MOST_FILES = 5
_ALWAYS_CHANGING = re.compile(r"(.*/)?(change(log|s)(\.(md|rst|txt))?|.*\.lock|.*-lock\.\w+|go\.sum)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Statement:
    """A commit's message, or one of several that were squashed into it."""

    commit: Commit
    title: str
    paragraphs: Sequence[Paragraph]
    is_squashed: bool = False

    def values(self, *keys: str) -> list[str]:
        return [value for one in self.paragraphs for key, value in one.trailers if key in keys and value]

    @property
    def name(self) -> str:
        """A rebase changes the hash, but none of these."""
        return next(iter(self.values(*_IDS)), "")[:NAME_LENGTH] or digest([self.commit.time, self.title])

    @property
    def is_a_decision(self) -> bool:
        has_reason = any("|" in value for value in self.values(*_REJECTED))
        return has_reason or bool(self.values("Ruled-out") or (self.values(*_IDS) and self.values(*_WITH_AN_ID)))


def read_trailers(folder: Path) -> Reading:
    root = root_of(folder)
    wanted = f"--grep=^(({'|'.join((*_IDS, *_REJECTED, *_LINKS))}):|This reverts commit)"
    commits = read_commits(root, "--extended-regexp", "--regexp-ignore-case", wanted)
    # Of a cherry-pick and its original, the later one stands, in the earlier one's place.
    named = {one.name: one for commit in reversed(commits) for one in _statements(commit)}
    linked = _links(named)
    replacing = {one for new, relation, old in linked if relation is Relation.SUPERSEDES for one in (new, old)}
    statements = [one for one in named.values() if one.is_a_decision or one in replacing]
    shallow = "This clone is shallow, so it lacks the older commits. `git fetch --unshallow` gets them."
    reading = Reading(str(root / ".git"), warnings=[shallow] if is_shallow(root) else [])
    if not statements:
        raise Invalid(
            " ".join([f"No commit in {root} has a trailer such as `Rejected: option | reason`.", *reading.warnings])
            + " `decisis suggest` lists the commits that may be decisions."
        )

    collection, undone = f"{collection_name(root)}/.git", reverted(commits)
    files = _files(root, {one.commit.hash for one in statements if not one.is_squashed})
    records = {one: _record(reading, one, collection) for one in statements}
    for statement, record in records.items():
        if statement.commit.hash in undone:
            record.fields["status"] = "DEPRECATED"
        with suppress(Refusal):
            record.fields["paths"] = check(Globs, files.get(statement.commit.hash, []))
    for new, relation, old in linked:
        # A commit that was reverted replaces nothing.
        if new in records and old in records and new.commit.hash not in undone:
            records[new].links.append(Link(relation, records[old], 1))
    for statement, record in records.items():
        if unknown := [name for name in _names(statement, "Supersedes") if name not in named]:
            reading.warn(record, f"it supersedes {unknown[0][:60]!r}, which is the id of no commit on this branch")
    reading.records = list(records.values())
    return reading


def _statements(commit: Commit) -> Iterator[_Statement]:
    paragraphs = commit.paragraphs
    ends = [at + 1 for at, one in enumerate(paragraphs) if any(key in _IDS for key, _ in one.trailers)]
    if len(ends) < 2:
        yield _Statement(commit, commit.subject, paragraphs)
        return
    # GitHub puts `* ` before each squashed subject.
    subjects = [at for at, one in enumerate(paragraphs) if one.text.startswith("* ") and "\n" not in one.text]
    starts = [0, *(subjects[1:] if len(subjects) >= len(ends) else ends[:-1])]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        title = paragraphs[start].text[2:] if start in subjects else commit.subject
        yield _Statement(commit, title, paragraphs[start + (start in subjects) : end], is_squashed=True)


def _names(statement: _Statement, key: str) -> list[str]:
    return [name.strip() for value in statement.values(key) for name in value.split(",")]


def _links(named: dict[str, _Statement]) -> list[tuple[_Statement, Relation, _Statement]]:
    """Only links to earlier statements count, so there is no cycle."""
    places = {name: place for place, name in enumerate(named)}
    return [
        (statement, relation, named[other])
        for name, statement in named.items()
        for key, relation in _LINKS.items()
        for other in _names(statement, key)
        if places.get(other, len(places)) < places[name]
    ]


def _record(reading: Reading, statement: _Statement, collection: str) -> Record:
    commit = statement.commit
    record = Record(commit.source, 1, collection, statement.name, metadata={"source": commit.source})
    record.author = " ".join(commit.author.split())[:NAME_LENGTH] or None
    with suppress(ValueError):
        record.date = read_time(commit.time)

    def fitting(text: str, length: int = TEXT_LENGTH) -> str:
        if len(text) > length:
            reading.warn(record, f"only the first {length:,} characters of a text are kept")
        return text[:length]

    constraints, others = list[str](), list[str]()
    for key, value in (trailer for one in statement.paragraphs for trailer in one.trailers):
        option, _, reason = (part.strip() for part in value.partition(" | " if " | " in value else "|"))
        if key in _REJECTED and 0 < len(option) <= LABEL_LENGTH and len(record.rejected) < LIST_ITEMS:
            record.rejected.append(option)
            record.reasons |= {option: fitting(reason)} if reason else {}
        elif not key.endswith("-by"):
            (constraints if key in _CONSTRAINTS else others).append(f"{key}: {value}")
    # JSON takes up to six bytes for a character.
    record.metadata |= {"trailers": fitting("\n".join(others), JSON_BYTES // 8)} if others else {}
    record.fields = {
        "label": headline(statement.title.strip() or commit.source, LABEL_LENGTH),
        "context": fitting("\n".join(constraints)),
        "rationale": fitting("\n\n".join(one.text for one in statement.paragraphs if not one.trailers)),
        "content": fitting(statement.title) if len(statement.title) > LABEL_LENGTH else "",
        # CommitLore's word for a record that a model made afterwards.
        "status": "PROPOSED" if "reconstructed" in statement.values("Provenance") else "ACTIVE",
    }
    for expiry in statement.values("Expires"):
        with suppress(ValueError):
            if date.fromisoformat(expiry) < datetime.now(UTC).date():
                record.fields["status"] = "DEPRECATED"
    return record


def _files(root: Path, hashes: set[str]) -> dict[str, list[str]]:
    """For each narrow commit, globs of the files that it added or changed."""
    listing = ("diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames", "--name-status")
    words = iter(Git(root, is_offline=True).text(*listing, stdin="".join(f"{one}\n" for one in hashes)).split("\0"))
    changes: dict[str, list[tuple[str, str]]] = {}
    for word in filter(None, words):
        if word in hashes:
            current = changes[word] = []
        elif not _ALWAYS_CHANGING.fullmatch(path := next(words)):
            current.append((word, path))
    return {
        hash: [re.sub(r"[*{}\\]|^!", "?", path) for kind, path in changed if kind != "D" and path.isprintable()]
        for hash, changed in changes.items()
        if len(changed) <= _MOST_FILES
    }
