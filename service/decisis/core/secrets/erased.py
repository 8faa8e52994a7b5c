"""Recognizes the strings and subjects that a tenant has erased, by salted hashes among the deleted ids."""

import hashlib
import re
import secrets
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from decisis.store import Database

ERASED = "erased"
CACHE_SECONDS = 1.0
"""How long another process may take to learn of an erasure."""
_MARK = re.compile(r"erased:(text|subject):([1-9]\d{0,5}):(\d{1,5}):([0-9a-f]{16}):([0-9a-f]{32})")
_SPACE = re.compile(r"\s")
_MARKER = re.compile(r"\[REDACTED:[\w-]+\]")
# A checksum finds the few places that are worth hashing.
_CHECKSUMS = 4096

_cache: dict[str | None, tuple[float, "Erased"]] = {}


class _Folded:
    """A text in lower case, with one space for each run of white space."""

    def __init__(self, text: str) -> None:
        # Only İ would change its length, and only Σ depends on its place.
        lower = _SPACE.sub(" ", text.replace("İ", "i").lower().replace("ς", "σ"))  # noqa: RUF001
        codes = np.frombuffer(lower.encode("utf-32-le", "surrogatepass"), "<u4")
        is_kept = codes != ord(" ")
        is_kept[1:] |= codes[:-1] != ord(" ")
        self.places = np.flatnonzero(is_kept)
        self.codes = codes[self.places]
        self._sums = np.zeros(len(self.codes) + 1, np.uint64)
        np.cumsum(self.codes.astype(np.uint64) ** 3, out=self._sums[1:])

    def checksums(self, length: int) -> NDArray[np.uint64]:
        return (self._sums[length:] - self._sums[:-length]) % np.uint64(_CHECKSUMS)

    def digest(self, start: int, length: int, salt: str) -> str:
        return hashlib.sha256(salt.encode() + self.codes[start : start + length].tobytes()).hexdigest()[:32]


def marks_of(kind: str, text: str) -> list[str]:
    """One for each way to encode its accents."""
    salt, marks = secrets.token_hex(8), []
    for form in {unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text), text}:
        length = len((folded := _Folded(form)).codes)
        marks.append(f"{ERASED}:{kind}:{length}:{folded.checksums(length)[0]}:{salt}:{folded.digest(0, length, salt)}")
    return marks


class Erased:
    def __init__(self, marks: Iterable[str] = ()) -> None:
        self.marks = list(marks)
        self._known: dict[str, dict[int, dict[int, list[tuple[str, str]]]]] = defaultdict(dict)
        """The salts and hashes, by kind, length and checksum."""
        for mark in filter(None, map(_MARK.fullmatch, self.marks)):
            self._known[mark[1]].setdefault(int(mark[2]), {}).setdefault(int(mark[3]), []).append((mark[4], mark[5]))

    def matching(self, kind: str, text: str) -> list[str]:
        """The marks that were made for this very string or subject."""
        if not self._known[kind]:
            return []
        whole = len((folded := _Folded(text)).codes)
        salts = {salt for _, length, salt in self._find(kind, folded) if length == whole}
        return [mark for mark in self.marks if salts.intersection(mark.split(":"))]

    def spans(self, text: str, name: str) -> Iterator[tuple[int, int, str]]:
        """Where erased strings stand, with the kind of their marker. In a subject it tells two people apart."""
        if not self._known["text"]:
            return
        folded, markers = _Folded(text), [one.span() for one in _MARKER.finditer(text)]
        for at, length, salt in self._find("text", folded):
            start, end = int(folded.places[at]), int(folded.places[at + length - 1]) + 1
            if not any(start < right and left < end for left, right in markers):
                yield start, end, f"{ERASED}-{salt[:8]}" if name in ("subject", "subjects") else ERASED

    def _find(self, kind: str, folded: _Folded) -> Iterator[tuple[int, int, str]]:
        for length, by_checksum in self._known[kind].items():
            checksums = folded.checksums(length)
            for checksum, hashes in by_checksum.items():
                for at in np.flatnonzero(checksums == checksum).tolist():
                    yield from ((at, length, salt) for salt, one in hashes if folded.digest(at, length, salt) == one)


async def erased_in(database: Database, *, fresh: bool = False) -> Erased:
    read_at, erased = _cache.get(database.tenant, (-CACHE_SECONDS, Erased()))
    if fresh or time.monotonic() - read_at >= CACHE_SECONDS:
        read_at = time.monotonic()
        [row] = await database.read("graph/erased_marks")
        erased = erased if row["marks"] == erased.marks else Erased(row["marks"])
        _cache[database.tenant] = read_at, erased
    return erased
