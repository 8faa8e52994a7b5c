# ruff: noqa: RUF001
"""Gives a record its options, with what it says for and against each."""

import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest

from decisis.importers.adr.markdown import Block, Page, labelled, words_of
from decisis.importers.adr.options import OPTION_PARTS, options_in, stated_choice
from decisis.importers.common.choice import BECAUSE, MARKED, OBJECTS, UNCLEAR, Options, bare_name, folded
from decisis.importers.common.records import Record
from decisis.model.limits import LIST_ITEMS, TEXT_LENGTH
from decisis.model.vocabulary import part_named

_WHY = re.compile(r"^why (?:not |did we not use |we did not use )?", re.IGNORECASE)
_POINTER = re.compile(r"(?:it )?comes out best.{0,15}|see below\W*", re.IGNORECASE)
_CUT = "… (The decision's content has the rest.)"


def place_options(record: Record, page: Page, sections: dict[str, Block], title: str) -> list[tuple[str, int]]:
    """Returns any warning, with its line."""
    named, because = stated_choice(page, sections)
    options, said = options_in(page, sections), dict[str, str]()
    if not (names := options.names or ([named] if named else [])) or len(names) >= LIST_ITEMS:
        return [(f"it has over {LIST_ITEMS} options, so they are kept as text only", 1)] if names else []
    options.names = names
    about = {block.start for part in OPTION_PARTS if part in sections for block in page.under(sections[part])}
    for option, text in dict.fromkeys(_discussions(page.blocks, options, about)):
        said[option] = f"{said.get(option, '')}\n\n{text}".strip()
    # The options may be set out inside the decision's own section.
    decided = page.under(sections["decision"]) if "decision" in sections else []
    prose = [words_of(block.text) for block in decided if block.start not in about]
    chosen, record.rejected = options.choose(named, prose, title, said)
    for one in record.rejected:
        said[one] = said.get(one) or "\n\n".join(_naming(one, because) or _dismissals(page, sections, one))
    if chosen:
        record.chosen = MARKED.sub("", chosen) or chosen
        said[record.chosen] = f"{'' if _POINTER.fullmatch(because) else because}\n\n{said.get(chosen, '')}".strip()
    for one, text in ((one, said[one]) for one in record.options if said[one]):
        record.reasons[one] = text if len(text) <= TEXT_LENGTH else text[: TEXT_LENGTH - len(_CUT)] + _CUT
    left = ", ".join(repr(name[:60]) for name in names if name not in (chosen, *record.rejected))
    return [(f"{UNCLEAR}: {left}", options.line)] if left else []


def _discussions(blocks: list[Block], options: Options, about: set[int]) -> Iterator[tuple[str, str]]:
    """A discussion begins at a heading, list item, paragraph or table cell that names an option.

    `about` has the lines of the blocks that are in a section on options.
    """

    def opening(block: Block) -> tuple[str, str] | None:
        """Returns the option that a block begins to discuss, and what it says after the name."""
        text, is_about = words_of(block.text), block.start in about
        if block.level:
            option = (options.meant_by if is_about else options.same)(_WHY.sub("", text))
            return (option, "") if option and block.level > 1 and block is not blocks[0] and not block.part else None
        # A line such as "Thatch was rejected because:" leads a list of reasons.
        if leads := [one for one in options.names if one == text or (is_about and text[-1:] == ":" and one in text)]:
            return max(leads, key=len), ""
        name = block.bold or (labelled(text) or (text,))[0]
        if (is_about or block.opens_item or block.bold) and (option := options.same(name)):
            # The bold words may hold markup that the text has lost, so they are skipped by their number.
            rest = " ".join(text.split()[len(name.split()) :]) if not text.startswith(name) else text[len(name) :]
            return option, rest.lstrip(" :：.,-–—")
        return None

    def belongs(block: Block) -> bool:
        if first.level:
            return not 0 < block.level <= first.level
        if first.depth:
            return block.depth > first.depth or (block.depth == first.depth and not block.opens_item)
        return not block.level and (block.depth > 0 or (block.start in about and not opening(block)))

    index = 0
    while index < len(blocks):
        first, index = blocks[index], index + 1
        if first.rows:
            yield from _in_table(first.rows, options)
        elif found := opening(first):
            body = list(takewhile(belongs, blocks[index:]))
            index += len(body)
            yield found[0], "\n\n".join(filter(None, (found[1], _as_text(body, first.depth))))


def _in_table(rows: list[list[str]], options: Options) -> Iterator[tuple[str, str]]:
    """The options may be the table's rows or its columns."""
    cells = [[words_of(cell) for cell in row] for row in rows]
    for header, *body in (cells, [list(column) for column in zip_longest(*cells, fillvalue="")]):
        for row in body:
            first = int(row[0].isdigit() and len(row) > 1)
            if option := options.same(row[first]):
                pairs = zip(header[first + 1 :], row[first + 1 :], strict=False)
                yield option, "\n".join(f"{name}: {cell}" for name, cell in pairs if cell)


def _as_text(blocks: list[Block], depth: int) -> str:
    """Leaves out bare addresses, and the few words that introduce a block of code."""
    text = ""
    for block, following in zip_longest(blocks, blocks[1:]):
        words = words_of(block.text) or "\n".join(" | ".join(map(words_of, row)) for row in block.rows)
        is_caption = re.fullmatch(r"examples?:?", words, re.IGNORECASE) and not (following and following.depth)
        if not words or is_caption or re.fullmatch(r"https?://\S+", words):
            continue
        if block.opens_item:
            text += f"\n{'  ' * (block.depth - depth - 1)}- {words}"
        else:
            text += f"\n\n{words.rstrip(':')}:" if block.level else f"\n\n{words}"
    return text.strip()


def _dismissals(page: Page, sections: dict[str, Block], option: str) -> Iterator[str]:
    """Yields the sentences that name an option and argue, for one that has no discussion of its own."""
    for part in ("decision", "rationale", *OPTION_PARTS):
        for block in page.under(sections[part]) if part in sections else ():
            text = words_of(block.text)
            if block.level or text == option or ((pair := labelled(text)) and part_named(pair[0]) == "chosen"):
                continue
            yield from (one for one in _naming(option, text) if BECAUSE.search(one) or OBJECTS.search(one))


def _naming(option: str, text: str) -> list[str]:
    """Returns the sentences that name an option."""
    name, sentences = bare_name(option), re.split(r"(?<=[.!])\s+(?:- )?|\n\s*- ", text)
    return [sentence for sentence in sentences if name and f" {name} " in f" {folded(sentence)} "]
