"""The get_decision_context tool."""

from collections.abc import Sequence

from pydantic import Field

from decisis.agents.tools.formatting import (
    LABEL_LENGTH,
    Facts,
    brief,
    concerns,
    entry,
    flags,
    inline,
    labelled,
    latest_metrics,
    latest_notes,
    latest_place,
    lines,
    marks,
    metrics_text,
    notes_of,
    own_label,
    second_look,
    section,
    shortened,
    whole_id,
)
from decisis.agents.tools.parameters import CamelParameters, Reader, UnusedWorkspace
from decisis.agents.tools.reading import read_page
from decisis.agents.tools.tool import Caller, Reply, reads
from decisis.client import operations, results
from decisis.model.defaults import without_none
from decisis.model.errors import NotFound
from decisis.model.quoting import id_in_prose, one_line
from decisis.model.resolutions import resolution_text
from decisis.model.states import result_of

_TEXT_LENGTH = 4_000
_NOTE_LENGTH = 400
_REASON_LENGTH = 800
_ITEMS = 20


class GetContext(CamelParameters):
    decision_id: str
    include_chain: bool = Field(True, description="What informed it, what it led to, and the timeline")
    include_replay: bool = Field(False, description="Its evidence as it was when it was made, without hindsight")
    page: int | None = Field(None, ge=1, description="Read its whole text instead, from page 1. Works for any node")
    section: str | None = Field(
        None, description="Read only this: a heading in it, or context, options, outcomes or revisions"
    )
    user_id: Reader = None
    workspace: UnusedWorkspace = None


@reads
async def get_decision_context(caller: Caller, given: GetContext) -> Reply:
    """The whole story of one decision: its text, alternatives, evidence, results and timeline. Call it with an id from
    find_precedent or recall, when you need to know why it was made before you follow or replace it."""
    if given.page or given.section:
        return await read_page(caller, given.decision_id, given.section, given.page or 1)
    wanted = {"id": given.decision_id, "chain": given.include_chain, "replay": given.include_replay, "brief": True}
    story = (await caller.ask(operations.DECISION_CONTEXT, **wanted))["decisionContext"]
    if story is None:
        raise NotFound(
            f"No decision has the id {given.decision_id}. Take one from find_precedent or recall; "
            "for a node of another kind, add page=1 or use query_decisions."
        )
    return Reply(_text(story), _facts(story))


def _facts(story: results.Story) -> Facts:
    decision, replay = story["decision"], story.get("replay")
    lists: dict[str, Sequence[object]] = {
        "alternatives": [_option(weighed) for weighed in decision["options"]],
        "earlierOutcomes": [_outcome(outcome) for outcome in _other_outcomes(decision)],
        "pendingSupersedes": [brief(node) for node in decision["pendingSupersedes"]],
        "pendingSupersededBy": [brief(node) for node in decision["pendingSupersededBy"]],
        "informedBy": [brief(node) for node in story.get("informedBy", ())],
        "ledTo": [brief(node) for node in story.get("ledTo", ())],
        "entities": [shortened(name, LABEL_LENGTH) for name in story["entities"]],
        "timeline": [
            brief(event["node"], at=event["at"], relation=event["relation"]) for event in story.get("timeline", ())
        ],
    }
    known = [brief(node, text=_evidence(node)) for node in replay["known"]] if replay else []
    return without_none(
        **{name: decision[name] for name in ("id", "domain", "importance", "confidence", "createdAt", "workspace")},
        **{name: decision[name] for name in ("author", "policyApplied", "exceptionType", "revisitAfter")},
        action=decision["action"] or decision["label"],
        label=own_label(decision),
        status=decision["status"].lower(),
        outcome=decision["outcome"].lower(),
        **marks(decision),
        flags=flags(decision),
        concerns=concerns(decision),
        resolution=shortened(resolution_text(decision), _TEXT_LENGTH),
        policy=decision["policy"] and brief(decision["policy"]),
        paths=decision["paths"] or None,
        **{name: shortened(decision[name], _TEXT_LENGTH) for name in ("context", "content", "rationale")},
        **{name: shortened(decision[name], _NOTE_LENGTH) for name in ("supersededReason", "revisitReason")},
        outcomeNotes=shortened(latest_notes(decision), _TEXT_LENGTH),
        outcomeMetrics=latest_metrics(decision, _TEXT_LENGTH),
        **{name: items[:_ITEMS] for name, items in lists.items()},
        replay=replay
        and {
            "at": replay["at"],
            "reconstructed": replay["reconstructed"],
            "known": known[:_ITEMS],
            "shown": list(map(_shown, replay["shown"])),
        },
        leftOut={name: len(items) - _ITEMS for name, items in {**lists, "known": known}.items() if items[_ITEMS:]},
    )


def _option(weighed: results.StoryDecisionOptions) -> Facts:
    label, rationale = weighed["option"]["label"], shortened(weighed["option"]["rationale"], _REASON_LENGTH)
    return without_none(label=shortened(label, LABEL_LENGTH), chosen=weighed["chosen"], rationale=rationale)


def _option_text(weighed: results.StoryDecisionOptions) -> str:
    return lines(
        labelled("Chosen:" if weighed["chosen"] else "Rejected:", shortened(weighed["option"]["label"], LABEL_LENGTH)),
        labelled("  Why:", shortened(weighed["option"]["rationale"], _REASON_LENGTH)),
    )


def _other_outcomes(decision: results.StoryDecision) -> Sequence[results.Node]:
    """Newest first."""
    shown = latest_place(decision)
    return [outcome for place, outcome in enumerate(decision["outcomes"]) if place != shown][::-1]


