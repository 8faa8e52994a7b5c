# ruff: noqa: RUF001
"""Reads one architecture decision record. Whatever has no field of its own stays in `content`."""

import re
from dataclasses import dataclass

from decisis.importers.adr.dating import Dating, dating_of
from decisis.importers.adr.header import Fact, front_matter, stated_facts
from decisis.importers.adr.links import Mention, mentions_in
from decisis.importers.adr.markdown import LABEL_LEVEL, Block, Page, labelled, words_of
from decisis.importers.adr.options import OPTION_PARTS, stated_choice
from decisis.importers.adr.other_pages import is_meeting, is_template
from decisis.importers.adr.paths import read_paths
from decisis.importers.adr.reasons import place_options
from decisis.importers.adr.status import status_of
from decisis.importers.adr.titles import DATED_NAME, Title, series_in, title_heading, title_of
from decisis.importers.common.records import Reading, Record
from decisis.model.limits import CONTENT_LENGTH, LABEL_LENGTH, LIST_ITEMS, NAME_LENGTH, SECTION_LENGTH
from decisis.model.text import headline
from decisis.model.vocabulary import AUTHOR, fold, folder_status, part_named, split_list

_TEXTS = ("context", "decision", "rationale", "consequences", "options", "alternatives")


@dataclass
class Adr:
    """A record whose date and links are resolved later, when the whole folder has been read."""

    record: Record
    dating: Dating
    mentions: list[Mention]


@dataclass(frozen=True)
class Setting:
    """What is known of a record before its page is read."""

    stem: str
    folders: list[str]
    """The names of the folders that it is in, from the innermost to the one that is imported."""
    title: Title | None = None
    """In a file with many records, what its heading says."""
    needs_status: bool = False
    """Without a status of its own, it is only a folder's README."""


def read_adr(reading: Reading, record: Record, page: Page, setting: Setting) -> Adr | str:
    """Fills the record. Returns the reason instead if the page is no record."""
    if not any(line.strip() for line in page.lines):
        return "empty"
    heading = title_heading(page) if not setting.title else next((one for one in page.blocks[:1] if one.level), None)
    sections = _sections(page, heading)
    front, stated = front_matter(page), stated_facts(page)
    facts = [fact for fact in (*front, *stated) if fact.text.strip()]
    title = title_of(front, stated, heading, setting.stem, record.number)
    if setting.title:
        decided = page.under(sections["decision"])[:1] if "decision" in sections else page.blocks[1:2]
        title = setting.title
        title.text = title.text or "".join(headline(words_of(block.text)) for block in decided) or record.name

    warnings: list[tuple[str, int]] = []
    hints = [Fact("title", title.status, heading.start + 1 if heading else 1)] if title.status else []
    hints += [Fact("", name, 1) for name in setting.folders if folder_status(name)]
    status = status_of(page, front, stated, hints, lambda *warning: warnings.append(warning))
    is_stated = status.fact is not None and status.fact not in hints
    if is_template(page, sections, facts, title, record.number, has_choices=status.is_unfilled):
        return "a template"
    if setting.needs_status and not is_stated:
        return "an index page"
    if not setting.title:
        if not is_stated and is_meeting(page, sections, [title.text, setting.stem, *setting.folders], record.number):
            return "meeting notes"
        has_parts = "decision" in sections or ("context" in sections and fold(sections["context"].text) == "motivation")
        if not (record.number or DATED_NAME.match(setting.stem) or status.fact or has_parts):
            return "no record: it has no number, status or decision"

    record.fields |= {"label": title.text, "status": status.value}
    record.status_places = status.places
    placed = [range(page.body_start), *_place_names(record, facts)]
    if len(title.text) > LABEL_LENGTH:
        record.fields["label"] = headline(title.text)
    elif heading and fold(title.text) in fold(heading.struck or words_of(heading.text)) and not title.status:
        placed.append(range(heading.start, heading.end))
    if status.fact and status.fact.text.strip():
        record.metadata["status"] = _as_written(status.fact.text)
        placed += [status.fact.lines] if status.fact.text.strip() == record.metadata["status"] else []
    dating = dating_of(record, page, facts, status, title, setting.stem)
    if dating.stated:
        record.metadata["date"] = dating.stated[0]
        placed += [fact.lines for fact in facts if fact.part == "date" and words_of(fact.text) == dating.stated[0]][:1]
    for fact in front:
        if fact.written not in ("", title.text) and not (fact.part == "tags" and "tags" in record.fields):
            _keep(record, fact)

    warnings += place_options(record, page, sections, title.text)
    _place_texts(record, page, sections, placed)
    if (length := len(record.fields["content"])) > CONTENT_LENGTH:
        return f"too long: it has {length:,} characters, and the limit is {CONTENT_LENGTH:,}"
    read_paths(reading, record, page, front)
    for message, line in warnings:
        reading.warn(record, message, page.origin(line).line, page.origin(line).file)

    series = title.series or series_in(setting.stem) or _series_among(front, record.number)
    told = [*facts, *(Fact("status", hint.text, hint.line) for hint in hints if hint.label and hint is status.fact)]
    told += [Fact("supersedes", title.supersedes, heading.start + 1 if heading else 1)] if title.supersedes else []
    return Adr(record, dating, mentions_in(page, told, status.overruled, heading, series, status.value == "SUPERSEDED"))


