"""Reads what happens to a decision after its record was written: its standing, and its outcomes.

Both may be sections of the record. An outcome that Decisis writes has a file of its own, `outcomes/RECORD/DAY-….md`,
because git cannot merge two additions at the same place in one file.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from decisis.importers.adr.escaping import unescape_block, unescape_line
from decisis.importers.adr.files import FILE_BYTES
from decisis.importers.adr.markdown import Page
from decisis.importers.common.records import Outcome, Reading, Record
from decisis.importers.common.text import read_lines
from decisis.model.enums import Result
from decisis.model.errors import Refusal
from decisis.model.limits import TEXT_LENGTH
from decisis.model.records import MARKED, Standing
from decisis.model.vocabulary import fold

FOLDER, STANDING_FILE = "outcomes", "standing.md"
POINTER = "Outcomes: see [{0}]({1})"
OUTCOME_ID, TIME = "<!-- decisis-outcome: {} -->", "<!-- decisis-time: {} -->"
IMPLEMENTED = "implemented"
LABELS = {
    IMPLEMENTED: "Implemented",
    "setsPrecedent": "Precedent",
    "importance": "Importance",
    "policyApplied": "Policy",
    "exceptionType": "Exception",
    "rejectionReason": "Rejected because",
    "supersededReason": "Superseded because",
}
RESULTS = {
    Result.FAILED: ("failed", "failure"),
    Result.PARTIAL: ("worked in part", "partly", "partial", "mixed"),
    Result.SUCCESSFUL: ("succeeded", "successful", "success", "worked"),
    Result.PENDING: ("pending",),
    Result.UNKNOWN: ("unknown",),
    None: ("noted",),
}
"""The first word for each is the one that is written."""

_SLUG_BYTES = 80
_CONFLICT = "It has a merge conflict. Resolve that first."
_NAMES = {label.lower(): name for name, label in LABELS.items()}
_MEANINGS = {word: result for result, words in RESULTS.items() for word in words}
_RESULT = f"(?P<result>{'|'.join(_MEANINGS)})".replace(" ", r"\s")
_DAY, _GAP = r"(?P<day>\d{4}-\d\d-\d\d)", r"[\s*_,:()\u2013\u2014-]+"
# Without the punctuation, "2024-06-03: success criteria agreed" would be a verdict.
_NOTES = r"[*_)]*(?:\s*$|\s*[.,:;\u2013\u2014-][*_]*\s*|\s+(?=because ))(?P<notes>.*)"
_ENTRIES = [re.compile(rf"(?i)[*_]*{one}{_NOTES}") for one in (_DAY + _GAP + _RESULT, f"{_RESULT}{_GAP}(?:on )?{_DAY}")]
_FACT = re.compile(rf"(?is)[*_]*({'|'.join(_NAMES)})[*_]*:[*_]*\s+(.+)".replace(" ", r"\s"))
_ITEM = re.compile(r"[*+-]\s+(?=\S)")
_POINTER = re.compile(r"Outcomes: see \[[^\]]*\]\(outcomes/([^/\s]+)/?\)")
_OUTCOME_ID, _TIME = (re.compile(comment.format(r"(\S+)")) for comment in (OUTCOME_ID, TIME))


@dataclass
class Additions:
    """What the lines of one file say. The numbers of lines count from 0."""

    lines: list[str]
    is_written: bool = False
    """In a file that Decisis wrote, a text that opens a code block need not close it."""
    standing: dict[str, str | int] = field(default_factory=dict)
    places: dict[str, range] = field(default_factory=dict)
    heading: int | None = None
    """That of the section Standing."""
    outcomes: list[Outcome] = field(default_factory=list)
    pointer: str | None = None
    moment: datetime | None = None
    taken: set[int] = field(default_factory=set)
    doubts: list[tuple[str, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        seen = list(range(len(self.lines)) if self.is_written else _outside_code(self.lines))
        starts = [at for at in seen if self.lines[at].startswith(("# ", "## ", "##\u00a0"))]
        for at in seen:
            if (line := self.lines[at].strip()).startswith("## "):
                break
            if found := _POINTER.fullmatch(line):
                self.pointer = unquote(found[1])
                self.taken |= {at} if self.lines[at - 1].strip() else {at - 1, at}
            elif found := _TIME.fullmatch(line):
                self.moment = _moment(found[1])
                self.taken.add(at)
        for start, end in zip(starts, [*starts[1:], len(self.lines)], strict=False):
            name, body = " ".join(self.lines[start].lower().split()), range(start + 1, end)
            if name == "## standing":
                self.heading = start
                self._take_standing(body)
            elif name in ("## outcomes", "## outcome"):
                self._take_outcomes(body)
            if self.taken.intersection(body) and all(at in self.taken or not self.lines[at].strip() for at in body):
                self.taken.update(range(start, end))

    def _items(self, body: range) -> Iterator[tuple[range, str]]:
        """Each item of a list, or else each paragraph, with its wrapped lines joined."""
        end = 0
        for start in body:
            if start >= end and self.lines[start].strip():
                later = range(start + 1, body.stop)
                end = next((at for at in later if self._begins_item(at)), body.stop)
                while not self.lines[end - 1].strip():
                    end -= 1
                first = self.lines[start][item.end() if (item := _ITEM.match(self.lines[start])) else 0 :]
                yield range(start, end), " ".join(filter(None, map(str.strip, [first, *self.lines[start + 1 : end]])))

    def _begins_item(self, at: int) -> bool:
        line = self.lines[at]
        is_new = not self.lines[at - 1].strip() or line.startswith("#") or self.lines[at - 1].startswith("#")
        return bool(line[:1].strip() and (is_new or _ITEM.match(line) or _FACT.match(line) or _entry(line)))

    def _take_standing(self, body: range) -> None:
        for span, text in self._items(body):
            if not (found := _FACT.fullmatch(text)):
                continue
            name, stated = _NAMES[fold(found[1])], unescape_line(found[2])
            try:
                if name in (IMPLEMENTED, "setsPrecedent"):
                    value: str | int = {"yes": True, "true": True, "no": False, "false": False}[stated.lower()]
                else:
                    value = int(stated) if name == "importance" else stated
                Standing.parse({} if name == IMPLEMENTED else {name: value})
            except (KeyError, ValueError, Refusal):
                self.doubts.append((f"{stated[:60]!r} is no value for {found[1]}, and is kept as text", span.start))
                continue
            self.standing |= {name: value} if value else {}
            self.places[name] = span
            self.taken.update(span)

    def _take_outcomes(self, body: range) -> None:
        for span, text in self._items(body):
            if (outcome := _entry(text)) and len(outcome.notes) <= TEXT_LENGTH:
                self.outcomes.append(outcome)
                self.taken.update(span)
            elif re.match(rf"(?i)[#*_ ]*(?:{_DAY}|{_RESULT}\W*[:.])", text):
                self.doubts.append(
                    ("this is kept as text. Write an outcome as `* 2025-03-04, failed: why`", span.start)
                )


def _entry(text: str) -> Outcome | None:
    found = next(filter(None, (entry.match(text) for entry in _ENTRIES)), None)
    if not found or not (day := _moment(found["day"])):
        return None
    return Outcome(_MEANINGS[fold(found["result"])], unescape_line(found["notes"].strip()), day)


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def on_day(moment: datetime | None, day: datetime) -> datetime:
    """The exact time counts as long as nobody has changed the day that people see, which is its writer's local one."""
    return moment if moment and -timedelta(hours=14) <= moment - day < timedelta(hours=36) else day


