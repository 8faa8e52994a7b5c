"""Renders stored Markdown. HTML in it stays text, an image becomes a link, and a link leads to the web or a record."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType
from markupsafe import Markup
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from decisis.model.text import headline
from decisis.server.web.record_links import MENTION, RecordLinks

# Inline HTML is parsed only to recognise line breaks and comments. `_safe` lets none of it through.
_PARSER = (
    MarkdownIt("commonmark", {"alerts": True, "tasklists": True})
    .use(admon_plugin)
    .use(container_plugin, "callout", validate=lambda words, _: bool(words.strip()))
    .use(footnote_plugin, inline=False, move_to_end=False)
    .use(gfm_autolink_plugin)
    .enable(["table", "strikethrough"])
    .disable(["html_block", "gfm_autolink_email"])
)
_WEB_ADDRESS = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_CALLOUTS = ("alert", "admonition", "container_callout")
_WARNINGS = ("warning", "caution", "danger", "attention", "important", "error", "failure", "bug")
_REMARKS = ("note", "tip", "hint", "info", "abstract", "summary", "question", "example", "success", "quote")
_EXCERPT_SOURCE = 2_000
_LONGEST_PARAGRAPH = 20_000


def _leave_long_paragraphs_plain(state: StateCore) -> None:
    """Parsing a paragraph can take time in proportion to the square of its length."""
    for token in state.tokens:
        if token.type == "inline" and len(token.content) > _LONGEST_PARAGRAPH:
            token.children, token.content = [_text(token.content)], ""


def _simplify_blocks(state: StateCore) -> None:
    """The plugins' own markup takes its classes from the text, with which a record could hide a part of itself."""
    given, state.tokens = iter(state.tokens), []
    tick = ""
    for token in given:
        name = token.type.rpartition("_")[0]
        if name.endswith("_title"):
            next(given), next(given)
        elif name in (*_CALLOUTS, "footnote_reference"):
            state.tokens += _box(token) if token.nesting == 1 else [Token("box_close", "div", -1, level=token.level)]
        else:
            if "checked" in token.meta:
                tick = "☑ " if token.meta.pop("checked") else "☐ "
            elif token.type == "inline":
                token.content, tick = tick + token.content, ""
            state.tokens.append(token)


def _box(opening: Token) -> list[Token]:
    """The start of a callout or a footnote, with its title."""
    if title := opening.meta.get("label"):
        attributes = {"class": "footnote", "id": f"note-{title}"}
    else:
        title = opening.info.strip()
        if (kind := re.split(r"[ \[]", title.lower())[0]) in _WARNINGS + _REMARKS:
            rest = title[len(kind) :].strip().strip('"[]')
            title = f"{kind.title()}: {rest}" if rest else kind.title()
        attributes = {"class": "callout warm" if kind in _WARNINGS else "callout"}
    return [
        Token("box_open", "div", 1, dict(attributes), level=opening.level),
        Token("title_open", "p", 1, {"class": "title"}),
        Token("inline", "", 0, content=title, children=[]),
        Token("title_close", "p", -1),
    ]


_PARSER.core.ruler.before("inline", "simple_blocks", _simplify_blocks)
_PARSER.core.ruler.before("inline", "long_paragraphs", _leave_long_paragraphs_plain)


def anchor_of(heading: str) -> str:
    """Spelled as on GitHub, so that a record's own links work. The prefix keeps it apart from the page's ids."""
    return "section-" + re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def excerpt(text: str | None, length: int = 300) -> str:
    """The opening words of a text, without its headings, tables, code and markup."""
    tokens = _PARSER.parse((text or "")[:_EXCERPT_SOURCE])
    paragraphs = [words_in(tokens[at + 1]) for at, token in enumerate(tokens) if token.type == "paragraph_open"]
    words = " ".join(" ".join(paragraphs).split()) or " ".join((text or "")[:_EXCERPT_SOURCE].split())
    # A link whose definition lies beyond the opening is left in its brackets.
    return headline(re.sub(r"(?<![\w\]])\[([^][]+)\](?![(\[])", r"\1", words), length) if words else ""


def words_in(inline: Token) -> str:
    return "".join(
        " " if token.type.endswith("break") else token.content
        for token in _with_literal_markers(inline.children or [])
        if token.type != "image" and not _is_comment(token)
    ).strip()


