# ruff: noqa: RUF001
"""Gives a record its options, with what it says for and against each."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile, zip_longest

from decisis.importers.adr.choice import BECAUSE, MARKED, choose, meant_by, same_option, stated_choice
from decisis.importers.adr.markdown import Block, Page, labelled, words_of
from decisis.importers.adr.options import OPTION_PARTS, Listed, bare_name, folded, options_in
from decisis.importers.common.records import Record
from decisis.model.limits import LIST_ITEMS, TEXT_LENGTH
from decisis.model.vocabulary import part_named

_WHY = re.compile(r"^why (?:not |did we not use |we did not use )?", re.IGNORECASE)
_DISMISSAL = re.compile(r"\b(?:reject|discard|dismiss|ruled? out|decided against|but\b|however\b|too\b)", re.IGNORECASE)
_POINTER = re.compile(r"(?:it )?comes out best.{0,15}|see below\W*", re.IGNORECASE)
_CUT = "… (The decision's content has the rest.)"


def place_options(record: Record, page: Page, sections: dict[str, Block], title: str) -> list[tuple[str, int]]:
    """Returns any warning, with its line."""
    named, because = stated_choice(page, sections)
    listed = options_in(page, sections) or Listed([named] if named else [], Block(0, 0))
    if not listed.names or len(listed.names) >= LIST_ITEMS:
        return [(f"it has over {LIST_ITEMS} options, so they are kept as text only", 1)] if listed.names else []
    said: dict[str, str] = {}
    for option, text in dict.fromkeys(_Discussions(page, sections, listed).find()):
        said[option] = f"{said.get(option, '')}\n\n{text}".strip()
    chosen, record.rejected = choose(page, sections, title, listed, said)
    reasons = {
        option: said.get(option) or "\n\n".join(_naming(option, because) or _dismissals(page, sections, option))
        for option in record.rejected
    }
    if chosen:
        record.chosen = MARKED.sub("", chosen) or chosen
        reasons[record.chosen] = f"{'' if _POINTER.fullmatch(because) else because}\n\n{said.get(chosen, '')}".strip()
    record.reasons = {
        option: text if len(text) <= TEXT_LENGTH else text[: TEXT_LENGTH - len(_CUT)] + _CUT
        for option, text in reasons.items()
        if text
    }
    left = ", ".join(repr(name[:60]) for name in listed.names if name not in (chosen, *record.rejected))
    warning = f"it is not clear what was chosen, so these options are kept as text only: {left}"
    return [(warning, listed.heading.start + 1)] if left else []


class _Discussions:
    """A discussion begins at a heading, list item, paragraph or table cell that names an option."""

    def __init__(self, page: Page, sections: dict[str, Block], listed: Listed) -> None:
        self._blocks, self._listed = page.blocks, listed
        self._named = partial(same_option, options=listed.names)
        parts = (sections[part] for part in OPTION_PARTS if part in sections)
        self._about_options = {block.start for heading in parts for block in page.under(heading)}

    def find(self) -> Iterator[tuple[str, str]]:
        index = 0
        while index < len(self._blocks):
            block = self._blocks[index]
            index += 1
            if block.rows:
                yield from self._in_table(block.rows)
            elif opening := self._opening(block):
                option, rest = opening
                body = self._body(block, index)
                index += len(body)
                yield option, "\n\n".join(filter(None, (rest, _as_text(body, block.depth))))

    def _opening(self, block: Block) -> tuple[str, str] | None:
        """Returns the option that a block begins to discuss, and what it says after the name."""
        text, is_about_options = words_of(block.text), block.start in self._about_options
        if block.level:
            if block.level == 1 or block is self._blocks[0] or part_named(text):
                return None
            option = self._named(_WHY.sub("", text)) or (meant_by(text, self._listed) if is_about_options else None)
            return (option, "") if option else None
        # A line such as "Thatch was rejected because:" leads a list of reasons.
        leads = [
            one for one in self._listed.names if one == text or (is_about_options and text[-1:] == ":" and one in text)
        ]
        if leads:
            return max(leads, key=len), ""
        pair = labelled(text)
        name = block.bold or (pair[0] if pair else text)
        if is_about_options and text.endswith(":") and (found := [one for one in self._listed.names if one in text]):
            return max(found, key=len), ""
        if (is_about_options or block.opens_item or block.bold) and (option := self._named(name)):
            # The bold words may hold markup that the text has lost, so they are skipped by their number.
            rest = " ".join(text.split()[len(name.split()) :]) if not text.startswith(name) else text[len(name) :]
            return option, rest.lstrip(" :：.,-–—")
        return None

    def _body(self, opening: Block, index: int) -> list[Block]:
        def belongs(block: Block) -> bool:
            if opening.level:
                return not 0 < block.level <= opening.level
            if opening.depth:
                return block.depth > opening.depth or (block.depth == opening.depth and not block.opens_item)
            is_next = not block.depth and self._opening(block)
            return not (block.level or is_next) and (block.depth > 0 or block.start in self._about_options)

        return list(takewhile(belongs, self._blocks[index:]))

    def _in_table(self, rows: list[list[str]]) -> Iterator[tuple[str, str]]:
        """The options may be the table's rows or its columns."""
        cells = [[words_of(cell) for cell in row] for row in rows]
        for header, *body in (cells, [list(column) for column in zip_longest(*cells, fillvalue="")]):
            for row in body:
                first = int(row[0].isdigit() and len(row) > 1)
                if option := self._named(row[first]):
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
            yield from (one for one in _naming(option, text) if BECAUSE.search(one) or _DISMISSAL.search(one))


def _naming(option: str, text: str) -> list[str]:
    """Returns the sentences that name an option."""
    name, sentences = bare_name(option), re.split(r"(?<=[.!])\s+(?:- )?|\n\s*- ", text)
    return [sentence for sentence in sentences if name and f" {name} " in f" {folded(sentence)} "]
