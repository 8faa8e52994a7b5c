"""The context and learnings tools."""

from typing import Literal

from pydantic import Field

from decisis.agents.tools.formatting import (
    Facts,
    brief,
    entry,
    inline,
    labelled,
    latest_notes,
    lines,
    section,
    shortened,
    whole_id,
)
from decisis.agents.tools.notes import Category
from decisis.agents.tools.parameters import About, Choice, Fraction, ListWorkspace, Parameters, Texts
from decisis.agents.tools.tool import Caller, Reply, reads
from decisis.client import operations, results
from decisis.model.defaults import without_none
from decisis.model.enums import LearningView
from decisis.model.quoting import id_in_prose
from decisis.model.text import count

_TEXT_LENGTH = 600
_DETAIL_LENGTH = 200
_ANSWER_LENGTH = 30_000
_TAGS = 10


class Context(Parameters):
    topic: str = Field(description="Your task or question, in plain words")
    tags: Texts | None = Field(None, description="Ranks those with these tags higher")
    file_patterns: Texts | None = Field(None, description="Files or globs; adds the decisions that govern them")
    limit: int = Field(10, ge=1, le=100)
    min_confidence: Fraction = 0.3
    workspace: ListWorkspace = None


@reads
async def context(caller: Caller, given: Context) -> Reply:
    """Before a task, get what agents have learned about it: ranked learnings with their warnings and disputes, then
    loose notes. For earlier decisions, use find_precedent."""
    answer = await caller.ask(
        operations.CONTEXT,
        topic=given.topic,
        tags=given.tags,
        filePatterns=given.file_patterns,
        minConfidence=given.min_confidence,
        workspaces=caller.workspaces_to_list(given.workspace),
        author=caller.author,
        first=given.limit,
        notes=3,
    )
    known, doubtful = answer["context"], answer["context"]["belowConfidence"]
    found = [_learning(one["learning"]) for one in known["learnings"]]
    found += [_note(one["note"]) | {"contradicts": list(map(_note, one["contradicts"]))} for one in known["notes"]]
    kept, left_out = _fitting(found)
    learnings, notes = kept[: len(known["learnings"])], kept[len(known["learnings"]) :]
    decisions = [brief(one, why=shortened(one["rationale"], _DETAIL_LENGTH)) for one in known["decisions"]]
    text = lines(
        section("Decisions that govern these files", map(_decision_text, known["decisions"])),
        f"... and {known['moreDecisions']} more; raise limit." if known["moreDecisions"] else None,
        section("Learnings", (_learning_text(one["learning"]) for one in known["learnings"][: len(learnings)])),
        section("Notes", map(_note_text, known["notes"][: len(notes)])),
        f"... and {left_out} more; narrow the topic." if left_out else None,
        f"Left out, as below min_confidence: {count(doubtful, 'learning')}." if doubtful else None,
    )
    nothing = "Nothing is known of this topic yet. As you find things out, note them with observe."
    facts: Facts = {"learnings": learnings, "notes": notes, "more": bool(left_out or known["moreDecisions"])}
    facts |= {"below_confidence": doubtful} if doubtful else {}
    return Reply(text or nothing, facts | ({"decisions": decisions} if given.file_patterns else {}))


class Learnings(Parameters):
    category: Category | None = None
    status: Choice[Literal["active", "disputed", "superseded", "deprecated", "rejected", "all"]] = "active"
    subject: About = None
    tags: Texts | None = None
    min_confidence: Fraction | None = None
    max_confidence: Fraction | None = None
    limit: int = Field(20, ge=1, le=100)
    workspace: ListWorkspace = None


@reads
async def learnings(caller: Caller, given: Learnings) -> Reply:
    """List learnings, newest first, to review them. To get those for a task, use context."""
    wanted = without_none(
        category=given.category and given.category.upper(),
        **LearningView(given.status.upper()).as_filter(),
        subject=given.subject,
        tags=given.tags,
        minConfidence=given.min_confidence,
        maxConfidence=given.max_confidence,
        workspaces=caller.workspaces_to_list(given.workspace),
    )
    answer = await caller.ask(operations.LEARNINGS, filter=wanted, first=given.limit, withDisputes=True)
    kept, left_out = _fitting(list(map(_learning, answer["learnings"]["nodes"])))
    more = bool(left_out) or answer["learnings"]["pageInfo"]["hasNextPage"]
    waiting = answer["status"]["consolidation"]["waiting"]
    text = lines(
        section("Learnings", map(_learning_text, answer["learnings"]["nodes"][: len(kept)])) or "No learnings match.",
        "There are more; narrow the filter or raise limit." if more else None,
        f"Not consolidated yet, but served by context: {count(waiting, 'note')}." if waiting else None,
    )
    return Reply(text, {"learnings": kept, "more": more, "unconsolidated": waiting})