def _outside_code(lines: list[str]) -> Iterator[int]:
    fence = None
    for at, line in enumerate(lines):
        if fence:
            fence = None if line.lstrip().startswith(fence) else fence
        elif opening := re.match(r"\s*(`{3,}(?!.*`)|~{3,})", line):
            fence = opening[1]
        else:
            yield at


def slug(text: str) -> str:
    """For a file's name. Unlike `fold`, it keeps the vowel signs of scripts such as Devanagari."""
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())))
    letters = "".join(one if one.isalnum() or unicodedata.category(one) in ("Mn", "Mc") else " " for one in bare)
    words = "-".join(word for word in letters.split() if any(map(str.isalnum, word)))
    return words.encode()[:_SLUG_BYTES].decode(errors="ignore").strip("-") or "decision"


def folder_name(record: Record) -> str:
    is_plain = re.fullmatch(r"\w[^\\/:*?\"<>|\x00-\x1f]{0,150}(?<![. ])", record.name)
    return record.name if is_plain else slug(record.name)


class Collector:
    """Takes the additions out of each record's page and the files beside them, and then gives them to the records."""

    def __init__(self, reading: Reading, encoding: str | None, planned: Mapping[Path, bytes]) -> None:
        self._reading, self._encoding, self._planned = reading, encoding, planned
        self._own: dict[Record, Additions] = {}
        self._beside: dict[Path, list[Additions]] = defaultdict(list)

    def without_additions(self, record: Record, page: Page, *, is_written: bool) -> Page:
        self._own[record] = found = Additions(page.lines, is_written)
        for message, at in found.doubts:
            self._reading.warn(record, message, page.origins[at].line)
        if (conflict := _conflict_in(page.lines)) is not None:
            self._reading.refuse(record, _CONFLICT, page.origins[conflict].line)
        if not found.taken:
            return page
        kept = [at for at in range(len(page.lines)) if at not in found.taken]
        return Page([page.lines[at] for at in kept], [page.origins[at] for at in kept])

    def other_files(self, files: Iterable[Path]) -> list[Path]:
        """Reads the files that belong to a record, and returns the rest."""
        return [file for file in files if not (file.parent.parent.name == FOLDER and self._read(file))]

    def _read(self, file: Path) -> bool:
        if file.suffix.lower() != ".md" or file.is_symlink() or (file.exists() and not file.is_file()):
            return False
        lines = read_lines(file, "an outcome", FILE_BYTES, self._encoding, [], self._planned.get(file))
        if (at := _conflict_in(lines)) is not None:
            self._reading.refuse(Record(str(file), at + 1), _CONFLICT)
        if file.name == STANDING_FILE:
            self._beside[file.parent].append(Additions(lines))
            return True
        first, *rest = "\n".join(lines).strip().split("\n")
        if not (outcome := _entry(re.sub(r"^(?:#+|[*+-]) +", "", first))):
            return False
        marks: dict[re.Pattern[str], str] = {}
        while rest and not rest[0].strip():
            del rest[0]
        for comment in (_OUTCOME_ID, _TIME):
            if rest and (found := comment.fullmatch(rest[0].strip())):
                marks[comment], rest = found[1], rest[1:]
        outcome = replace(
            outcome,
            notes="\n".join(filter(None, [outcome.notes, unescape_block(rest, 0)])),
            at=on_day(_moment(marks.get(_TIME, "")), outcome.at),
            key=MARKED + unquote(marks[_OUTCOME_ID]) if _OUTCOME_ID in marks else "",
            file=file,
        )
        if len(outcome.notes) > TEXT_LENGTH:
            self._reading.refuse(Record(str(file), 1), f"An outcome has at most {TEXT_LENGTH:,} characters.")
        self._beside[file.parent].append(Additions([], outcomes=[outcome]))
        return True

    def hand_out(self, *, is_whole: bool) -> None:
        records = self._reading.records
        found = {record: [self._own[record]] if record in self._own else [] for record in records}
        named, pointing = defaultdict(list), defaultdict(list)
        for record in records if self._beside else ():
            named[folder_name(record)].append(record)
            pointing[self._own[record].pointer if record in self._own else None].append(record)
        for folder, additions in self._beside.items():
            # A record that was renamed still points to its folder. So does a copy, but the original has the name.
            owners = named[name := unicodedata.normalize("NFC", folder.name)] or pointing[name]
            owners = [one for one in owners if Path(one.file).parent == folder.parent.parent] or owners
            if len(owners) == 1:
                found[owners[0]] += additions
            elif is_whole:
                why = "several records have" if owners else "no record has"
                self._reading.warnings.append(f"{folder} is passed over, because {why} the name {name}.")
        for record, additions in found.items():
            if additions:
                _give(record, additions)