class Markdown:
    """The texts of one record, which share their link definitions because an import cuts them from one file."""

    def __init__(
        self, texts: Iterable[str], links: RecordLinks, *, keeps_line_breaks: bool, shows_source: bool
    ) -> None:
        self._shows_source = shows_source
        self._links, self._keeps_line_breaks = links, keeps_line_breaks
        self._definitions: EnvType = {}
        for text in texts:
            if "]:" in text:
                _PARSER.block.parse(text.replace("\r\n", "\n"), _PARSER, self._definitions, [])

    def parse(self, text: str) -> list[Token]:
        """A text that is too deeply nested, of which the parser would drop a part, is shown as it was written."""
        if self._shows_source:
            return _as_written(text)
        tokens = _PARSER.parse(text, self._definitions)
        is_cut = any(token.level >= _PARSER.options["maxNesting"] - 1 for token in tokens)
        return _as_written(text) if is_cut else tokens

    def render(self, tokens: Sequence[Token]) -> Markup:
        for token in tokens:
            if token.type == "inline":
                token.children = list(self._safe(_with_literal_markers(token.children or [])))
            elif style := token.attrs.pop("style", None):
                # The pages' policy allows no style in the markup.
                token.attrSet("class", str(style).replace("text-", "").replace(":", "-"))
            elif token.type in ("table_open", "fence", "code_block"):
                token.type = token.type.replace("fence", "code_block")
                token.attrSet("tabindex", "0")  # It may scroll sideways, which the keyboard must be able to do.
        return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))

    def _safe(self, tokens: Iterable[Token]) -> Iterator[Token]:
        link: Token | None = None
        for token in tokens:
            if token.type == "link_open":
                yield (link := self._opening(str(token.attrs["href"])))
            elif token.type == "link_close" and link:
                yield Token("close", link.tag, -1)
                link = None
            elif token.type == "image":
                source = str(token.attrs["src"])
                words = f"Image: {token.content or unquote(source.partition('?')[0].rpartition('/')[2])[:100]}"
                yield from [_text(words)] if link else _wrapped(self._opening(source), words)
            elif token.type == "footnote_ref":
                note = Token("open", "a", 1, {"href": f"#note-{token.meta['label']}"})
                yield from (Token("open", "sup", 1), *_wrapped(note, token.meta["label"]), Token("close", "sup", -1))
            elif _is_comment(token):
                # Agents read it, so whoever reviews the record has to see it too.
                yield from _wrapped(Token("open", "span", 1, {"class": "comment"}), token.content)
            elif token.type == "html_inline":
                is_break = re.fullmatch(r"<br ?/?>", token.content, re.IGNORECASE)
                yield Token("hardbreak", "br", 0) if is_break else _text(token.content)
            elif token.type == "softbreak" and self._keeps_line_breaks:
                yield Token("hardbreak", "br", 0)
            elif token.type == "text" and not link:
                yield from self._linked(token.content)
            else:
                yield token

    def _opening(self, address: str) -> Token:
        if _WEB_ADDRESS.match(address):
            return Token("open", "a", 1, {"href": address, "rel": "noreferrer nofollow"})
        if address.startswith("/node?"):
            return Token("open", "a", 1, {"href": address})
        path, _, heading = address.partition("#")
        fragment = f"#{anchor_of(unquote(heading))}" if heading else ""
        if (record := self._links.of_link(path.partition("?")[0]) if path else "") is not None:
            return Token("open", "a", 1, {"href": record + fragment})
        return Token("open", "span", 1, {"class": "elsewhere", "title": f"Not a record here: {unquote(address)[:200]}"})

    def _linked(self, text: str) -> Iterator[Token]:
        done = 0
        for found in re.finditer(MENTION, text):
            if record := self._links.of_mention(found):
                yield _text(text[done : found.start()])
                yield from _wrapped(Token("open", "a", 1, {"href": record}), found[0])
                done = found.end()
        yield _text(text[done:])


def _with_literal_markers(tokens: Sequence[Token]) -> Iterator[Token]:
    """Many texts are plain, and there `__init__` and `src/*/*.py` are names, which must keep their signs."""
    are_literal: list[bool] = []
    for at, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            is_dunder = token.markup == "__" and re.fullmatch(r"[a-z0-9_]+", tokens[at + 1].content) is not None
            before = tokens[at - 1].content[-1:] if at and tokens[at - 1].type == "text" else ""
            are_literal.append(is_dunder or re.fullmatch(r"[A-Za-z0-9/]", before) is not None)
            yield _text(token.markup) if are_literal[-1] else token
        elif token.type in ("em_close", "strong_close"):
            yield _text(token.markup) if are_literal.pop() else token
        else:
            yield token


def _as_written(text: str) -> list[Token]:
    return [Token("code_block", "code", 0, {"class": "stored"}, content=text)]


def _is_comment(token: Token) -> bool:
    return token.type == "html_inline" and token.content.startswith("<!--")


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _wrapped(opening: Token, text: str) -> list[Token]:
    return [opening, _text(text), Token("close", opening.tag, -1)]
