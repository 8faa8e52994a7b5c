"""Words a review's findings as facts, for every front end. Stored text is quoted, so it cannot pose as ours."""

import re
from collections.abc import Iterator, Sequence

from decisis.core.decisions.citation import citation_of
from decisis.core.decisions.concerns import Concern
from decisis.core.decisions.origin import branch_of, is_removed
from decisis.core.decisions.summary import what_was_decided
from decisis.core.graph.nodes import Node
from decisis.core.review.excerpts import Source
from decisis.core.review.findings import Finding
from decisis.core.search.passages import PassageSource
from decisis.model.enums import RETIRED, STANDING, FindingKind, Result, Status
from decisis.model.passages import plain_text
from decisis.model.quoting import escaped_id, one_line
from decisis.model.states import REPORTED, status_of
from decisis.model.text import listed
from decisis.model.vocabulary import fold

_NAME_LENGTH, _QUOTE_LENGTH, _ARGUMENT_LENGTH = 140, 400, 500
# The options that a decision turned down share this many characters, and each has at least the second for its reason.
_OPTIONS_LENGTH, _SHORTEST_REASON = 600, 60
_NAMED, _OPTIONS_NAMED, _OPTION_LENGTH = 3, 6, 80
_AGAINST = re.compile(
    r"^[-* ]*(bad, because.*|(?:cons|disadvantages|drawbacks)(?::|$)(?s:.*?)(?=^[-* ]*(?:pros|advantages)\b|\Z))",
    re.IGNORECASE | re.MULTILINE,
)


def describe(finding: Finding, current: Sequence[Node], concerns: Sequence[Concern]) -> str:
    """Returns one line. `current` is what holds in the decision's place, and `concerns` are the decision's own."""
    sentences = _on_note(finding) if finding.is_on_note else _on_decision(finding, current, concerns)
    parts = [_named(finding.node), _marks(finding), *map(_closed, filter(None, [*sentences, _counts(finding)]))]
    return " ".join(parts)


def origin(finding: Finding) -> str | None:
    places = [f"the words {_quoted(finding.step, _NAME_LENGTH)}"] if finding.step else []
    return f"Brought up by {_listed(places)}" if (places := places + list(map(_place, finding.sources))) else None


def _place(source: Source) -> str:
    if source.dependency and not source.path:
        return f"the dependency {_quoted(source.dependency)}"
    if not source.path:
        return f"the message of commit {one_line(source.commit[:8])}" if source.commit else "the commit message"
    line = f"{one_line(source.path)}:{source.line}"
    return f"the dependency {_quoted(source.dependency)} at {line}" if source.dependency else line


def _on_note(finding: Finding) -> Iterator[str]:
    note = finding.node
    if note.task_outcome:
        yield f"failed: {_quoted(finding.reason)}" if finding.reason else "failed, and no reason was noted"
    else:
        yield "was noted when something did not work as expected"
    yield _says("It says", note.content if one_line(note.content or "") != note.label else None)
    yield from map(_says, ("Expected:", "Actual:", "Impact:"), (note.expected, note.actual, note.impact))


def _on_decision(finding: Finding, current: Sequence[Node], concerns: Sequence[Concern]) -> Iterator[str]:
    """What became of it comes first, then what it says, and then what holds now."""
    decision, fate = finding.node, _fate(finding)
    option = finding.turned_down or (finding.option if finding.option in finding.rejected else None)
    stands = decision.status in (*STANDING, Status.PROPOSED) and not finding.has_failed
    if option and stands and finding.turned_down:
        yield _turned_down(finding, option)
    else:
        yield from (fate, f"It {_turned_down(finding, option)}" if option else "")
    if decision.outcome is Result.PARTIAL:
        yield _says("It worked only in part:", finding.lesson) or "It worked only in part"
    if finding.paths and finding.is_setback:
        yield f"It governs {_files(finding)}"

    decided, passage = finding.decided, None if option else _passage(finding)
    if stands or finding.is_policy:
        is_in_passage = decided and passage and fold(passage[1]).startswith(fold(decided)[:_OPTION_LENGTH])
        yield _says(
            "It proposes" if decision.status is Status.PROPOSED else "It decided", None if is_in_passage else decided
        )
    if passage and (stands or not finding.reason):
        yield _says(*passage)
    elif finding.is_policy or (stands and not (decided or option)) or (option and not _reason(finding, option)):
        yield _says("Its rationale is", decision.rationale) or _says("Its context is", decision.context)
    if decision.status in (*STANDING, Status.PROPOSED):
        yield _options(finding.rejected, told=option)

    if successors := [node for node in current if node.id != decision.id and node.status not in RETIRED]:
        yield f"What holds now: {_listed(list(map(_named, successors)))}"
    if len(successors) == 1:
        yield _says("That decided", what_was_decided(successors[0]))
        yield _says("The reason for that is", successors[0].rationale if finding.is_policy else None)
    if concerns:
        yield f"It needs a second look: {_quoted(concerns[0].description)}"


def _fate(finding: Finding) -> str:
    decision = finding.node
    if finding.has_failed:
        lesson = finding.lesson or decision.superseded_reason
        fate = f"failed, {REPORTED}" if decision.outcome_by_proposer else "failed"
        return _says(f"{fate}:", lesson) or fate
    if decision.status in (Status.REJECTED, Status.SUPERSEDED, Status.DEPRECATED):
        fate = "was replaced" if decision.status is Status.SUPERSEDED else f"was {status_of(decision.properties)}"
        reason = decision.rejection_reason if decision.status is Status.REJECTED else decision.superseded_reason
        return _says(f"{fate}, because", reason) or fate
    if finding.kind is FindingKind.GOVERNS:
        return f"governs {_files(finding)}"
    return "is on the same question" if decision.status is Status.PROPOSED or is_removed(decision) else "stands"


