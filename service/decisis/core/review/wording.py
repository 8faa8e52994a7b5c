"""Words a review's findings as facts, for every front end. Stored text is quoted, so it cannot pose as ours."""

import re
from collections.abc import Sequence

from decisis.core.decisions.citation import citation_of
from decisis.core.decisions.concerns import Concern
from decisis.core.graph.nodes import Node
from decisis.core.review.excerpts import Source
from decisis.core.review.findings import Finding
from decisis.core.search.passages import PassageSource
from decisis.model.enums import RETIRED, FindingKind, Status
from decisis.model.passages import plain_text

_NAME_LENGTH, _QUOTE_LENGTH, _ARGUMENT_LENGTH = 120, 400, 600
_NAMED = 3
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]+")


def describe(finding: Finding, current: Sequence[Node], concerns: Sequence[Concern]) -> str:
    """Returns one line. `current` is what holds in the decision's place, and `concerns` are the decision's own."""
    successors = [_named(node) for node in current if node.id != finding.node.id and node.status not in RETIRED]
    sentences = [
        _fact(finding),
        f"It governs {_files(finding)}" if finding.paths and finding.is_setback else "",
        f"What holds now: {_listed(successors)}" if successors else "",
        f"It needs a second look: {_quoted(concerns[0].description)}" if concerns else "",
    ]
    return " ".join([_named(finding.node), _marks(finding.node), *map(_closed, filter(None, sentences))])


def origin(finding: Finding) -> str | None:
    return f"Brought up by {_listed([_place(source) for source in finding.sources])}" if finding.sources else None


def _place(source: Source) -> str:
    if not source.path:
        return f"the message of commit {_line(source.commit[:8])}" if source.commit else "the commit message"
    line = f"{_line(source.path)}:{source.line}"
    return f"the dependency {_quoted(source.dependency)} at {line}" if source.dependency else line


def _line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def _quoted(text: str, length: int = _QUOTE_LENGTH) -> str:
    line = _line(text).replace('"', "'")
    return f'"{line}"' if len(line) <= length else f'"{line[:length].rstrip()} …"'


def _named(node: Node) -> str:
    citation = _line(citation_of(node) or "")[:_NAME_LENGTH]
    return f"{citation} {_quoted(node.label, _NAME_LENGTH)} [{_BLANKS.sub(' ', node.id)}]".lstrip()


def _fact(finding: Finding) -> str:
    decision, passage, option = finding.node, finding.passage, finding.option
    labels = (decision.label, option.label if option else None)
    text = plain_text(passage.text) if passage and passage.text not in labels else None
    reason = finding.reason and plain_text(finding.reason)
    match finding.kind:
        case FindingKind.FAILED_BEFORE:
            return f"failed: {_quoted(reason)}" if reason else f"failed.{_says(text)}"
        case FindingKind.REJECTED_BEFORE if finding.turned_down:
            fact = f"turned down {_quoted(finding.turned_down.label, _NAME_LENGTH)}"
            if why := reason or text:
                return f"{fact}, because {_argument(why)}"
            return f"{fact}.{_says(decision.rationale, 'Its rationale is')}"
        case FindingKind.REJECTED_BEFORE if decision.status is not Status.REJECTED:
            return f"turned down an alternative: {_quoted(text or '')}"
        case FindingKind.REJECTED_BEFORE | FindingKind.REPLACED:
            fact = "was replaced" if decision.status is Status.SUPERSEDED else f"was {decision.status.lower()}"
            return f"{fact}, because {_quoted(reason)}" if reason else f"{fact}.{_says(text)}"
        case FindingKind.GOVERNS:
            fact = f"governs {_files(finding)}."
        case FindingKind.PROPOSED:
            fact = "is on the same question."
        case FindingKind.STANDING:
            fact = "stands."
    decided = finding.decided
    if decided and text and text.startswith(decided.removesuffix("…")):
        decided = None
    lead = "An outcome says" if passage and passage.source is PassageSource.OUTCOME else "It says"
    return fact + _says(decided, "It decided") + _says(text or (None if decided else decision.rationale), lead)


def _files(finding: Finding) -> str:
    return _listed([_quoted(path, _NAME_LENGTH) for path in finding.paths])


def _argument(text: str) -> str:
    """The text on an option describes it first, and says last why it lost. A long one therefore loses its middle."""
    line, half = _quoted(text, len(text)), _ARGUMENT_LENGTH // 2
    if len(line) <= _ARGUMENT_LENGTH:
        return line
    return f"{line[:half].rsplit(' ', 1)[0]} … {line[-half:].split(' ', 1)[-1]}"


def _says(text: str | None, lead: str = "It says") -> str:
    return f" {lead} {_closed(_quoted(plain_text(text)))}" if text else ""


def _closed(sentence: str) -> str:
    return sentence if sentence.rstrip('"').endswith((".", "!", "?")) else f"{sentence}."


def _marks(decision: Node) -> str:
    marks = {
        "still marked as proposed": decision.status is Status.PROPOSED,
        f"a precedent of importance {decision.importance}": decision.sets_precedent,
        "an exception": decision.is_exception,
    }
    return f"({', '.join([str(decision.created_at.date()), *(mark for mark, holds in marks.items() if holds)])})"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")
