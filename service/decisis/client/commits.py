"""Reads the commits of the branch that is checked out, and the trailers in their messages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from decisis.client.git import Git
from decisis.client.repository import repository_root
from decisis.model.errors import Invalid

_TRAILER = re.compile(r"([A-Za-z][A-Za-z0-9-]*):(?!//)\s*(.*)")
_REVERTS = re.compile(r"^This reverts commit ([0-9a-f]{7,64})\b.*(?:\nchanges made to .*)?", re.MULTILINE)


@dataclass(frozen=True)
class Paragraph:
    text: str

    @cached_property
    def trailers(self) -> list[tuple[str, str]]:
        """Empty unless all lines are trailers. Git reads only a last paragraph so, but squashing leaves several."""
        found = [_TRAILER.fullmatch(line) for line in re.sub(r"\s*\n[ \t]+", " ", self.text).split("\n")]
        return [(one[1].capitalize(), one[2].strip()) for one in found if one] if all(found) else []


@dataclass(frozen=True)
class Commit:
    hash: str
    time: str
    author: str
    subject: str
    body: str

    @property
    def source(self) -> str:
        return f"commit {self.hash[:12]}"

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        texts = (text.strip() for text in re.split(r"\n\s*\n", _REVERTS.sub("", self.body)))
        return [Paragraph(text) for text in texts if text]

    @property
    def reverts(self) -> list[str]:
        """The hashes, which may be shortened."""
        return _REVERTS.findall(self.body)


def root_of(folder: Path) -> Path:
    if (root := repository_root(folder)) is None:
        raise Invalid(f"{folder.resolve()} is in no git repository. Run this in one.")
    return root


def read_commits(root: Path, *selection: str) -> list[Commit]:
    """Children come before their parents. `selection` has more options for git log."""
    log = ("log", "-z", "--date-order", "--no-show-signature", "--encoding=UTF-8", "--ignore-missing", *selection)
    with Git(root, is_offline=True).output(*log, "--format=%H%x00%aI%x00%aN%x00%s%x00%b", "HEAD", "--") as output:
        fields = output.read().decode(errors="replace").replace("\r\n", "\n").split("\0")
    return [Commit(*fields[at : at + 5]) for at in range(0, len(fields) - 1, 5)]


def reverted(commits: Sequence[Commit]) -> set[str]:
    """The hashes of the commits that are undone. A revert that was itself reverted undoes nothing."""
    named, undone = set[str](), set[str]()
    for commit in commits:
        if commit.hash[:7] in named:
            undone.add(commit.hash)
        else:
            named.update(hash[:7] for hash in commit.reverts)
    return undone


def is_shallow(root: Path) -> bool:
    return Git(root).text("rev-parse", "--is-shallow-repository") == "true"