def _outcome(outcome: results.Node) -> dict[str, str]:
    return without_none(
        createdAt=outcome["createdAt"],
        result=result_of(outcome) or None,
        notes=shortened(notes_of(outcome), _NOTE_LENGTH),
        metrics=metrics_text(outcome["metrics"], _NOTE_LENGTH),
    )


def _outcome_text(outcome: results.Node) -> str:
    return inline(" | ".join(filter(None, (_outcome(outcome) | {"createdAt": outcome["createdAt"][:10]}).values())))


def _evidence(node: results.Node) -> str | None:
    return shortened(" -- ".join(filter(None, (node.get("context"), node["content"], node["rationale"]))), _NOTE_LENGTH)


def _shown(finding: results.ShownFinding) -> Facts:
    return {**finding, "kind": finding["kind"].lower(), "decision": finding["decision"] and brief(finding["decision"])}


def _shown_text(finding: results.ShownFinding) -> str:
    lead = "UNANSWERED WARNING: " if finding["isUnanswered"] else "WARNING: " if finding["isWarning"] else ""
    return f"- {lead}{finding['kind']} {entry(finding['decision']) if finding['decision'] else 'a deleted decision'}"


def _listed(items: Sequence[str], way_on: str) -> list[str]:
    more = [f"and {len(items) - _ITEMS} more: {way_on}"] if items[_ITEMS:] else []
    return [f"- {item}" for item in (*items[:_ITEMS], *more)]


def _text(story: results.Story) -> str:
    decision, on_command_line = story["decision"], "`decisis show` lists them all"
    texts = {"Context": decision["context"], "Decided": decision["content"], "Rationale": decision["rationale"]}
    informed_by = [f"INFORMED_BY {entry(node)}" for node in story.get("informedBy", ())]
    led_to = [f"RESULTED_IN {entry(node)}" for node in story.get("ledTo", ())]
    entities = [inline(shortened(name, LABEL_LENGTH)) for name in story["entities"]]
    timeline = [f"{one['at'][:10]} {one['relation']} {entry(one['node'])}" for one in story.get("timeline", ())]
    sections = {
        "Decision Details": _details(decision),
        "Needs a Second Look": [second_look(">", decision)],
        "Supersedes Once Accepted": _listed(list(map(entry, decision["pendingSupersedes"])), on_command_line),
        "Proposed to Replace It": _listed(list(map(entry, decision["pendingSupersededBy"])), on_command_line),
        # Alone on its line, stored text could begin as one of our lines does.
        **{title: [labelled(">", shortened(text, _TEXT_LENGTH))] for title, text in texts.items()},
        "Alternatives": _listed(list(map(_option_text, decision["options"])), "pass section=options"),
        "Earlier Outcomes": _listed(list(map(_outcome_text, _other_outcomes(decision))), "pass section=outcomes"),
        "Informed By": _listed(informed_by, "query_decisions lists its ancestors"),
        "Led To": _listed(led_to, "query_decisions lists its descendants"),
        "Related Entities": _listed(entities, "pass page=1"),
        "Timeline": _listed(timeline, "query_decisions lists its ancestors and descendants"),
    }
    if replay := story.get("replay"):
        how = "reconstructed from dates, since it was recorded later" if replay["reconstructed"] else "as recorded"
        known = [entry(node) + (labelled(":", _evidence(node)) or "") for node in replay["known"]]
        opening = f"At {replay['at'][:19]}Z, {how}:" if known else "No evidence was linked to it then."
        sections["Known at Decision Time"] = [opening, *_listed(known, "query_decisions lists its ancestors")]
        sections["Its Author Was Shown"] = [_shown_text(one) for one in replay["shown"]]
    heading = f"# Decision Context: {inline(decision['action'] or decision['label'])}"
    return "\n\n".join(filter(None, [heading, *(section(title, body) for title, body in sections.items())]))


def _details(decision: results.StoryDecision) -> Sequence[str | None]:
    policy, after = decision["policy"], decision["revisitAfter"]
    details = {
        "Action": decision["action"] or decision["label"],
        "Label": own_label(decision),
        "Outcome": result_of(decision),
        "Outcome notes": shortened(latest_notes(decision), _TEXT_LENGTH),
        "Outcome metrics": latest_metrics(decision, _TEXT_LENGTH),
        "Domain": decision["domain"],
        "Importance": decision["importance"],
        "Created": decision["createdAt"][:10],
        "Workspace": decision["workspace"],
        "Author": decision["author"],
        "Flags": " | ".join(flags(decision)),
        "Resolution": shortened(resolution_text(decision), _TEXT_LENGTH),
        "Superseded because": shortened(decision["supersededReason"], _NOTE_LENGTH),
        "Exception": decision["exceptionType"],
        "Policy": decision["policyApplied"],
        "Policy decision": policy and f"{id_in_prose(policy['id'])} ({policy['status'].lower()})",
        "Revisit": after and f"after {after[:10]} {shortened(decision['revisitReason'], _NOTE_LENGTH) or ''}",
    }
    return [
        f"- ID: {whole_id(decision['id'])}",
        *(labelled(f"- {name}:", value) for name, value in details.items()),
        # Escaped stars would no longer be the glob.
        f"- Paths: {_globs(decision['paths'])}" if decision["paths"] else None,
    ]


def _globs(paths: Sequence[str]) -> str:
    return one_line(", ".join(paths)).replace("ID:", "ID\\:")