def _content(node: results.Note) -> str | None:
    return shortened(node["content"] or node["label"], _TEXT_LENGTH)


def _learning(node: results.LearningsQueryLearningsNodes) -> Facts:
    return without_none(
        id=node["id"],
        content=_content(node),
        status=node["status"].lower(),
        confidence=node["confidence"],
        category=node["category"] and node["category"].lower(),
        tags=node["tags"][:_TAGS],
        workspace=node["workspace"],
        warning=node["warning"],
        disputed=node["disputed"],
        evidence_count=node["evidenceCount"],
        last_evidence_at=node["lastEvidenceAt"],
        disputed_by=list(map(_note, node["disputedBy"])),
        superseded_by=[other["id"] for other in node["supersededBy"]],
    )


def _note(node: results.Node) -> Facts:
    return without_none(
        id=node["id"],
        content=_content(node),
        author=node["author"],
        created_at=node["createdAt"],
        workspace=node["workspace"],
        warning=node.get("warning", False),
        outcome=(node.get("taskOutcome") or "").lower() or None,
        **_details(node),
    )


def _details(node: results.Node) -> dict[str, str | None]:
    texts = {"expected": node.get("expected"), "actual": node.get("actual"), "impact": node.get("impact")}
    return {name: shortened(text, _DETAIL_LENGTH) for name, text in texts.items()}


def _decision_text(node: results.ContextQueryContextDecisions) -> str:
    return lines(
        f"- {entry(node)}",
        labelled("  It failed:", node["outcome"] == "FAILED" and shortened(latest_notes(node), _DETAIL_LENGTH)),
        labelled("  Why:", shortened(node["rationale"], _DETAIL_LENGTH)),
    )


def _learning_text(node: results.LearningsQueryLearningsNodes) -> str:
    """Our own remarks come before the stored text, which therefore cannot pose as them."""
    remarks = [
        "WARNING" if node["warning"] else None,
        "DISPUTED" if node["disputed"] else None,
        "reworded by hand" if node["isReworded"] else None,
        f"confidence {node['confidence']:.2f}",
        count(node["evidenceCount"], "note"),
        node["lastEvidenceAt"][:10],
        node["category"] and node["category"].lower(),
        node["status"].lower() if node["status"] != "ACTIVE" else None,
    ]
    return lines(
        f"- [{whole_id(node['id'])}] ({', '.join(filter(None, remarks))}) {inline(_content(node))}",
        *(f"  Against: {_note_line(note)}" for note in node["disputedBy"]),
        labelled("  Superseded by:", ", ".join(id_in_prose(other["id"]) for other in node["supersededBy"])),
    )


def _note_text(found: results.ContextQueryContextNotes) -> str:
    return lines(
        f"- {_note_line(found['note'])}",
        *(labelled(f"  {name.title()}:", text) for name, text in _details(found["note"]).items()),
        *(f"  Contradicts the older: {_note_line(note)}" for note in found["contradicts"]),
    )


def _note_line(node: results.Node) -> str:
    outcome = node.get("taskOutcome")
    remarks = [
        "WARNING" if node.get("warning") else None,
        outcome and f"task: {outcome.lower()}",
        node["createdAt"][:10],
        "by a proposer" if node["byProposer"] else None,
    ]
    return f"[{whole_id(node['id'])}] ({', '.join(filter(None, remarks))}) {inline(_content(node))}"


def _fitting(found: list[Facts]) -> tuple[list[Facts], int]:
    """Returns those that fit the answer, and the number omitted."""
    size = 0
    for place, facts in enumerate(found):
        if (size := size + len(str(facts))) > _ANSWER_LENGTH:
            return found[:place], len(found) - place
    return found, 0
