# ruff: noqa: RUF001
"""Reads a Markdown page as headings, paragraphs and tables, each with its lines. Code blocks are skipped."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.token import Token

from decisis.model.vocabulary import part_named

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Private-use characters mark where a link's address and its words begin and end.
LINK = re.compile("\ue000([^\ue000-\ue002]*)\ue001([^\ue000-\ue002]*)\ue002")
FACTS = ("title", "status", "date", "participants", "approvedBy", "tags", "supersedes", "supersededBy")
LABEL_LEVEL = 7
"""The level of a label that stands in for a heading."""
_BOLD_LABEL = re.compile(r"(?m)^([ >*-]{0,8}\*\*(\w[\w ]{1,20})\*\*) +(?:[-–—] )?(?![:：])(?=[^\sa-z]|\S+(?: by .*)?$)")
_WIKI_LINK = re.compile(r"\[\[([^\]|#\n]+?)(?:\.md)?(?:[|#][^\]\n]*)?\]\]")
_ANCHOR = re.compile(r" *\{(?:#|: ?[#.])[^{}]*\}$")
_LABELLED = re.compile(r"([^:：\ue000]{1,50}?) ?[:：](?!//)\s*(.*)", re.DOTALL)


@dataclass
class Block:
    start: int
    """Its first line, counted from 0. `end` is the line after its last."""
    end: int
    text: str = ""
    """Its text without markup, but with its links marked for LINK to find."""
    level: int = 0
    """The level of a heading, and otherwise 0."""
    depth: int = 0
    """How many lists it is in."""
    opens_item: bool = False
    bold: str = ""
    """The bold words that it begins with."""
    rows: list[list[str]] = field(default_factory=list)
    """The cells of a table."""
    is_verbatim: bool = False
    struck: str = ""
    """A heading's text, if some of it is struck through."""

    @property
    def part(self) -> str | None:
        """The part of a record that it heads."""
        return part_named(words_of(self.text)) if self.level else None


@dataclass(frozen=True)
class Origin:
    """The line of a file that a page's line stands for."""

    file: Path
    line: int
    """Counted from 1."""
    written: list[str] = field(repr=False, compare=False)
    """All of that file's lines."""


class Page:
    def __init__(self, lines: list[str], origins: list[Origin] | None = None, within: "Page | None" = None) -> None:
        self.lines = lines
        self.origins = origins or [Origin(Path(), number, lines) for number in range(1, len(lines) + 1)]
        self.body_start = _end_of_front_matter(lines)
        self._references: dict[str, object] = within._references if within else {}
        text = "\n" * self.body_start + "\n".join(lines[self.body_start :])
        # Markdown takes no other space after `#` or a bullet, and text pasted from a wiki is full of these.
        text = re.sub("[\u00a0\u202f\u3000]", " ", text)
        text = _BOLD_LABEL.sub(lambda bold: f"{bold[1]}: " if part_named(bold[2]) in FACTS else bold[0], text)
        self.blocks = _blocks(_PARSER.parse(text, self._references))

    def between(self, start: int, end: int, raised: int = 0) -> "Page":
        """Returns some lines as a page of their own, with their headings `raised` by so many levels."""
        lines = self.lines[start:end]
        for block in self.blocks[self._index_at(start) : self._index_at(end)]:
            if block.level:
                lines[block.start - start] = lines[block.start - start].replace("#" * raised, "", 1)
        return Page(lines, self.origins[start:end], self)

    def marked(self, markdown: str) -> str:
        """Converts inline Markdown to the form of Block.text."""
        return "".join(_text(token) for token in _PARSER.parseInline(markdown, self._references))

    def origin(self, line: int) -> Origin:
        return self.origins[min(line, len(self.origins)) - 1]

    def end_of(self, heading: Block) -> int:
        later = (self.blocks[index] for index in range(self._index_at(heading.start + 1), len(self.blocks)))
        return next((block.start for block in later if 0 < block.level <= heading.level), len(self.lines))

    def under(self, heading: Block) -> list[Block]:
        blocks = self.blocks[self._index_at(heading.start) : self._index_at(self.end_of(heading))]
        return [block for block in blocks if block is not heading]

    def _index_at(self, line: int) -> int:
        return bisect_left(self.blocks, line, key=lambda block: block.start)