def _series_among(front: list[Fact], number: str | None) -> str | None:
    """Finds the letters in a header such as `DEP: 5` or `kep-number: 5`."""
    labels = (fact.label for fact in front if number and fact.text.lstrip("0") == number.lstrip("0"))
    return next((found[1] for label in labels if (found := re.fullmatch(r"([A-Za-z]{3})(?:.number)?", label))), None)


def _sections(page: Page, title: Block | None) -> dict[str, Block]:
    """Maps each part to its first top-most heading. In a record without such headings, labels stand in."""
    if not any(block.part in ("context", "decision") for block in page.blocks):
        page.blocks = [piece for block in page.blocks for piece in _split_at_labels(block)]
    sections: dict[str, Block] = {}

    def precedence(heading: Block) -> tuple[int, bool, bool]:
        name = fold(heading.text)
        return heading.level, name in ("proposal", "solution", "background", "problem", "issue"), name == "motivation"

    for block in sorted((block for block in page.blocks if block.level and block is not title), key=precedence):
        if block.part:
            sections.setdefault(block.part, block)
    return sections


def _split_at_labels(block: Block) -> list[Block]:
    if block.level or block.depth or block.rows or block.is_verbatim:
        return [block]
    pieces: list[Block] = []
    for number, text in enumerate(block.text.split("\n"), block.start):
        label, rest = labelled(text) or (text if block.bold == text else "", "")
        part = part_named(label)
        if part in _TEXTS or (part and not rest):
            # With text beside it, the label has no line of its own.
            pieces.append(Block(number, number + (not rest), label, LABEL_LEVEL))
            pieces += [Block(number, number + 1, rest)] if rest else []
        elif pieces and not pieces[-1].level:
            pieces[-1].text, pieces[-1].end = f"{pieces[-1].text}\n{text}", number + 1
        else:
            pieces.append(Block(number, number + 1, text, bold=block.bold if not pieces else ""))
    return pieces


def _as_written(status: str) -> str:
    """Returns the status without the successor's name, which becomes an edge."""
    by = r"\s(?:by|durch|von|par|por|door|da):?\s+(?:\ue000|ADR|(?-i:[A-Z]{1,8}[- ]?)?#?\d).*"
    return words_of(re.sub(by, "", status.strip(), flags=re.IGNORECASE | re.DOTALL).partition("\n")[0])


def _place_names(record: Record, facts: list[Fact]) -> list[range]:
    """Fills the fields that hold names, and returns the lines used. Prose under such a label stays text."""
    placed = []
    for fact in facts:
        if fact.part in ("participants", "tags", "approvedBy"):
            names = split_list(words_of(fact.text))
            if fact.part == "approvedBy":
                names = [] if "approvedBy" in record.fields else [words_of(fact.text)]
            if names and all(len(name) <= NAME_LENGTH for name in names) and len(names) < LIST_ITEMS // 2:
                record.author = record.author or (names[0] if AUTHOR.fullmatch(fold(fact.label)) else None)
                listed = list(dict.fromkeys([*record.fields.get(fact.part, []), *names]))
                record.fields[fact.part] = names[0] if fact.part == "approvedBy" else listed
                placed.append(fact.lines if fact.text.strip() == words_of(fact.text) else range(0))
    return placed


def _keep(record: Record, fact: Fact) -> None:
    text = fact.written
    if fact.label in ("source", "import") or record.metadata.setdefault(fact.label, text) != text:
        record.metadata[f"{fact.label} (front matter)"] = text


def _place_texts(record: Record, page: Page, sections: dict[str, Block], placed: list[range]) -> None:
    left = dict(enumerate(page.lines))
    for number in (number for lines in placed for number in lines):
        left.pop(number, None)

    def span(part: str) -> range:
        heading = sections[part]
        # A decision may be set under the heading of its context.
        inner = [sections["decision"].start] if "decision" in sections else []
        return range(heading.start, min([page.end_of(heading), *(start for start in inner if start > heading.start)]))

    def text_of(part: str) -> str:
        lines = [page.lines[number] for number in span(part) if number >= sections[part].end]
        if lines and sections[part].start == sections[part].end:
            lines[0] = re.sub(r"^[^:：]*[:：](\*\*|__)?\s*", "", lines[0])
        return _joined(lines)

    for part in ("context", "rationale"):
        # The rationale of one option among several is not that of the decision.
        spans = [span(other) for other in OPTION_PARTS if other in sections]
        is_own = part in sections and not any(sections[part].start in lines for lines in spans)
        if is_own and len(text_of(part)) <= SECTION_LENGTH:  # A longer one stays whole in the content.
            record.fields[part] = text_of(part)
            for number in span(part):
                left.pop(number, None)
    if not record.fields.get("rationale"):
        _, because = stated_choice(page, sections)
        reason = because or (text_of("drivers") if "drivers" in sections else "")
        record.fields["rationale"] = reason if len(reason) <= SECTION_LENGTH else ""
    record.fields["content"] = _joined(list(left.values()))


def _joined(lines: list[str]) -> str:
    return re.sub(r"\A\s*\n", "", "\n".join(lines)).rstrip()
