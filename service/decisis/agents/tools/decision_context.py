"""The get_decision_context tool."""

from typing import Any

from pydantic import Field

from decisis.agents.tools.formatting import (
    LABEL_LENGTH,
    brief,
    concerns,
    entry,
    first_of,
    flags,
    inline,
    labelled,
    latest_metrics,
    latest_notes,
    lines,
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
from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.errors import NotFound
from decisis.model.resolutions import resolution_text

_TEXT_LENGTH = 4_000
_NOTE_LENGTH = 400
_REASON_LENGTH = 800
_ITEMS = 20
_WAYS_ON = {
    "alternatives": "pass section=options",
    "earlierOutcomes": "pass section=outcomes",
    "entities": "pass page=1",
    **dict.fromkeys(("informedBy", "known"), "query_decisions lists its ancestors"),
    **dict.fromkeys(("pendingSupersedes", "pendingSupersededBy"), "`decisis show` lists them all"),
    "ledTo": "query_decisions lists its descendants",
    "timeline": "query_decisions lists its ancestors and descendants",
}


class GetContext(CamelParameters):
    decision_id: str
    include_chain: bool = Field(True, description="What informed it, what it led to, and the timeline")
    include_replay: bool = Field(False, description="Its evidence as it was when it was made, without hindsight")
    page: int | None = Field(None, ge=1, description="Read its whole text instead, from page 1. Works for any node")
    section: str | None = Field(None, description="Read only this: a heading in it, or context, options or outcomes")
    user_id: Reader = None
    workspace: UnusedWorkspace = None


@reads
async def get_decision_context(caller: Caller, given: GetContext) -> Reply:
    """The whole story of one decision: its text, alternatives, evidence, results and timeline. Call it with an id from
    find_precedent or recall, when you need to know why it was made before you follow or replace it."""
    if given.page or given.section:
        return await read_page(caller, given.decision_id, given.section, given.page or 1)
    story = (
        await caller.ask(
            operations.DECISION_CONTEXT,
            id=given.decision_id,
            chain=given.include_chain,
            replay=given.include_replay,
            brief=True,
        )
    )["decisionContext"]
    if story is None:
        raise NotFound(
            f"No decision has the id {given.decision_id}. Take one from find_precedent or recall; "
            "for a node of another kind, add page=1 or use query_decisions."
        )
    facts = _facts(story)
    return Reply(_text(facts), facts)


def _facts(story: dict[str, Any]) -> dict[str, Any]:
    decision, replay = story["decision"], story.get("replay")
    lists: dict[str, list[Any]] = {
        "alternatives": [_option(weighed["option"], weighed["chosen"]) for weighed in decision["options"]],
        "earlierOutcomes": [_outcome(outcome) for outcome in reversed(decision["outcomes"][:-1])],
        "pendingSupersedes": [brief(node) for node in decision["pendingSupersedes"]],
        "pendingSupersededBy": [brief(node) for node in decision["pendingSupersededBy"]],
        "informedBy": [brief(node) for node in story.get("informedBy", ())],
        "ledTo": [brief(node) for node in story.get("ledTo", ())],
        "entities": [shortened(name, LABEL_LENGTH) for name in story["entities"]],
        "timeline": [
            brief(event["node"], at=event["at"], relation=event["relation"]) for event in story.get("timeline", ())
        ],
        "known": [_evidence(node) for node in replay["known"]] if replay else [],
    }
    shown = {name: first_of(items, _ITEMS) for name, items in lists.items()}
    plain = (
        "id",
        "domain",
        "importance",
        "confidence",
        "createdAt",
        "workspace",
        "author",
        "policyApplied",
        "exceptionType",
        "revisitAfter",
    )
    return without_none(
        **{name: decision[name] for name in plain},
        action=decision["action"] or decision["label"],
        label=own_label(decision),
        status=decision["status"].lower(),
        outcome=decision["outcome"].lower(),
        flags=flags(decision),
        concerns=concerns(decision),
        resolution=shortened(resolution_text(decision), _TEXT_LENGTH),
        policy=decision["policy"] and brief(decision["policy"]),
        paths=decision["paths"] or None,
        **{name: shortened(decision[name], _TEXT_LENGTH) for name in ("context", "content", "rationale")},
        **{name: shortened(decision[name], _NOTE_LENGTH) for name in ("supersededReason", "revisitReason")},
        outcomeNotes=shortened(latest_notes(decision), _TEXT_LENGTH),
        outcomeMetrics=latest_metrics(decision, _TEXT_LENGTH),
        **{name: items for name, (items, _) in shown.items() if name != "known"},
        replay=replay and {"at": replay["at"], "reconstructed": replay["reconstructed"], "known": shown["known"][0]},
        leftOut={name: more for name, (_, more) in shown.items() if more},
    )


def _option(option: dict[str, Any], chosen: bool) -> dict[str, Any]:
    rationale = shortened(option["rationale"], _REASON_LENGTH)
    return without_none(label=shortened(option["label"], LABEL_LENGTH), chosen=chosen, rationale=rationale)


def _outcome(outcome: dict[str, Any]) -> dict[str, Any]:
    return without_none(
        createdAt=outcome["createdAt"],
        result=outcome["result"] and outcome["result"].lower(),
        notes=shortened(notes_of(outcome), _NOTE_LENGTH),
        metrics=metrics_text(outcome["metrics"], _NOTE_LENGTH),
    )


def _evidence(node: dict[str, Any]) -> dict[str, Any]:
    texts = (node.get("context"), node["content"], node["rationale"])
    return brief(node, text=shortened(" -- ".join(filter(None, texts)), _NOTE_LENGTH))


def _text(facts: dict[str, Any]) -> str:
    def listed(name: str, items: list[str]) -> list[str]:
        more = facts["leftOut"].get(name)
        return [f"- {item}" for item in items] + ([f"- and {more} more: {_WAYS_ON[name]}"] if more else [])

    def prose(name: str) -> list[str | None]:
        # Alone on its line, stored text could otherwise begin as one of our lines does.
        return [labelled(">", facts.get(name))]

    def options() -> list[str]:
        return [
            lines(
                labelled("Chosen:" if one["chosen"] else "Rejected:", one["label"]),
                labelled("  Why:", one.get("rationale")),
            )
            for one in facts["alternatives"]
        ]

    def outcomes() -> list[str]:
        return [
            inline(" | ".join(filter(None, (one["createdAt"][:10], *map(one.get, ("result", "notes", "metrics"))))))
            for one in facts["earlierOutcomes"]
        ]

    sections = [
        f"# Decision Context: {inline(facts['action'])}",
        section("Decision Details", _details(facts)),
        section("Needs a Second Look", [second_look(">", facts)]),
        section("Supersedes Once Accepted", listed("pendingSupersedes", list(map(entry, facts["pendingSupersedes"])))),
        section(
            "Proposed to Replace It", listed("pendingSupersededBy", list(map(entry, facts["pendingSupersededBy"])))
        ),
        section("Context", prose("context")),
        section("Decided", prose("content")),
        section("Rationale", prose("rationale")),
        section("Alternatives", listed("alternatives", options())),
        section("Earlier Outcomes", listed("earlierOutcomes", outcomes())),
        section("Informed By", listed("informedBy", [f"INFORMED_BY {entry(node)}" for node in facts["informedBy"]])),
        section("Led To", listed("ledTo", [f"RESULTED_IN {entry(node)}" for node in facts["ledTo"]])),
        section("Related Entities", listed("entities", [inline(name) for name in facts["entities"]])),
        section(
            "Timeline",
            listed("timeline", [f"{one['at'][:10]} {one['relation']} {entry(one)}" for one in facts["timeline"]]),
        ),
    ]
    if replay := facts.get("replay"):
        how = "reconstructed from dates, since it was recorded later" if replay["reconstructed"] else "as recorded"
        known = [entry(node) + (f": {inline(node['text'])}" if node["text"] else "") for node in replay["known"]]
        opening = f"At {replay['at'][:19]}Z, {how}:" if known else "No evidence was linked to it then."
        sections.append(section("Known at Decision Time", [opening, *listed("known", known)]))
    return "\n\n".join(filter(None, sections))


def _details(facts: dict[str, Any]) -> list[str | None]:
    revisit = facts.get("revisitAfter") and f"after {facts['revisitAfter'][:10]} {facts.get('revisitReason', '')}"
    details = {
        "Action": facts["action"],
        "Label": facts.get("label"),
        "Outcome": facts["outcome"],
        "Outcome notes": facts.get("outcomeNotes"),
        "Outcome metrics": facts.get("outcomeMetrics"),
        "Domain": facts.get("domain"),
        "Importance": facts["importance"],
        "Created": facts["createdAt"][:10],
        "Workspace": facts["workspace"],
        "Author": facts.get("author"),
        "Flags": " | ".join(facts["flags"]),
        "Resolution": facts.get("resolution"),
        "Superseded because": facts.get("supersededReason"),
        "Exception": facts.get("exceptionType"),
        "Policy": facts.get("policyApplied"),
        "Policy decision": facts.get("policy") and f"{facts['policy']['id']} ({facts['policy']['status']})",
        "Revisit": revisit,
    }
    return [
        f"- ID: {whole_id(facts['id'])}",
        *(labelled(f"- {name}:", value) for name, value in details.items()),
        # Escaped stars would no longer be the glob.
        f"- Paths: {whole_id(', '.join(facts['paths']))}" if "paths" in facts else None,
    ]
