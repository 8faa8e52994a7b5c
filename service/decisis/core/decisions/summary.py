"""Says in one line what a decision decided, where its label is only a title."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from decisis.core.graph.lookup import neighbours
from decisis.core.graph.nodes import Node
from decisis.model.enums import Direction, EdgeType
from decisis.model.text import decision_title, headline
from decisis.model.vocabulary import fold, part_named
from decisis.store import Runner

SUMMARY_LENGTH = 200
# The opening words are within this many characters, even after a table or a diagram. A record may be far longer.
_OPENING = 2_000
_HEADING = re.compile(r"^#{1,6} +(.{1,100})$|^(.{1,100})\n[=-]{3,} *$", re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").enable("table")


async def summaries_of(runner: Runner, decisions: Sequence[Node]) -> list[str | None]:
    chosen = await neighbours(runner, decisions, Direction.OUTGOING, [EdgeType.CHOSEN])
    return [what_was_decided(decision, options) for decision, options in zip(decisions, chosen, strict=True)]


def what_was_decided(decision: Node, chosen: Sequence[Node] = ()) -> str | None:
    """Returns the chosen options, or else the opening of its content, or else its action.

    It skips what only repeats the label, and returns None if nothing is left.
    """
    action = decision.action and decision_title(decision.action, None, None)
    for text in ("; ".join(option.label for option in chosen), _statement(decision.content or ""), action):
        if text and f" {fold(text)} " not in f" {fold(decision.label)} " and fold(text):
            return headline(" ".join(text.split()), SUMMARY_LENGTH)
    return None


def _statement(content: str) -> str:
    """A text with headings is read as Markdown, from its section on the decision if it has one."""
    if not (headings := list(_HEADING.finditer(content))):
        return content[:_OPENING]
    sections = [heading for heading in headings if part_named(heading[1] or heading[2]) == "decision"]
    # A record may weigh a "Proposal" or a "Solution" before it comes to its decision.
    section = min(sections, key=lambda heading: fold(heading[0]) in ("proposal", "solution"), default=None)
    start = section.end() if section else 0
    tokens = _MARKDOWN.parse(content[start : start + _OPENING])
    paragraphs: list[str] = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open" and paragraphs:
            break
        if token.type == "paragraph_open" and (words := _words(following)):
            paragraphs.append(words)
    return " ".join(f"{words};" if words[-1].isalnum() else words for words in paragraphs).removesuffix(";")


def _words(inline: Token) -> str:
    pieces = (
        " " if token.type.endswith("break") else token.content
        for token in inline.children or ()
        if token.type not in ("html_inline", "image")
    )
    return "".join(pieces).strip()
