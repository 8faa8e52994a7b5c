"""Finds the files that a record governs. It reads the lines as written, since Markdown takes `**` for emphasis."""

import re
from collections.abc import Iterator
from itertools import takewhile

from decisis.importers.adr.header import Fact
from decisis.importers.adr.markdown import Block, Page
from decisis.importers.common.paths import PATH_LABELS, place_paths
from decisis.importers.common.records import Reading, Record
from decisis.model.vocabulary import fold

_LABELS = (*PATH_LABELS, "scope", "applies to")
# `Files: a`, `- **Files:** a`, `**Files**: a` or `| Files | a |`.
_LABELLED = re.compile(r"[\s>|+-]*(?:\* )?([*_]*)([A-Za-z ]{4,20})(?::\1|\1 ?[:|])(.*)")


def read_paths(reading: Reading, record: Record, page: Page, front: list[Fact]) -> None:
    for label, lines, line in (*_in_front_matter(front), *_in_text(page)):
        if fold(label) in _LABELS:
            place_paths(reading, record, lines, line=page.origin(line).line, is_scope=fold(label) not in PATH_LABELS)


def _in_front_matter(front: list[Fact]) -> Iterator[tuple[str, list[str], int]]:
    for fact in front:
        # A list with an unquoted `*` is no YAML, and so it is still in its brackets.
        is_bracketed = fact.written.startswith("[") and fact.written.endswith("]")
        yield fact.label, (fact.written[1:-1] if is_bracketed else fact.written).splitlines(), fact.line


def _in_text(page: Page) -> Iterator[tuple[str, list[str], int]]:
    """A heading counts anywhere. A label counts only above the text, because further down it may be an example."""

    def written(later: Iterator[Block], depth: int) -> list[str]:
        blocks = takewhile(lambda one: not one.level and one.depth >= depth, later)
        return [line for block in blocks for line in page.lines[block.start : block.end]]

    is_above = True
    for index, block in enumerate(page.blocks):
        later = (page.blocks[at] for at in range(index + 1, len(page.blocks)))
        if block.level:
            is_above = is_above and block.part not in ("context", "decision")
            if fold(block.text) in _LABELS:
                yield block.text, written(later, 0), block.start + 1
        for number in range(block.start, block.end) if is_above and not block.level else ():
            if (found := _LABELLED.fullmatch(page.lines[number])) and (value := found[3].strip(" |")):
                yield found[2], [value], number + 1
            elif found and number == block.end - 1:
                yield found[2], written(later, block.depth + 1), number + 1
