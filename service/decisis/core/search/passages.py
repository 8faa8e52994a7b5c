"""The passages of a document: the short parts of its text that are compared with a question, and quoted."""

from dataclasses import dataclass
from enum import StrEnum

from decisis.core.graph.nodes import Node
from decisis.core.search.documents import Document
from decisis.core.search.splitting import Piece, split, without_link_targets
from decisis.core.search.terms import words
from decisis.model.enums import Result


class PassageSource(StrEnum):
    LABEL = "LABEL"
    TEXT = "TEXT"
    OPTION = "OPTION"
    OUTCOME = "OUTCOME"


@dataclass(frozen=True)
class Passage:
    text: str
    source: PassageSource
    heading: str | None = None
    option_id: str | None = None
    """The option that it is the reason for, or whose name it stands under."""
    subject: str = ""
    """The headings above it, or its option's name. The text often says only "it", so this is indexed with it."""

    @property
    def indexed_text(self) -> str:
        return joined(self.subject, without_link_targets(self.text))


def label_passage(node: Node) -> Passage:
    return Passage(node.label, PassageSource.LABEL)


def text_passages(document: Document, *texts: str | None) -> list[Passage]:
    """A passage that two fields share is listed once."""
    options = {tuple(words(option.label)): option.id for option in document.options}
    passages: dict[str, Passage] = {}
    for piece in _pieces(*texts):
        headings = [heading for heading in piece.headings if heading]
        named = [options[key] for heading in headings if (key := tuple(words(heading))) and key in options]
        passage = Passage(
            piece.text,
            PassageSource.TEXT,
            heading=headings[-1] if headings else None,
            option_id=named[-1] if named else None,
            subject=joined(*headings[-2:]),
        )
        passages.setdefault(passage.indexed_text, passage)
    return list(passages.values())


def whole_text(*texts: str | None) -> str:
    """The headings and the passages of these texts, each once, without the addresses of links."""
    pieces = (piece for text in texts if text for piece in split(text))
    return joined(*dict.fromkeys(without_link_targets(piece.text) for piece in pieces))


def option_passages(option: Node) -> list[Passage]:
    """An option without a reason is quoted by its name."""
    if pieces := _pieces(option.content, option.rationale):
        subject = "" if label_repeats_content(option) and not option.rationale else option.label
        return [Passage(piece.text, PassageSource.OPTION, option_id=option.id, subject=subject) for piece in pieces]
    return [Passage(option.label, PassageSource.OPTION, option_id=option.id)]


def outcome_passages(outcome: Node) -> list[Passage]:
    label = None if is_named_for_result(outcome) or label_repeats_content(outcome) else outcome.label
    return [Passage(piece.text, PassageSource.OUTCOME) for piece in _pieces(label, outcome.content, outcome.rationale)]


def is_named_for_result(outcome: Node) -> bool:
    return outcome.label in {result.title() for result in Result}


def label_repeats_content(node: Node) -> bool:
    """The label of a note is only the beginning of its content."""
    return bool(node.content and not node.action and node.content.lstrip().startswith(node.label.removesuffix("…")))


def joined(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))


def _pieces(*texts: str | None) -> list[Piece]:
    return [piece for text in texts if text for piece in split(text) if not piece.is_heading]
