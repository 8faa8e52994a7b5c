"""Finds how a folder names and lays out its records, from the latest of them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from decisis.importers import MARKDOWN
from decisis.importers.adr.additions import slug
from decisis.importers.adr.written import TITLE_NUMBER
from decisis.importers.common.records import Record
from decisis.importers.common.status import read_status
from decisis.importers.common.text import decoded
from decisis.model.records import digest

T = TypeVar("T")
Header = Literal["front matter", "section", "list", "lines", "table"]

_SAMPLES = 5
_WORDS = {"ACTIVE": "accepted", "COMPLETED": "implemented"}
_DATED = re.compile(r"(?:19|20)\d\d(-?)[01]\d-?[0-3]\d([-_ ])")
_SUFFIX = re.compile(r"-[0-9a-f]{4}$")
_HEADERS: dict[Header, str] = {
    "front matter": r"\A\s*---\n(?:(?!---).*\n)*status:",
    "section": r"^#+ +status\s*$",
    "list": r"^[*-] +\W*status\W*:",
    "table": r"^\|.*\bstatus\b",
    "lines": r"^\W*status\W*:",
}


@dataclass(frozen=True)
class Naming:
    prefix: str = ""
    width: int = 4
    separator: str = "-"
    date_separator: str | None = None
    """Set if a name begins with the date instead of a number."""
    has_suffix: bool = False
    """Two people may give the same title on one day, and their files must still have two names."""

    def name(self, number: int, date: str, title: str, id: str) -> str:
        """Only the title's letters and digits get into the name, so it cannot lead to another folder."""
        opening = f"{self.prefix}{number:0{self.width}}"
        if self.date_separator is not None:
            opening = date.replace("-", self.date_separator)
        return f"{opening}{self.separator}{slug(title)}" + (f"-{digest(id)[:4]}" if self.has_suffix else "")


@dataclass(frozen=True)
class Style:
    is_madr: bool = True
    header: Header = "front matter"
    title_number: tuple[str, int, str] | None = None
    """What stands before the number in a title, its least width, and what follows it."""
    bullet: str = "*"
    newline: str = "\n"


NAMED_STYLES = {"madr": Style(), "nygard": Style(False, "section", ("", 1, ". "))}


def naming_of(records: list[Record], *, is_shared: bool) -> Naming:
    """A new folder that is shared through git goes by date, since two branches would each take the next number."""
    new = Naming(date_separator="", has_suffix=True) if is_shared else Naming()
    return _commonest(filter(None, map(_naming, _latest(records))), new)


def style_of(records: list[Record], encoding: str | None, named: str | None, *, is_shared: bool) -> Style:
    files = dict.fromkeys(Path(record.file) for record in _latest(records))
    found = [style_in(file, encoding) for file in files if file.suffix.lower() in MARKDOWN]
    newline = _commonest((style.newline for style in found), "\n")
    if named or not found:
        # Log4brains, which names its files by date too, reads no front matter.
        default = Style(header="list", bullet="-") if is_shared else Style()
        return replace(NAMED_STYLES[named] if named else default, newline=newline)
    return Style(
        _commonest((style.is_madr for style in found), True),
        _commonest((style.header for style in found), "section"),
        _commonest((style.title_number for style in found), None),
        _commonest((style.bullet for style in found), "*"),
        newline,
    )


class StatusWords:
    """The folder's own word for each status, such as Approved, or else the usual one in the folder's letter case."""

    def __init__(self, records: list[Record], style: Style) -> None:
        stated = [record.metadata.get("status", "") for record in records]
        self._used = [(status, word) for word in stated if word.isalpha() and (status := read_status(word).status)]
        self._is_lower = _commonest((word.islower() for _, word in self._used), style.is_madr)
        self._knows_completed = style.header != "list" or "COMPLETED" in dict(self._used)

    def needs_a_line(self, status: str) -> bool:
        """Log4brains shows a status that it does not know as a draft, so this one is accepted, with a line to add."""
        return status == "COMPLETED" and not self._knows_completed

    def word(self, status: str) -> str:
        status = "ACTIVE" if self.needs_a_line(status) else status
        usual = _WORDS.get(status, status.lower())
        # A word for being superseded needs the right word for `by` as well.
        own = (word for meant, word in self._used if meant == status != "SUPERSEDED")
        return _commonest(own, usual if self._is_lower else usual.capitalize())


def _latest(records: list[Record]) -> list[Record]:
    return sorted(records, key=lambda record: (int(record.number or -1), record.name), reverse=True)[:_SAMPLES]


def _commonest(values: Iterable[T], default: T) -> T:
    """A tie goes to the value that came first."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def _naming(record: Record) -> Naming | None:
    if dated := _DATED.match(record.name):
        return Naming(separator=dated[2], date_separator=dated[1], has_suffix=bool(_SUFFIX.search(record.name)))
    if record.number and (found := re.match(rf"([A-Za-z_ -]*){record.number}( - |[-_ ]|)", record.name)):
        return Naming(found[1], len(record.number), found[2] or "-")
    return None


def style_in(file: Path, encoding: str | None) -> Style:
    text = decoded(file.read_bytes(), encoding).unicode_markup or ""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")

    def has(pattern: str) -> bool:
        return re.search(pattern, text, re.IGNORECASE | re.MULTILINE) is not None

    header = next((name for name, pattern in _HEADERS.items() if has(pattern)), None)
    is_madr = has(r"^#+ +(?:decision outcome|context and problem statement)")
    # A record that is only a title does not show its headings.
    is_madr |= header in ("front matter", "list") and has("<!-- decisis-id") and not has(r"^## (?:context|decision)$")
    title = re.search(r"^# +(.*)", text, re.MULTILINE)
    number = None
    if title and re.match(TITLE_NUMBER, title[1]) and (found := re.match(r"(\D*)(\d+)(.+? )", title[1])):
        number = found[1], len(found[2]) if found[2].startswith("0") else 1, found[3]
    bullet = _commonest(re.findall(r"^([*-]) ", text, re.MULTILINE), "*")
    return Style(is_madr, header or ("front matter" if is_madr else "section"), number, bullet, newline)