def _conflict_in(lines: list[str]) -> int | None:
    if not any(line.startswith(">>>>>>> ") for line in lines):
        return None
    return next((at for at in _outside_code(lines) if lines[at].startswith("<<<<<<< ")), None)


def _give(record: Record, additions: list[Additions]) -> None:
    record.standing = {name: value for one in additions for name, value in one.standing.items()}
    if record.standing.pop(IMPLEMENTED, None) and record.status == "ACTIVE":
        record.fields["status"] = "COMPLETED"
    if record.status != "REJECTED":
        record.standing.pop("rejectionReason", None)
    if additions[0].moment and (day := _moment(record.date or "")):
        record.created_at = on_day(additions[0].moment, day).isoformat()
    counts, keys = Counter[str](), set[str]()
    for position, outcome in enumerate(outcome for one in additions for outcome in one.outcomes):
        # A file that was copied to make another outcome has the first one's id.
        if not outcome.key or outcome.key in keys:
            counts[kind := f"{outcome.at.date()} {outcome.result}"] += 1
            # Of two on one day, the one that stands later is the later.
            at = outcome.at + timedelta(microseconds=position)
            outcome = replace(outcome, key=f"{kind} {counts[kind]}", at=at)
        keys.add(outcome.key)
        record.outcomes.append(outcome)
