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
from decisis.model.manifests import as_utf8, manifest_format

# A request has at most 4 MiB.
CHANGE_BYTES, FILE_BYTES = 3_800_000, 1_000_000
_DIFF = ("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames", "--submodule=short")
# Without --text, `-diff` in .gitattributes would hide a file's lines.
_PATCH = ("--text", "--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/")
# A hunk that lacks its line tells the service that the file has more than was sent.
_CUT = b"@@ -0,0 +1 @@\n"
_FILE_MODE = "100"
_BINARY = b"Binary files differ\n"


class ChangeInput(TypedDict):
    patch: str
    messages: list[str]
    commits: list[str | None]


class Repository:
    def __init__(self, root: Path) -> None:
        self.root, self._git = root, Git(root)

    def staged(self, message_file: Path | None = None) -> ChangeInput:
        """The file is the one that git gives to a commit-msg hook."""
        draft: dict[str | None, str] = {None: self._draft(message_file)} if message_file else {}
        # The commits that a merge brings in may have acknowledged what they change.
        heads = self.root / self._git.text("rev-parse", "--git-path", "MERGE_HEAD")
        merged = self._messages("^HEAD", *heads.read_text().split()) if heads.is_file() else {}
        return self._change(["--cached"], draft | merged)

    def since(self, ref: str) -> ChangeInput:
        """From where the branch left `ref` to the working tree. With `A..B` or `A...B`, from where B left A to B."""
        if ref == "HEAD":
            # Before the first commit, the base is the empty tree.
            base = self._commit("HEAD") or self._git.text("hash-object", "-t", "tree", "--stdin")
            return self._change([base], {}, is_on_disk=True)
        start, is_range, end = ref.replace("...", "..").partition("..")
        other, tip = (self._require(name or "HEAD") for name in (start, end))
        if not (base := self._git.text("merge-base", other, tip, may_fail=True)):
            raise Invalid(
                f"{start or 'HEAD'} and {end or 'HEAD'} have no commit in common. "
                "If this is a shallow clone, run `git fetch --unshallow` first."
            )
        return self._change([base, tip] if is_range else [base], self._messages(f"{other}..{tip}"), not is_range)

    def manifest_patch(self, path: str) -> str:
        """What one manifest has gained since the last commit."""
        old = self._git.text("rev-parse", "--verify", "--quiet", f"HEAD:{path}", may_fail=True)
        before, after = self._blob(old) if old else b"", _read(self.root / path)
        return "" if before == after else (_header(path) + _as_hunk(before, after)).decode(errors="replace")

    def files_in(self, folder: str) -> list[str]:
        listing = self._git.text("--literal-pathspecs", "ls-files", "-z", "-co", "--exclude-standard", "--", folder)
        return _unicode(listing).split("\0")[:-1]

    def _messages(self, *commits: str) -> dict[str | None, str]:
        log = self._git.text(
            "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%B", *commits, "--"
        )
        fields = _unicode(log).split("\0")
        return dict(zip(fields[::2], map(str.strip, fields[1::2]), strict=False))

    def _draft(self, message_file: Path) -> str:
        try:
            text = message_file.read_text("utf-8-sig", "replace")
        except OSError as error:
            raise Invalid(f"{message_file} cannot be read: {error.strerror}.") from None
        # `git commit --verbose` puts the diff below a line with scissors.
        return _unicode(self._git.text("stripspace", "--strip-comments", stdin=text.partition("-" * 24 + " >8 ")[0]))

    def _change(self, sides: list[str], messages: dict[str | None, str], is_on_disk: bool = False) -> ChangeInput:
        replaced = dict(self._whole_files(sides, is_on_disk))
        others = [f":(exclude,literal){name}" for name in replaced]
        with self._git.output(*_DIFF, *_PATCH, *sides, "--", *others) as output:
            whole = chain(replaced.items(), self._untracked() if is_on_disk else ())
            files = chain(_files_of(output), ((_header(name), hunk) for name, hunk in whole))
            patch = _fitted(files, CHANGE_BYTES - len(json.dumps(messages)))
        return {"patch": patch, "messages": list(messages.values()), "commits": list(messages)}

    def _whole_files(self, sides: list[str], is_on_disk: bool) -> Iterator[tuple[str, bytes]]:
        """A parser needs all of a manifest, and git cannot compare UTF-16, so one hunk replaces all their lines."""
        counts = self._git.text(*_DIFF, "--no-renames", "--numstat", "-z", *sides, "--").split("\0")
        binary = {count.removeprefix("-\t-\t") for count in counts if count.startswith("-\t-\t")}
        fields = iter(self._git.text(*_DIFF, "--raw", "-z", "--no-abbrev", *sides, "--").split("\0")[:-1])
        for entry in fields:
            (old_mode, new_mode, old, new, status), old_name = entry[1:].split(), next(fields)
            name = next(fields) if status[0] in "RC" else old_name
            is_manifest = bool(manifest_format(name))
            if not new_mode.startswith(_FILE_MODE) or not (is_manifest or (name in binary and name == old_name)):
                continue
            after = _read(self.root / name) if is_on_disk else self._blob(new)
            if is_manifest or (after and as_utf8(after) != after):
                has_old = old_mode.startswith(_FILE_MODE) and (name == old_name or manifest_format(old_name))
                yield name, _as_hunk(self._blob(old) if has_old else b"", after)

    def _blob(self, id: str) -> bytes:
        with self._git.output("cat-file", "blob", id) as output:
            return output.read(FILE_BYTES + 1)

    def _untracked(self) -> Iterator[tuple[str, bytes]]:
        """Git would show these only after a change to its index, or with one process for each."""
        for name in self._git.text("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]:
            yield name, _as_hunk(b"", _read(self.root / name))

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


def _header(name: str) -> bytes:
    quoted = "".join(chr(one) if 32 <= one < 127 and one not in b'"\\' else f"\\{one:03o}" for one in os.fsencode(name))
    return f'diff --git "a/{quoted}" "b/{quoted}"\n'.encode()


def _read(file: Path) -> bytes | None:
    """Returns None if the file cannot be read."""
    if file.is_symlink() or not file.is_file():
        return b""
    try:
        with file.open("rb") as opened:
            return opened.read(FILE_BYTES + 1)
    except OSError:
        return None


def _as_hunk(before: bytes, after: bytes | None) -> bytes:
    if not after:
        return _CUT if after is None else b""
    old, new = (as_utf8(side).splitlines() for side in (before, after))
    lines = chain((b"-%b\n" % line for line in old), (b"+%b\n" % line for line in new))
    hunk = b"@@ -%d,%d +1,%d @@\n" % (bool(old), len(old), len(new)) + b"".join(lines)
    return _bounded(hunk + _CUT if len(after) > FILE_BYTES else hunk)


def _bounded(hunks: bytes | bytearray) -> bytes:
    if b"\0" in hunks:
        return _BINARY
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