def _passage(finding: Finding) -> tuple[str, str] | None:
    """Whose words the passage is, and its text. It is left out if it only repeats a name or the lesson."""
    node, passage, option = finding.node, finding.passage, finding.option
    if not passage or passage.text in (node.label, option and option.label) or node.title.endswith(passage.text):
        return None
    if option:
        lead = f"Of its choice {_quoted(option.label, _OPTION_LENGTH)} it says"
    elif passage.source is PassageSource.OUTCOME:
        lead = "An outcome says"
    elif passage.heading:
        lead = f"Under {_quoted(plain_text(passage.heading), _OPTION_LENGTH)} it says"
    else:
        fields = {"Its context is": node.context, "Its rationale is": node.rationale}
        lead = next((lead for lead, text in fields.items() if passage.text in (text or "")), "It says")
    text = plain_text(passage.text)
    return None if text == finding.lesson else (lead, text)


def _turned_down(finding: Finding, option: Node) -> str:
    fact = f"turned down {_quoted(option.label, _NAME_LENGTH)}"
    return f"{fact}, because {_argument(why, _ARGUMENT_LENGTH)}" if (why := _reason(finding, option)) else fact


def _reason(finding: Finding, option: Node) -> str | None:
    passage = finding.passage if finding.option is option else None
    return option.rationale or (passage.text if passage and passage.text != option.label else option.content)


def _options(rejected: list[Node], told: Node | None) -> str:
    options = [option for option in rejected if option is not told]
    if not (shown := options[:_OPTIONS_NAMED]):
        return ""
    names = [_quoted(option.label, _OPTION_LENGTH) for option in shown]
    reasons = [option.rationale or option.content for option in shown]
    share = max(_SHORTEST_REASON, (_OPTIONS_LENGTH - len("".join(names))) // max(1, sum(map(bool, reasons))))
    listed = [
        f"{name} ({_argument(why, min(share, _QUOTE_LENGTH // 2))})" if why else name
        for name, why in zip(names, reasons, strict=True)
    ]
    more = f" and {len(options) - len(shown):,} more" if len(options) > len(shown) else ""
    return f"It {'also ' if told else ''}turned down {', '.join(listed)}{more}"


def _argument(text: str, length: int) -> str:
    """Only what speaks against an option, if that is marked. Otherwise the reason mostly follows a description."""
    if against := _AGAINST.findall(text):
        return _quoted(" ".join(_closed(plain_text(one).strip()) for one in against), length)
    if len(line := one_line(plain_text(text))) > length:
        sentence = re.search(r"[.!?] (.{40,})", line[-length:])
        line = "… " + (sentence[1] if sentence else line[-length:].split(" ", 1)[-1])
    return _quoted(line, length + 2)


def _counts(finding: Finding) -> str:
    if not (tally := finding.tally):
        return ""
    unknown = tally.total - tally.succeeded - tally.partial - tally.failed
    counts = {
        "succeeded": tally.succeeded,
        "worked in part": tally.partial,
        "failed": tally.failed,
        "without a result": unknown,
    }
    if finding.turned_down:
        among = f"Of the {tally.total} that took this option" if tally.total > 1 else "One decision took this option"
    else:
        among = f"Of {tally.total} like {'tasks' if finding.is_on_note else 'decisions'}"
    return f"{among}: {', '.join(f'{count} {result}' for result, count in counts.items() if count)}"


def _quoted(text: str, length: int = _QUOTE_LENGTH) -> str:
    line = one_line(text).replace('"', "'")
    return f'"{line}"' if len(line) <= length else f'"{line[:length].rsplit(" ", 1)[0]} …"'


def _named(node: Node) -> str:
    citation = one_line(citation_of(node) or "")[:_NAME_LENGTH]
    return f"{citation} {_quoted(node.title, _NAME_LENGTH)} [{escaped_id(node.id)}]".lstrip()


def _files(finding: Finding) -> str:
    return _listed([_quoted(path, _NAME_LENGTH) for path in finding.paths])


def _says(lead: str, text: str | None) -> str:
    return f"{lead} {_quoted(plain_text(text))}" if text else ""


def _closed(sentence: str) -> str:
    return sentence if sentence.rstrip('"').endswith((".", "!", "?")) else f"{sentence}."


def _marks(finding: Finding) -> str:
    node = finding.node
    marks = {
        "the policy that you named": finding.is_policy,
        f"also about {_listed([_quoted(one, _NAME_LENGTH) for one in finding.subjects])}": finding.subjects,
        "a task": node.task_outcome,
        "still marked as proposed": node.status is Status.PROPOSED,
        f"a precedent of importance {node.importance}": node.sets_precedent and not node.is_tentative,
        f"{node.outcome.lower()}, {REPORTED}": node.outcome_by_proposer and not finding.has_failed,
        "noted by a proposer": finding.is_on_note and node.by_proposer,
        "an exception": node.is_exception,
        _absence(node): node.record_absence,
    }
    return f"({', '.join([str(node.created_at.date()), *(mark for mark, holds in marks.items() if holds)])})"


def _absence(node: Node) -> str:
    if branch := branch_of(node.record_absence):
        return f"from the branch {_quoted(branch, _OPTION_LENGTH)}"
    return "its record was removed" if is_removed(node) else "its record was missing at the last sync"


def _listed(names: list[str]) -> str:
    return listed(names, _NAMED)
