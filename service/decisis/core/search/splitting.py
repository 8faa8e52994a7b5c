"""Splits a Markdown or plain text into short pieces that follow its headings and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from decisis.core.search.terms import word_count

MOST_WORDS = 120
# A text with few spaces, such as a table or a hash, is cut by its length instead.
_MOST_CHARACTERS = 1_000
_HEADING_LENGTH = 200
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_BLOCKS = {"paragraph_open", "heading_open", "tr_open", "fence", "code_block", "html_block"}
_DIAGRAM = re.compile(r"\W*(mermaid|plantuml|puml|uml|dot|graphviz|d2|ditaa|structurizr|svgbob|nomnoml)\b", re.I)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# A piece that is too long is cut at the first of these that it has: sentences, lines, words, characters.
_BREAKS = tuple(map(re.compile, (r"(?<=[.!?])\s+|[。！？]", r"\n", r"\s+", r"(?s).{1,40}")))  # noqa: RUF001
_MARKUP = re.compile(r"[\n#<`~]|\]:")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")


@dataclass(frozen=True)
class Piece:
    text: str
    """A slice of the text, unchanged."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first."""
    is_heading: bool = False


def split(text: str) -> list[Piece]:
    """Link definitions, comments and the source of diagrams are left out."""
    if _fits(text) and not _MARKUP.search(text):
        return [Piece(text.strip())] if text.strip() else []
    pieces: list[Piece] = []
    start = end = 0
    for block in _blocks(text):
        if isinstance(block, Piece):
            pieces.append(block)
            continue
        headings, block_start, block_end = block
        for span_start, span_end in _spans(text, block_start, block_end):
            follows = pieces and not pieces[-1].is_heading and not re.search(r"\w", text[end:span_start])
            if follows and _fits(text[start:span_end]):
                pieces.pop()
            else:
                start = span_start
            end = span_end
            pieces.append(Piece(text[start:end].strip(), headings))
    return [piece for piece in pieces if piece.text]


def without_link_targets(text: str) -> str:
    return _LINK_TARGET.sub("", text)


def _blocks(text: str) -> Iterator[Piece | tuple[tuple[str, ...], int, int]]:
    """Yields each heading, and for each paragraph, table row and block of code its headings, start and end."""
    if not _MARKUP.search(text):
        yield (), 0, len(text)
        return
    offsets = [0, *accumulate(map(len, _LINE.findall(text))), len(text)]
    headings: dict[str, str] = {}
    tokens = _PARSER.parse(text)
    for index, token in enumerate(tokens):
        # A line of dashes makes a heading of the whole paragraph above it, which its writer seldom meant.
        if token.type == "heading_open" and len(tokens[index + 1].content) <= _HEADING_LENGTH:
            headings = {tag: heading for tag, heading in headings.items() if tag < token.tag}
            headings[token.tag] = without_link_targets(tokens[index + 1].content)
            yield Piece(headings[token.tag], is_heading=True)
        elif token.type in _BLOCKS and token.map and not _is_left_out(token):
            yield tuple(headings.values()), offsets[token.map[0]], offsets[token.map[1]]


def _is_left_out(token: Token) -> bool:
    content = token.content.strip()
    is_comment = token.type == "html_block" and content.startswith("<!--") and content.endswith("-->")
    return is_comment or bool(_DIAGRAM.match(token.info)) or content.startswith("@startuml")


def _spans(text: str, start: int, end: int, depth: int = 0) -> Iterator[tuple[int, int]]:
    if _fits(text[start:end]):
        yield start, end
        return
    cuts = sorted({start, *(found.end() for found in _BREAKS[depth].finditer(text, start, end)), end})
    for cut, next_cut in pairwise(cuts):
        yield from _spans(text, cut, next_cut, depth + 1)


def _fits(text: str) -> bool:
    return len(text) <= _MOST_CHARACTERS and word_count(text) <= MOST_WORDS
