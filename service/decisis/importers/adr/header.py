"""Finds what a record states about itself: in front matter, in labelled lines, in a table or under a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import yaml

from decisis.importers.adr.markdown import FACTS, LABEL_LEVEL, LINK, Block, Page, labelled, words_of
from decisis.importers.adr.options import is_option_heading
from decisis.importers.common.status import read_status
from decisis.model.vocabulary import fold, part_named

_TEXTS = ("context", "decision", "rationale", "drivers", "consequences", "options", "alternatives", "comparison")
_DATED = re.compile(r"\b(?:(?:rev)?date|datum|creat\w+|published|authored|written|updated|modified|edited|erstellt)\b")
_ANOTHER_DAY = re.compile(r"review|revisit|due|deadline|expir|target|\bend\b|release|next|until|super|deprec|sunset")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMES_A_RECORD = re.compile(r"\ue000|#?\d{1,6}\b(?!-\d)|[A-Z]{1,8}[- ]?\d")
_NEXT_FACT = re.compile(r" [|·•] (?=[^|·•:\ue000]{1,30}:)|(?<=\S)[.,;]? +(?:[-\u2013\u2014] +)?(?=(?:Status|Date): )")
# A line that ends in one of these goes on in the next.
_UNFINISHED = re.compile(
    r"(?:\b(?:by|durch|von|par|por|door|da|see|and|is|are|was|were|be|been|of|in|on|the|supersedes|replaces):?|[,(])$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fact:
    label: str
    text: str
    """The value, with its links marked as in Block.text."""
    line: int
    lines: range = range(0)
    """The lines that hold nothing but this fact."""
    written: str = ""
    """In front matter, its value with any markup."""

    @property
    def part(self) -> str | None:
        return part_named(_HUMP.sub(" ", self.label))


def is_date_label(label: str) -> bool:
    """Covers `creation-date`, `Start Date` and `Accepted on`, but not the day of a review or a deadline."""
    words = fold(_HUMP.sub(" ", label))
    is_stage = len(words.split()) < 3 and read_status(words).status in ("PROPOSED", "ACTIVE")
    return len(words) < 30 and bool(_DATED.search(words) or is_stage) and not _ANOTHER_DAY.search(words)


def front_matter(page: Page) -> list[Fact]:
    lines = page.lines[: max(page.body_start - 1, 0)]
    if any(line.strip() == "+++" for line in lines):
        lines = [re.sub(r"^([\w-]+)\s*=\s*", r"\1: ", line) for line in lines]
    # What lies between two blocks of front matter belongs to no key.
    is_inside = False
    for number, line in enumerate(lines):
        is_inside ^= (is_fence := line.rstrip() in ("---", "+++", "..."))
        lines[number] = line if is_inside and not is_fence and not line.startswith("#") else ""
    facts = []
    # Each key is read alone, since one `title: ADR 3: Queues` is enough to make the whole no YAML.
    starts = [number for number, line in enumerate(lines) if re.match(r"[\w\"'][^:]*:", line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        label, _, value = "\n".join(lines[start:end]).partition(":")
        written = _yaml_text(value)
        facts.append(Fact(label.strip("\"' "), page.marked(written), start + 1, written=written))
    if not any(fact.part == "status" for fact in facts):
        stages = [fact for fact in facts if fact.label == "stage" and read_status(fact.text).is_plain]
        facts += [Fact("status", fact.text, fact.line) for fact in stages]
    return facts


def stated_facts(page: Page) -> list[Fact]:
    """Labels count only above the text: further down they are examples, or are about something else."""
    facts: list[Fact] = []
    is_above = True
    levels = [block.level for block in page.blocks if block.part in _TEXTS]
    top = max(2, min(levels, default=0) % LABEL_LEVEL)
    for index, block in enumerate(page.blocks):
        # A record that has only labels, and no sections, may give its status after its decision.
        is_text = block.part in _TEXTS or is_option_heading(block.text)
        is_above = is_above and not (is_text and 0 < block.level < LABEL_LEVEL)
        if block.part in FACTS and (is_above or block.level <= top):
            facts += _section(page, block)
        elif is_above and block.rows:
            facts += _table(block)
        elif is_above or 0 < block.level <= top:
            facts += _labelled_lines(block, page.blocks[index + 1 : index + 200])
    return [fact for fact in facts if fact.part in FACTS or is_date_label(fact.label)]


def _yaml_text(value: str) -> str:
    try:
        # To YAML, the `#3` of `superseded by #3` is a comment. An alias could expand without end.
        if not re.search(r"#\d|[\s\[,]\*\w", value):
            return _flat(yaml.load(f"value: {value}", yaml.BaseLoader)["value"])
    except (yaml.YAMLError, RecursionError):
        pass
    return value.strip().strip("\"'")


def _flat(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{key}: {_flat(inner)}" for key, inner in value.items()]
    if isinstance(value, list):
        return "; ".join(map(_flat, value))
    return "" if value in ("null", "~") else str(value).encode(errors="replace").decode()


def _section(page: Page, heading: Block) -> Iterator[Fact]:
    label, blocks = words_of(heading.text), page.under(heading)
    own = list(takewhile(lambda block: not block.level, blocks))
    filled = [line for line in page.lines[heading.end : page.end_of(heading)] if line.strip()]
    whole = range(heading.start, page.end_of(heading)) if len(filled) == 1 else range(0)
    facts: list[Fact] = []
    for block in own:
        facts += _table(block)
        for number, text in _statements(block):
            pair = labelled(text)
            if facts and (longer := _continued(facts[-1], text, number)):
                facts[-1] = longer
            elif pair and (part_named(pair[0]) in FACTS or (part_named(label) == "date" and is_date_label(pair[0]))):
                facts.append(Fact(*pair, number))
            else:
                facts.append(Fact(label, text, number, whole))
    if not facts and blocks and blocks[0].level and read_status(words_of(blocks[0].text)).is_plain:
        facts.append(Fact(label, blocks[0].text, blocks[0].start + 1))  # The status is set as a heading.
    yield from [Fact(label, "", heading.start + 1)] if not facts and own == blocks else facts


def _continued(fact: Fact, text: str, line: int) -> Fact | None:
    """Adds a paragraph or an item, if it names a record that the statement before it calls for."""
    last = (fact.text or f"{fact.label}:").rpartition("\n")[2]
    is_open = _UNFINISHED.search(last) or (fact.text.count("\n") and _NAMES_A_RECORD.match(last))
    gap = "\n" * max(1, line - fact.line - fact.text.count("\n"))
    return Fact(fact.label, fact.text + gap + text, fact.line) if is_open and _NAMES_A_RECORD.match(text) else None


def _statements(block: Block) -> list[tuple[int, str]]:
    """Joins the lines that were only wrapped, and returns each statement with its first line."""
    statements: list[tuple[int, str]] = []
    for number, text in enumerate(block.text.split("\n"), block.start + 1):
        if statements and _is_wrapped(statements[-1][1][-500:], text):
            statements[-1] = statements[-1][0], f"{statements[-1][1]}\n{text}"
        elif text.strip():
            statements.append((number, text))
    return statements


def _is_wrapped(before: str, text: str) -> bool:
    if _UNFINISHED.search(before) and not before.endswith(","):
        return not ((pair := labelled(text)) and part_named(pair[0]))
    words = LINK.sub("0", before)
    if before.endswith((".", "!")) or ((pair := labelled(text)) and (part_named(pair[0]) or text[:1].isupper())):
        return False
    is_whole = len(words.split()) < 8 and (labelled(words) or read_status(words).is_plain or "0" in words)
    return not is_whole or (text[:1].islower() and not read_status(text).is_plain and not labelled(text))


def _table(table: Block) -> Iterator[Fact]:
    rows = table.rows
    if len(rows) > 1 and sum(part_named(cell) in FACTS for cell in rows[0]) >= min(2, len(rows[0])):
        if len(rows) > 2 and any(part_named(cell) in ("title", "decision", "participants") for cell in rows[0][:1]):
            return  # These rows are other records, or the votes of reviewers.
        for line, row in enumerate(rows[1:], table.start + 3):
            yield from (Fact(label, text, line) for label, text in zip(rows[0], row, strict=False))
    else:
        for index, row in enumerate(rows):
            if len(row) > 1:
                yield Fact(row[0], row[1], table.start + index + 1 + (index > 0))


def _labelled_lines(block: Block, later: list[Block]) -> list[Fact]:
    facts: list[Fact] = []
    for number, text in _statements(block):
        # Several facts may share a line, but so may the choices of one.
        pieces = _NEXT_FACT.split(text)
        is_alone = len(pieces) == 1 and "\n" not in text and not block.is_verbatim
        for piece in pieces:
            if pair := labelled(piece):
                facts.append(Fact(*pair, number, range(number - 1, number) if is_alone and pair[1] else range(0)))
            elif facts and not facts[-1].text and number == facts[-1].line + 1:
                facts[-1] = Fact(facts[-1].label, piece, number)
    if facts and not block.level and (not facts[-1].text or _UNFINISHED.search(facts[-1].text)):
        items = list(takewhile(lambda item: item.depth > block.depth, later))
        if facts[-1].text:
            for item in items or later[:1]:
                facts[-1] = _continued(facts[-1], item.text, item.start + 1) or facts[-1]
        elif items:
            label = facts.pop().label
            facts += [Fact(label, item.text, item.start + 1) for item in items]
        elif later and not later[0].level and facts[-1].part == "status" and read_status(later[0].text).is_plain:
            facts[-1] = Fact(facts[-1].label, later[0].text, later[0].start + 1)
    return facts
