"""Arranges a node's texts as a document that begins with what was decided."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from markdown_it.token import Token
from markupsafe import Markup

from decisis.client.results import Brief, PageNode, PageNodeOptions
from decisis.model.passages import plain_text
from decisis.model.vocabulary import fold, part_named
from decisis.server.web.markdown import Markdown, anchor_of, excerpt, words_in
from decisis.server.web.record_links import RecordLinks

_LEAD_LENGTH = 300
_LONG_RECORD = 2_500
Part = tuple[str, list[Token]]


@dataclass(frozen=True)
class Heading:
    title: str
    anchor: str


@dataclass(frozen=True)
class Section(Heading):
    html: Markup
    subheadings: list[Heading]


@dataclass(frozen=True)
class WeighedOption:
    node: Brief
    is_chosen: bool
    reason: Markup
    opening: str | None
    """The first words of a reason that is too long to show at once."""


@dataclass(frozen=True)
class Document:
    why: Markup | None
    """A rationale that is short enough to stand under the title."""
    opening: list[Section]
    options: list[WeighedOption]
    rest: list[Section]
    is_long: bool


def texts_of(node: PageNode) -> list[str]:
    return list(filter(None, (node["content"], node.get("context"), node["rationale"], *_other_texts(node).values())))


def _other_texts(node: PageNode) -> dict[str, str | None]:
    return {
        "The question": node.get("query"),
        "Expected": node.get("expected"),
        "Actual": node.get("actual"),
        "Impact": node.get("impact"),
    }


def document_of(node: PageNode, links: RecordLinks, *, shows_source: bool = False) -> Document:
    # Files wrap their lines at a width. In a text from a form or an agent, a line break is meant.
    markdown = Markdown(texts_of(node), links, keeps_line_breaks=not node.get("source"), shows_source=shows_source)
    anchors: Counter[str] = Counter()

    def part(title: str, text: str | None) -> list[Part]:
        return [(title, markdown.parse(text))] if text and text != node["label"] else []

    def sections(parts: list[Part]) -> list[Section]:
        return [_section(title, tokens, markdown, anchors) for title, tokens in parts]

    content = [piece for _, tokens in part("", node["content"]) for piece in _split(tokens)]
    opening, rest = _opening_and_rest(content, "Decision" if node["kind"] == "DECISION" else "Text")
    rationale = node["rationale"] or ""
    context, why = part("Context", node.get("context")), part("Why", rationale)
    lead = None
    if why and len(rationale) <= _LEAD_LENGTH and "\n" not in rationale:
        # An import takes it from the middle of a sentence: "Chosen option: X, because it is simple."
        is_clause = (
            not shows_source and node.get("source") and rationale[0].islower() and not rationale.startswith("because")
        )
        lead, why = markdown.render(markdown.parse("because " * bool(is_clause) + rationale)), []
    elif why and fold(plain_text(rationale)) in fold(plain_text(node["content"] or "")):
        why = []  # An import copies it out of the text.
    if opening:
        opening[1:1] = why
        rest[:0] = context
    else:
        opening = context + why
    rest += [piece for title, text in _other_texts(node).items() for piece in part(title, text)]

    options = [_weighed(one, markdown, rationale) for one in node.get("options", ())]
    is_long = sum(map(len, texts_of(node))) > _LONG_RECORD
    return Document(lead, sections(opening), options, sections(rest), is_long)


def _weighed(weighed: PageNodeOptions, markdown: Markdown, shown: str) -> WeighedOption:
    """A reason that is the decision's own rationale is `shown` already."""
    option = weighed["option"]
    reason = (option["rationale"] != shown and option["rationale"]) or ""
    tokens = markdown.parse(reason)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "p"
    return WeighedOption(
        option, weighed["chosen"], markdown.render(tokens), excerpt(reason, 200) if len(reason) > _LEAD_LENGTH else None
    )


def _split(tokens: list[Token]) -> list[Part]:
    """Cuts a text at its main headings. What comes before the first has no title."""
    headings = [(at, token.tag) for at, token in enumerate(tokens) if token.type == "heading_open" and not token.level]
    tags = [tag for _, tag in headings]
    # A lone heading above all the others is the record's title, unless it names a part.
    is_titled = len(tags) > 1 and tags[0] < min(tags[1:]) and not part_named(words_in(tokens[headings[0][0] + 1]))
    starts = [at for at, tag in headings if tag <= min(tags[is_titled:])]
    parts: list[Part] = [("", tokens[: starts[0] if starts else None])]
    parts += [(words_in(tokens[at + 1]), tokens[at + 3 : end]) for at, end in pairwise([*starts, len(tokens)])]
    return [(title, body) for title, body in parts if title or body]


def _opening_and_rest(parts: list[Part], untitled: str) -> tuple[list[Part], list[Part]]:
    """The opening is the decision with its consequences, or else the first part."""
    named = [part_named(title) for title, _ in parts]
    # A record may weigh a "Proposal" or a "Solution" before it comes to its decision.
    decisions = [at for at, name in enumerate(named) if name == "decision"]
    decision = min(decisions, key=lambda at: fold(parts[at][0]) in ("proposal", "solution"), default=None)
    if decision is None:
        titled = [(title or untitled, body) for title, body in parts]
        return titled[:1], titled[1:]
    first = [
        decision,
        *(at for at, name in enumerate(named) if name in ("rationale", "consequences") and at > decision),
    ]
    rest = sorted((part for at, part in enumerate(parts) if at not in first), key=lambda part: not part[0])
    return [parts[at] for at in first], [(title or "Preamble", body) for title, body in rest]


def _section(title: str, tokens: list[Token], markdown: Markdown, anchors: Counter[str]) -> Section:
    """Whatever levels its headings were written at, they go below the section's own, and skip none."""

    def heading(words: str) -> Heading:
        anchor = anchor_of(words)
        anchors[anchor] += 1
        return Heading(words, anchor if anchors[anchor] == 1 else f"{anchor}-{anchors[anchor] - 1}")

    own, subheadings = heading(title), []
    above: list[str] = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            above = [*(tag for tag in above if tag < token.tag), token.tag]
            inner = heading(words_in(tokens[at + 1]))
            token.tag = tokens[at + 2].tag = f"h{min(6, 2 + len(above))}"
            token.attrSet("id", inner.anchor)
            if len(above) == 1 and inner.title:
                subheadings.append(inner)
    return Section(own.title, own.anchor, markdown.render(tokens), subheadings)
