"""Changes the status of a record in the bytes of its file, and no other byte."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from decisis.importers.common.records import Place
from decisis.importers.writing.edits import LINE, Unsafe, with_text

_ADDRESS = re.compile(r"\]\([^)]*\)|<[^>]*>|\w+://\S+")
_SUCCESSORS = re.compile(r"(?:(?: by| and|,) (?:\[[^\]]*\]\([^)]*\)|ADR-\d+\b))*")
_END_OF_VALUE = re.compile(r"[|·•]|\s#\s|<")


@dataclass(frozen=True)
class StatusChange:
    place: Place | None
    """None if the file states no status, so that a line has to be added."""
    old: str
    """The status as the reader found it."""
    new: str


def with_statuses(content: bytes, encoding: str | None, changes: Sequence[StatusChange]) -> bytes:
    def edited(text: str) -> str:
        lines = LINE.findall(text)
        # From the right, so that the columns of the other places stay true.
        for change in sorted(changes, key=lambda change: -change.place.start if change.place else 1):
            if change.place is None:
                _add_status(lines, change.new)
            elif change.place.line <= len(lines):
                lines[change.place.line - 1] = _replaced(lines[change.place.line - 1], change.place, change)
        return "".join(lines)

    return with_text(content, encoding, edited)


def _replaced(line: str, place: Place, change: StatusChange) -> str:
    # The reader does not count a byte-order mark.
    start, end = (column + line.startswith("\ufeff") for column in (place.start, place.end))
    if any(address.start() < start < address.end() for address in _ADDRESS.finditer(line)):
        raise Unsafe("its status is part of a link or a picture")
    if re.fullmatch(r"[^\W\d_]+[ -][^\W\d_]+", change.old):  # Such as `In review`.
        whole = (found.span() for found in re.finditer(re.escape(change.old), line))
        start, end = next((span for span in whole if span[0] <= start and end <= span[1]), (start, end))
    new = _in_case_of(line[start:end], change.new)
    if change.old.lower() == "superseded" and (successors := _SUCCESSORS.match(line, end)):
        end = successors.end()
    # A date or a remark after the word is about the old status, and must not seem to be about the new one.
    if re.search(r"[^\W_]", _END_OF_VALUE.split(line[end:])[0]):
        return f"{line[:start]}{new}; formerly {line[start:]}"
    return line[:start] + new + line[end:]


def _in_case_of(old: str, new: str) -> str:
    word, space, rest = new.partition(" ")
    cased = word.upper() if old.isupper() else word.lower() if old[:1].islower() else word.capitalize()
    return cased + space + rest


def _add_status(lines: list[str], status: str) -> None:
    bare = [line.removeprefix("\ufeff").rstrip() for line in lines]
    if bare[0] == "---" and "---" in bare[1:]:
        at, added = bare.index("---", 1) - 1, [f"status: {status}"]
    else:
        at = next((at for at, line in enumerate(bare) if line), 0)
        if not bare[at].startswith("# ") or at == len(lines) - 1:
            raise Unsafe("it states no status, and has no title or front matter to put one under")
        added = ["", f"Status: {status}", *([""] if bare[at + 1] else [])]
    newline = lines[at][len(lines[at].rstrip("\r\n")) :]
    lines[at + 1 : at + 1] = [line + newline for line in added]
