"""Splits a file with many decisions, such as DECISIONS.md, into a page for each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from decisis.importers.adr.header import front_matter
from decisis.importers.adr.markdown import LINK, Block, Page, labelled, words_of
from decisis.importers.adr.options import is_option_heading
from decisis.importers.adr.titles import DATED_NAME, DAY, GENERIC, TIME, Title, number_in, split_title
from decisis.importers.sheets.columns import field_named
from decisis.importers.sheets.tables import Row
from decisis.model.vocabulary import fold, folder_status, part_named

_LOG = r"(?:decisions? ?(?:log|records|register|journal)|adr log|adrs|decisions|entscheidungen|decisiones|decisoes)"
_GUIDE = r"(?:\w+ )?(?:index|template|format|legend|conventions|about|references|governance)"
_ABOUT_THE_LOG = re.compile(rf"{_GUIDE}|how to .*|about this .*|open questions")


@dataclass
class Part:
    page: Page
    title: Title
    is_marked: bool = True
    """False if nothing but its place in a log makes it a record."""
    groups: list[str] = field(default_factory=list)
    """The headings that it is under, from the innermost. Like a folder, one such as Rejected gives a status."""
    name: str = ""


@dataclass(eq=False)
class _Section:
    heading: Block
    title: Title
    own: list[Block] = field(default_factory=list)
    children: list["_Section"] = field(default_factory=list)
    strength: int = 0
    """How surely it is a record: 3 with an id, 2 with a status or a decision, and 1 with a number or a date."""
    strongest_below: int = 0
    groups: list[str] = field(default_factory=list)


def is_log_name(stem: str) -> bool:
    return not number_in(stem) and re.fullmatch(rf"(?:\w+ )?{_LOG}", fold(stem)) is not None


def parts_of(page: Page, stem: str) -> tuple[list[Part], list[Block]]:
    """Returns the records and the headings of the sections that are none. A single record gives neither."""
    if number_in(stem) or DATED_NAME.match(stem):
        return [], []
    page = _with_bold_headings(page) if is_log_name(stem) else page
    root = _outline(page)
    while len(root.children) == 1 and root.children[0].strength < 3 and not _states(root, "status"):
        if root.heading.level and root.children[0].strength > root.children[0].strongest_below:
            break
        root = root.children[0]
    if not is_log_name(stem):
        # Under any other name, it takes several sections that each have a status or an id, and nothing else that does.
        is_one = _states(root, "context")  # Then "Decision 1" and "Decision 2" are its parts.
        sections = [one for one, _ in _records(root, None, 2)]
        sure = [one for one in sections if (one.strength == 3 and not is_one) or _states(one, "status")]
        has_status = _states(root, "status") or any(fact.part == "status" for fact in front_matter(page))
        if len(sure) < 2 or has_status or _states(root, "decision"):
            return [], []
    elif _states(root, "decision") and not root.strongest_below:
        return [], []

    found = list(_records(root, None, 0))
    marked = [one for one in found if one[0].strength]
    records = marked if len(marked) * 2 >= len(found) or not is_log_name(stem) else found
    parts = []
    for section, date in records:
        section.title.date, heading = section.title.date or date, section.heading
        lines = page.between(heading.start, page.end_of(heading), raised=heading.level - 1)
        parts.append(Part(lines, section.title, section.strength > 0, section.groups))
    if not marked and len(items := list(_items(page))) > len(parts):
        parts, found = items, []
    _name(parts)
    read = {section for section, _ in records}
    return parts, [section.heading for section, _ in found if section not in read]


def is_index(page: Page, parts: list[Part]) -> bool:
    """In an index, most headings, rows or items link to the files of the records."""
    texts = [part.page.blocks[0].text for part in parts if part.is_marked and part.page.blocks]
    texts = texts or [" ".join(row) for block in page.blocks for row in block.rows[1:]]
    texts = texts or [block.text for block in page.blocks if block.opens_item]
    addresses = [[link[1].rpartition("/")[2] for link in LINK.finditer(text) if "://" not in link[1]] for text in texts]
    return sum(any(map(number_in, names)) for names in addresses) * 2 > len(texts)


def table_of(page: Page, parts: list[Part]) -> list[Row]:
    """Returns the rows of the tables that have a decision in each. Later tables have to repeat the first's header.

    Beside sections, a table may be their index, so only a row with an id of its own is a further record.
    """
    tables = [block for block in page.blocks if len(block.rows) > 1 and len(block.rows[0]) > 1]
    tables = [one for one in tables if {"title", "decision"} & {field_named(words_of(cell)) for cell in one.rows[0]}]
    known = {int(part.title.number or 0) for part in parts if part.is_marked}

    def is_further(row: list[str]) -> bool:
        id = re.fullmatch(r"[A-Z]{1,8}-?(\d{1,6})", row[0])
        return not known or bool(id and int(id[1]) not in known and known != {0} and not LINK.search(" ".join(row[:2])))

    tables = [table for table in tables if any(map(is_further, table.rows[1:]))]
    return [
        Row(page.origins[min(table.start + index + (index > 0), table.end - 1)].line, list(map(words_of, row)))
        for table in tables
        for index, row in enumerate(table.rows)
        if table.rows[0] == tables[0].rows[0] and (not index or is_further(row))
    ]


def _with_bold_headings(page: Page) -> Page:
    """A line in bold that has an id or a date stands for a heading, in a log whose headings have none."""

    def is_marked(text: str) -> bool:
        return bool((title := split_title(text, None)).text and (title.series or title.date))

    if any(block.level and is_marked(words_of(block.text)) for block in page.blocks):
        return page
    lines = list(page.lines)
    for block in page.blocks:
        if block.bold and lines[block.start].strip() == f"**{block.bold}**" and is_marked(block.bold):
            lines[block.start] = f"###### {block.bold}"
    return Page(lines, page.origins) if lines != page.lines else page


def _outline(page: Page) -> _Section:
    path = [_Section(Block(0, 0), Title(""))]
    sections = list(path)
    for block in page.blocks:
        if not block.level:
            path[-1].own.append(block)
            continue
        while path[-1].heading.level >= block.level:
            path.pop()
        sections.append(section := _Section(block, split_title(words_of(block.text) or block.struck, None)))
        section.groups = [words_of(one.heading.text) for one in reversed(path)]
        path[-1].children.append(section)
        path.append(section)
    for section in reversed(sections):
        title = section.title
        if _may_be_record(section):
            has_parts = any(_states(section, part) for part in ("status", "decision", "rationale"))
            is_placed = title.number or title.date or _states(section, "date")
            section.strength = 3 if title.series else 2 if has_parts else int(bool(is_placed))
        section.strongest_below = max((max(one.strength, one.strongest_below) for one in section.children), default=0)
    return sections[0]


def _states(section: _Section, part: str) -> bool:
    labels = [pair[0] for block in section.own for line in block.text.split("\n") if (pair := labelled(line))]
    labels += [row[0] for block in section.own for row in block.rows if len(row) == 2]
    # A heading such as Decisions may be above the records.
    labels += [one.heading.text for one in section.children if not (one.children and one.strongest_below)]
    return any(part_named(words_of(label)) == part for label in labels)


def _may_be_record(section: _Section) -> bool:
    text = words_of(section.heading.text) or section.heading.struck
    if section.title.series:
        return bool(section.title.number and section.title.number.isdigit())
    is_other = part_named(text) or GENERIC.fullmatch(fold(text)) or _ABOUT_THE_LOG.fullmatch(fold(text))
    return not (is_other or is_option_heading(text) or re.match(r"\W*yyyy", text, re.IGNORECASE))


def _records(parent: _Section, date: str | None, least: int) -> Iterator[tuple[_Section, str | None]]:
    """A section with surer records below it is a group, such as a topic or a day, whose date they inherit."""
    for section in parent.children:
        is_day = not section.title.text and not section.title.number
        is_group = section.strongest_below > section.strength or (is_day and section.children)
        is_topic = not section.strength and section.children and (not section.own or folder_status(section.title.text))
        if (is_group or is_topic) and not _ABOUT_THE_LOG.fullmatch(fold(section.title.text)):
            yield from _records(section, section.title.date or date, least)
        elif _may_be_record(section) and section.strength >= least and (section.own or section.children):
            yield section, date


def _items(page: Page) -> Iterator[Part]:
    """In the shortest logs, a record is an item of a list that begins with a date, an id or bold words."""
    tops = [block for block in page.blocks if not block.depth or (block.depth == 1 and block.opens_item)]
    group, is_list = "", all(block.depth for block in tops[1:])
    for block, end in zip(tops, [*(block.start for block in tops[1:]), len(page.lines)], strict=False):
        group = words_of(block.text) if block.level else group
        title = split_title(words_of(block.text), None)
        if block.depth and (is_list or title.date or title.series or block.bold) and not part_named(block.bold):
            named = split_title(block.bold, None).text.rstrip(".:")
            title.text = named or re.split(r"(?<=\w{2})[.;]\s|,? because\b", title.text)[0].strip('."')
            yield Part(page.between(block.start, end), title, groups=[group])


def _name(parts: list[Part]) -> None:
    """A record is known by its id, or else by its title, with its date and position if those repeat."""
    ids = [f"{part.title.series}-{part.title.number}" if part.title.series else "" for part in parts]
    counts, seen = Counter(ids), Counter[str]()
    titles = Counter(fold(part.title.text) for part in parts)
    for part, id in zip(parts, ids, strict=True):
        part.title.number = part.title.number if (part.title.number or "").isdigit() else None
        title = fold(part.title.text)
        name = id if id and counts[id] == 1 else title if title and titles[title] == 1 else f"{title} {part.title.date}"
        if not id and (stamp := re.match(rf"(?:{DAY})(?=T){TIME}", words_of(part.page.blocks[0].text))):
            name = fold(f"{stamp[0]} {title}")
        seen[name] += 1
        part.name = name[:200] + (f" {seen[name]}" if seen[name] > 1 else "")
