"""Dates the records of a folder: by what they state, by their changelog, or by their first commit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from decisis.importers.adr.header import Fact, is_date_label
from decisis.importers.adr.markdown import Origin, Page, words_of
from decisis.importers.adr.status import Status
from decisis.importers.adr.titles import DATED_NAME, DAY, Title
from decisis.importers.common.dates import AmbiguousDate, Dates, is_date
from decisis.importers.common.history import first_commits, first_commits_of_lines
from decisis.importers.common.records import Reading, Record
from decisis.model.vocabulary import fold

_HISTORY = re.compile(r"[\d ]*(?:change ?log|(?:(?:revision|version|document|change|implementation|status) )?history)")
_CHANGE = re.compile(r"super|replac|deprec|amend")
_UPDATE = re.compile(r"updat|modif|edit|revis|chang|amend")


@dataclass
class Dating:
    """What a record says about its date. It is read when all the folder's dates can show their order."""

    record: Record
    stated: tuple[str, Origin] | None = None
    implied: list[tuple[str, Origin]] = field(default_factory=list)
    """Dates under another name, or those of a changelog. The earliest counts."""
    updated: tuple[str, Origin] | None = None
    heading: Origin | None = None
    """Where it begins, if it shares its file with other records."""


def dating_of(record: Record, page: Page, facts: list[Fact], status: Status, title: Title, stem: str) -> Dating:
    def found(fact: Fact) -> tuple[str, Origin]:
        return words_of(fact.text), page.origin(fact.line)

    labelled = [fact for fact in facts if fact.part == "date"]
    others = [fact for fact in facts if not fact.part and is_date_label(fact.label) and is_date(words_of(fact.text))]
    updates = [fact for fact in others if _UPDATE.search(fact.label.lower())]
    candidates = list(labelled)
    # The day on which it was superseded is not the day on which it was decided.
    if status.fact and status.value not in ("SUPERSEDED", "DEPRECATED"):
        candidates.append(Fact("", re.split(r"(?<=[^\W\d]{3}\.)\s|\n", status.fact.text)[0], status.fact.line))
    if named := DATED_NAME.match(stem):
        candidates.append(Fact("", "-".join(named.groups()), 1))
    dating = Dating(record, updated=found(updates[0]) if updates else None)
    if dated := [fact for fact in candidates if is_date(words_of(fact.text))]:
        dating.stated = found(dated[0])
        return dating
    in_title = [Fact("", title.date, 1)] if title.date else []
    # Some teams put a bare date under the title.
    below = [block for block in page.blocks[:2] if not block.level and re.fullmatch(DAY, block.text)]
    in_title += [Fact("", block.text, block.start + 1) for block in below if is_date(block.text)]
    statuses = [fact for fact in facts if fact.part == "status" and len(words_of(fact.text).split()) < 7]
    in_status = [fact for fact in statuses if is_date(words_of(fact.text)) and not _CHANGE.search(fold(fact.text))]
    implied = [fact for fact in others if fact not in updates] or in_title or in_status or list(_changelog(page))
    dating.implied = [found(fact) for fact in implied]
    dating.stated = found(labelled[0]) if labelled and not implied else None
    return dating


def _changelog(page: Page) -> Iterator[Fact]:
    for heading in page.blocks:
        if heading.level and _HISTORY.fullmatch(fold(words_of(heading.text))):
            for block in page.under(heading):
                lines = [*block.text.split("\n"), *(cell for row in block.rows for cell in row)]
                for text in map(words_of, lines):
                    # What follows the date describes the change.
                    if is_date(opening := re.split(r":\s|\s[-\u2013\u2014]\s", text)[0][:40]):
                        yield Fact("", opening, block.start + 1)


def set_dates(reading: Reading, folder: Path, datings: list[Dating], order: str | None) -> None:
    stated = [dating.stated[0] for dating in datings if dating.stated]
    dates = Dates(stated, order)
    # These must not unsettle the order that the stated dates agree on.
    other_dates = Dates([*stated, *(text for dating in datings for text, _ in dating.implied)], order)

    def read(record: Record, text: str, origin: Origin, *, is_stated: bool = False) -> str | None:
        warn = partial(reading.warn, record, line=origin.line, file=origin.file)
        try:
            return (dates if is_stated else other_dates).read(text, warn)
        except AmbiguousDate as error:
            if is_stated:
                reading.refuse(record, str(error), origin.line, origin.file)
            else:
                warn(f"{text[:60]!r} could have the day or the month first, and is left out. Give --date-order")
        except ValueError:
            warn(f"{text[:60]!r} is not a date, so the record is dated by its first commit or import")
        return None

    for dating in datings:
        record = dating.record
        if dating.stated:
            record.date, record.metadata["date"] = read(record, *dating.stated, is_stated=True), dating.stated[0]
        elif moments := [(moment, text) for text, origin in dating.implied if (moment := read(record, text, origin))]:
            record.date, record.metadata["date"] = min(moments)

    undated = [dating for dating in datings if not dating.record.date and dating.record.is_asked_for]
    files = {Path(dating.record.file) for dating in undated if not dating.heading}
    of_files, of_lines = first_commits(folder, files) if files else {}, cache(first_commits_of_lines)
    for dating in undated:
        record, heading = dating.record, dating.heading
        if heading:
            record.inferred_date = of_lines(heading.file).get(heading.written[heading.line - 1].strip())
        else:
            record.inferred_date = of_files.get(Path(record.file))
        if not record.inferred_date and dating.updated:
            record.inferred_date = read(record, *dating.updated)
