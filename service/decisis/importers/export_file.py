"""Reads and writes an export: a header line, one line for each record, and a last line with a count and checksum."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from pydantic import JsonValue

from decisis.model.errors import Invalid, SetupError
from decisis.model.files import replacing_privately

FORMAT, VERSION = "decisis-export", 2
_LINE_BYTES = 3_500_000


def write_export(path: Path, head: Mapping[str, object], records: Iterable[object]) -> None:
    """The file appears only once it is complete, private to its owner. A name that ends in .gz is compressed."""
    digest, count = hashlib.sha256(), 0
    with _replacing(path) as file:
        for record in chain([{"type": "head", "format": FORMAT, "version": VERSION, **head}], records):
            line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
            digest.update(line)
            file.write(line)
            count += 1
        file.write(json.dumps({"type": "end", "records": count - 1, "sha256": digest.hexdigest()}).encode() + b"\n")


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not a file. Name one, such as backup.jsonl.")
    try:
        with replacing_privately(path.resolve() if path.is_symlink() else path) as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield packed
            else:
                yield file
    except OSError as error:
        raise SetupError(
            f"{path} cannot be written: {error.strerror}. Free some space, or name another file."
        ) from None


class ExportFile:
    """Run `verify` first. It reads the whole file, and refuses one that is cut off or altered."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path, self._file = path, file
        self.head: dict[str, JsonValue] = {}
        self.count = 0

    def named(self, key: str) -> str | None:
        """The tenant or the workspace that the head names."""
        return name if isinstance(name := self.head.get(key), str) else None

    def verify(self) -> Iterator[int]:
        """Yields the number of lines read, as it goes."""
        digest, end = hashlib.sha256(), None
        for number, line in self._lines():
            if end is not None:
                raise self._refusal(f"has more after its end, on line {number}")
            if not self.head:
                self.head = self._head(line)
            elif line.startswith(b'{"type": "end"'):
                end = line
                continue
            else:
                self.count += 1
            digest.update(line + b"\n")
            yield number
        if end is None:
            raise self._refusal("is cut off: it has no end" if self.head else "is empty")
        if end != json.dumps({"type": "end", "records": self.count, "sha256": digest.hexdigest()}).encode():
            raise self._refusal("has been altered or cut: its checksum is not that of its lines")

    def batches(self, most: int = 500) -> Iterator[list[dict[str, JsonValue]]]:
        batch: list[dict[str, JsonValue]] = []
        size, lines = 0, self._lines()
        next(lines)
        for _, (number, line) in zip(range(self.count), lines, strict=False):
            if batch and (len(batch) == most or size + len(line) > _LINE_BYTES // 2):
                yield batch
                batch, size = [], 0
            try:
                batch.append(json.loads(line))
            except (ValueError, RecursionError):
                raise self._refusal(f"is not JSON on line {number}") from None
            size += len(line)
        if batch:
            yield batch

    def _head(self, line: bytes) -> dict[str, JsonValue]:
        try:
            head = json.loads(line)
        except (ValueError, RecursionError):
            head = None
        if not isinstance(head, dict) or head.get("format") != FORMAT or type(head.get("version")) is not int:
            raise Invalid(
                f"{self.path} is not an export of Decisis, as it was written. For decisions, use `decisis import`."
            )
        if head["version"] > VERSION:
            raise Invalid(f"{self.path} is of format {head['version']}, from a newer Decisis. Upgrade this one.")
        return head

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Line ends, a byte-order mark and blank lines are no alteration: git and editors add them."""
        try:
            self._file.seek(0)
            is_packed = self._file.read(2) == b"\x1f\x8b"
            self._file.seek(0)
            file = gzip.GzipFile(fileobj=self._file) if is_packed else self._file
            # A character takes up to 12 bytes here, and up to 4 in a request.
            for number, line in enumerate(iter(lambda: file.readline(3 * _LINE_BYTES), b""), 1):
                if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                    yield number, line
        except (OSError, EOFError, zlib.error) as error:
            raise self._refusal(f"cannot be read to its end: {error}") from None

    def _refusal(self, reason: str) -> Invalid:
        return Invalid(f"{self.path} {reason}. Nothing was restored. Use another copy, or export again.")


@contextmanager
def opened_export(path: Path) -> Iterator[ExportFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}. Name a file that `decisis export` wrote.") from None
    with file:
        yield ExportFile(path, file)
