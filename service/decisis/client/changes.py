"""Asks git for a change, in a form that the user's git settings cannot alter and that fits into one request."""

import heapq
import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, TypedDict

from decisis.client.git import Git
from decisis.model.errors import Invalid

# A request has at most 4 MiB.
CHANGE_BYTES, FILE_BYTES = 3_800_000, 1_000_000
_DIFF = ("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames", "--submodule=short")
_PATCH = ("--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/")
# A hunk that lacks its line tells the service that the file has more than was sent.
_CUT = b"@@ -0,0 +1 @@\n"


class ChangeInput(TypedDict):
    patch: str
    messages: list[str]
    commits: list[str | None]


class Repository:
    def __init__(self, root: Path) -> None:
        self.root, self._git = root, Git(root)

    def staged(self, message_file: Path | None = None) -> ChangeInput:
        """The file is the one that git gives to a commit-msg hook."""
        return self._change(["--cached"], {None: self._draft(message_file)} if message_file else {})

    def since(self, ref: str) -> ChangeInput:
        """From where the branch left `ref` to the working tree. With `A..B` or `A...B`, from where B left A to B."""
        if ref == "HEAD":
            # Before the first commit, the base is the empty tree.
            base = self._commit("HEAD") or self._git.text("hash-object", "-t", "tree", "--stdin")
            return self._change([base], {}, self._untracked())
        start, is_range, end = ref.replace("...", "..").partition("..")
        other, tip = (self._require(name or "HEAD") for name in (start, end))
        if not (base := self._git.text("merge-base", other, tip, may_fail=True)):
            raise Invalid(
                f"{start or 'HEAD'} and {end or 'HEAD'} have no commit in common. "
                "If this is a shallow clone, run `git fetch --unshallow` first."
            )
        log = self._git.text(
            "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%B", f"{other}..{tip}", "--"
        )
        fields = _unicode(log).split("\0")
        messages: dict[str | None, str] = dict(zip(fields[::2], map(str.strip, fields[1::2]), strict=False))
        return self._change([base, tip], messages) if is_range else self._change([base], messages, self._untracked())

    def files_in(self, folder: str) -> list[str]:
        listing = self._git.text("--literal-pathspecs", "ls-files", "-z", "-co", "--exclude-standard", "--", folder)
        return _unicode(listing).split("\0")[:-1]

    def _draft(self, message_file: Path) -> str:
        try:
            text = message_file.read_text("utf-8-sig", "replace")
        except OSError as error:
            raise Invalid(f"{message_file} cannot be read: {error.strerror}.") from None
        # `git commit --verbose` puts the diff below a line with scissors.
        return _unicode(self._git.text("stripspace", "--strip-comments", stdin=text.partition("-" * 24 + " >8 ")[0]))

    def _change(
        self, sides: list[str], messages: dict[str | None, str], untracked: Iterable[tuple[bytes, bytes]] = ()
    ) -> ChangeInput:
        with self._git.output(*_DIFF, *_PATCH, *sides, "--") as output:
            patch = _fitted(chain(_files_of(output), untracked), CHANGE_BYTES - len(json.dumps(messages)))
        return {"patch": patch, "messages": list(messages.values()), "commits": list(messages)}

    def _untracked(self) -> Iterator[tuple[bytes, bytes]]:
        """Git would show these only after a change to its index, or with one process for each."""
        for name in self._git.text("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]:
            quoted = "".join(
                chr(one) if 32 <= one < 127 and one not in b'"\\' else f"\\{one:03o}" for one in os.fsencode(name)
            )
            yield f'diff --git "a/{quoted}" "b/{quoted}"\n'.encode(), _as_hunk(self.root / name)

    def _require(self, ref: str) -> str:
        if commit := self._commit(ref):
            return commit
        raise Invalid(f"{ref} is no branch, tag or commit of this repository. Check its spelling, or fetch it first.")

    def _commit(self, ref: str) -> str:
        return self._git.text(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", may_fail=True
        )


def _files_of(patch: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Yields each file's header and its hunks. Lines that name it once more are dropped, to leave room for others."""
    header, hunks = b"", bytearray()
    for line in patch:
        if line.startswith(b"diff --"):
            yield header, _bounded(hunks)
            header, hunks = line, bytearray()
        elif hunks or line.startswith(b"@@"):
            hunks += line[: max(0, FILE_BYTES + 1 - len(hunks))]
        elif header and not line.startswith((b"index ", b"--- ", b"+++ ")):
            header += line
    yield header, _bounded(hunks)


def _as_hunk(file: Path) -> bytes:
    if file.is_symlink() or not file.is_file():
        return b""
    try:
        with file.open("rb") as opened:
            content = opened.read(FILE_BYTES)
    except OSError:
        return _CUT
    if b"\0" in content:
        return b"Binary files differ\n"
    lines = content.removesuffix(b"\n").split(b"\n")
    return _bounded(b"@@ -0,0 +1,%d @@\n" % len(lines) + b"".join(b"+%b\n" % line for line in lines))


def _bounded(hunks: bytes | bytearray) -> bytes:
    return bytes(hunks if len(hunks) <= FILE_BYTES else hunks[: hunks.rfind(b"\n", 0, FILE_BYTES) + 1] + _CUT)


def _fitted(files: Iterable[tuple[bytes, bytes]], room: int) -> str:
    """Every file keeps its header. The largest lose their lines until the rest fits."""
    parts: list[str] = []
    largest: list[tuple[int, int]] = []
    for file in files:
        for text in (part.decode(errors="replace") for part in file):
            parts.append(text)
            room -= (size := len(json.dumps(text, ensure_ascii=False).encode()))
        if size > 2 * len(_CUT):
            heapq.heappush(largest, (-size, len(parts) - 1))
        while room < 0 and largest:
            negative_size, place = heapq.heappop(largest)
            parts[place] = _CUT.decode()
            room -= negative_size + len(_CUT) + 1
    if room < 0:
        raise Invalid("The change has too many files or commits for one review. Review it in parts, as with A..B.")
    return "".join(parts)


def _unicode(text: str) -> str:
    """Git allows names and messages that are not."""
    return os.fsencode(text).decode(errors="replace")
