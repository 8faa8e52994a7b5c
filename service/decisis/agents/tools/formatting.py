"""Puts stored text into an answer: bounded, and so that it cannot pass for a heading, an id or a flag of ours."""

import re
from collections.abc import Iterable, Mapping, Sequence

from decisis.client import results
from decisis.model.enums import VERDICTS, Result
from decisis.model.limits import json_text
from decisis.model.quoting import escaped_id, id_in_prose, one_line
from decisis.model.states import REPORTED, is_reported, result_of, status_of

_Outcome = results.Node | results.PrecedentNodeOutcomes
_Decision = results.PrecedentNode | results.StoryDecision | results.ContextQueryContextDecisions

Facts = dict[str, object]

LABEL_LENGTH = 200

_OUR_MARKS = re.compile(
    r"(?:(?<=\bID)|(?<=\bFlags)|(?<=\bSimilarity)|(?<=\bLinks)):|\*(?=\*)|(?<=\*)\*|#(?=#)|(?<=#)#|^[#\[]"
)
_NAMED_SUCCESSORS = 5
NAMED_SUBJECTS = 10
_NAMED_CONCERNS = 2
HOW_TO_REVISIT = 'Supersede it, or say why it still holds: add_node with kind "revisit" and its id as parent_id.'
IS_PROPOSAL = "This is a proposal: it does not hold, and replaces nothing, until a person accepts it."
_CUT = re.compile(r"\([\d,]+ more characters\)")
_READ_ON = "To read all of a text that was cut, call get_decision_context with its id and page=1, or with a section."


def shortened(text: str | None, length: int) -> str | None:
    return text if text is None or len(text) <= length else f"{text[:length]}… ({len(text) - length:,} more characters)"


def with_way_to_read_on(answer: str) -> str:
    return lines(answer, _READ_ON) if _CUT.search(answer) else answer


def metrics_text(metrics: object, length: int) -> str | None:
    return None if metrics in (None, {}) else shortened(json_text(metrics), length)


def inline(text: object) -> str:
    """Flattens text and escapes our markers, so it cannot pose as our output."""
    return _OUR_MARKS.sub(lambda mark: "\\" + mark[0], one_line(str(text)))


def whole_id(id: str) -> str:
    """Without the escapes of `inline`, so that the model can pass it back."""
    return escaped_id(id).replace("ID:", "ID\\:")


def latest_place(decision: _Decision) -> int | None:
    """Which outcome to show beside the decision's result: the latest, but no proposer's beside a writer's verdict."""
    outcomes = decision["outcomes"]
    is_judged = any(one["result"] in VERDICTS and not one["byProposer"] for one in outcomes)
    return max((at for at, one in enumerate(outcomes) if not (is_judged and one["byProposer"])), default=None)


def latest_notes(decision: _Decision) -> str | None:
    if (place := latest_place(decision)) is None or not (notes := notes_of(decision["outcomes"][place])):
        return None
    return f"({REPORTED}) {notes}" if decision["outcomes"][place]["byProposer"] else notes


def latest_metrics(decision: _Decision, length: int) -> str | None:
    place = latest_place(decision)
    return None if place is None else metrics_text(decision["outcomes"][place]["metrics"], length)


def notes_of(outcome: _Outcome) -> str | None:
    """An outcome that was added as a node has only a label, and one without notes is only named for its result."""
    return outcome["content"] or (None if outcome["label"].upper() in Result.__members__ else outcome["label"])


def own_label(decision: _Decision) -> str | None:
    """The label, if the heading does not give it already."""
    return decision["label"] if decision["action"] not in (None, decision["label"]) else None


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def labelled(label: str, value: object) -> str | None:
    """None omits the line."""
    return f"{label} {inline(value)}" if value else None


def _some_ids(ids: Sequence[str]) -> str:
    more = " and more" if len(ids) > _NAMED_SUCCESSORS else ""
    return ", ".join(map(id_in_prose, ids[:_NAMED_SUCCESSORS])) + more


def flags(node: results.Match | results.StoryDecision) -> list[str]:
    current, pending = [one["id"] for one in node["current"]], [one["id"] for one in node["pendingSupersededBy"]]
    result = node.get("outcome") or node.get("result")
    candidates = {
        "Precedent": node.get("setsPrecedent") and not node["isWithdrawn"],
        "Exception": node.get("isException"),
        result_of(node).capitalize(): result in VERDICTS,
        status_of(node).title(): node["status"] in ("PROPOSED", "REJECTED", "DEPRECATED"),
        f"Superseded by {_some_ids(current)}": node["status"] == "SUPERSEDED",
        f"Replacement pending: {_some_ids(pending)}": pending,
        "Needs a second look": node.get("concerns"),
    }
    return [flag for flag, holds in candidates.items() if holds]


def concerns(node: results.Concerns) -> list[str] | None:
    """Why a decision needs a second look, or None if it needs none."""
    said = [concern["description"] for concern in node.get("concerns", ())]
    more = len(said) - _NAMED_CONCERNS
    return [*said[:_NAMED_CONCERNS], f"And {more} more."] if more > 0 else said or None


def second_look(label: str, node: results.Concerns) -> str | None:
    return labelled(label, (said := concerns(node)) and " ".join([*said, HOW_TO_REVISIT]))


def brief(node: results.Brief, **more: object) -> Facts:
    """The facts of a node in a list."""
    result = node.get("outcome") or node.get("result")
    facts = {"id": node["id"], "kind": node["kind"].lower(), "label": shortened(node["label"], LABEL_LENGTH)}
    outcome = {"outcome": result.lower()} if result else {}
    return {**facts, "status": node["status"].lower(), **outcome, **marks(node), **more}


def marks(node: Mapping[str, object]) -> Facts:
    """What qualifies a status or an outcome, among facts."""
    held = {"isWithdrawn": node.get("isWithdrawn"), "outcomeByProposer": is_reported(node)}
    return {name: True for name, holds in held.items() if holds}


def entry(node: results.Brief, *notes: str) -> str:
    """The text of a node in a list."""
    state = dict.fromkeys(filter(None, (node["kind"].lower(), status_of(node), result_of(node), *notes)))
    return f"[{whole_id(node['id'])}] {inline(shortened(node['title'], LABEL_LENGTH))} ({', '.join(state).lower()})"


def section(title: str, body: Iterable[str | None]) -> str | None:
    text = lines(*body)
    return f"## {title}\n{text}" if text else None