def words_of(text: str) -> str:
    """Returns a block's text on one line, without the addresses of its links."""
    return " ".join(LINK.sub(r"\2", text).split())


def labelled(text: str) -> tuple[str, str] | None:
    """Splits `Label: value` into its two halves."""
    found = _LABELLED.fullmatch(text.strip())
    return (found[1], found[2]) if found else None


def _end_of_front_matter(lines: list[str]) -> int:
    """Tools that copy or publish pages put a block of their own, or a comment, in front of the author's."""
    end = number = 0
    while number < len(lines):
        fence = lines[number].strip()
        closers = (at for at in range(number, len(lines)) if "-->" in lines[at])
        if fence in ("---", "+++"):
            closers = (at for at in range(number + 1, len(lines)) if lines[at].rstrip() in (fence, "..."))
        elif not fence:
            number += 1
            continue
        elif not fence.startswith("<!--"):
            break
        if (last := next(closers, None)) is None:
            break
        if fence in ("---", "+++"):
            # Between two rules there may be ordinary text.
            inner = [line for line in lines[number + 1 : last] if line.strip() and line[0] != "#"]
            if inner and not re.match(r"\s*[\w\"'][^:=]{0,50}[:=]", inner[0]):
                break
            if end and not all(re.match(r"[\s\]-]|[\w\"'][^:=]{0,50}[:=]", line) for line in inner):
                break
            end = last + 1
        number = last + 1
    return end


def _blocks(tokens: list[Token]) -> list[Block]:
    blocks: list[Block] = []
    depth = 0
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "table_open":
            blocks.append(Block(start, end))
        elif token.type == "tr_open":
            blocks[-1].rows.append([])
        elif token.type in ("th_open", "td_open"):
            blocks[-1].rows[-1].append(_text(tokens[index + 1]))
        elif token.type in ("heading_open", "paragraph_open"):
            inline = tokens[index + 1]
            level = int(token.tag[1]) if token.type == "heading_open" and not token.level else 0
            bold = re.match(r"(\*\*|__)(.+?)\1", inline.content, re.DOTALL)
            opens_item = index > 0 and tokens[index - 1].type == "list_item_open"
            text = _ANCHOR.sub("", _text(inline)) if level else _text(inline)
            blocks.append(Block(start, end, text, level, depth, opens_item, bold[2] if bold else ""))
            blocks[-1].struck = _text(inline, with_struck=True) if level and "~~" in inline.content else ""
        elif token.type in ("fence", "code_block", "html_block") and sum(bool(one.text) for one in blocks[:9]) < 3:
            blocks += _preamble(token)
    return blocks


def _preamble(token: Token) -> list[Block]:
    """Proposals in the manner of PEPs set their header as code, and some records set theirs as a table in HTML."""
    start, end = token.map or (0, 0)
    if token.content.lstrip().startswith("<table"):
        table = BeautifulSoup(token.content, "html.parser").find_all("tr")
        rows = [[" ".join(cell.get_text().split()) for cell in row.find_all(["th", "td"])] for row in table]
        return [Block(start, end, rows=[row for row in rows if row])] if any(rows) else []
    lines = [line.strip() for line in re.sub("</?pre>", "", token.content).rstrip().split("\n")]
    labels = {pair[0].lower() for line in lines if (pair := labelled(line))}
    is_header = "status" in labels and bool(labels & {"title", "author", "authors", "created", "date"})
    is_header = is_header and not token.content.startswith("<!--")
    return [Block(start + (token.type == "fence"), end, "\n".join(lines), is_verbatim=True)] if is_header else []


def _text(inline: Token, *, with_struck: bool = False) -> str:
    pieces, struck = [], 0
    for token in inline.children or ():
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif struck and not with_struck:
            continue
        elif token.type == "link_open":
            pieces.append(f"\ue000{token.attrs['href']}\ue001")
        elif token.type == "link_close":
            pieces.append("\ue002")
        elif token.type in ("text", "text_special", "code_inline", "image"):
            pieces.append(re.sub(r"\s{2,}", " ", re.sub("[\ue000-\ue002]", "", token.content)))
        elif token.content.lower().startswith("<br"):
            pieces.append("; ")
    return _WIKI_LINK.sub("\ue000\\1.md\ue001\\1\ue002", "".join(pieces)).strip(" ")
