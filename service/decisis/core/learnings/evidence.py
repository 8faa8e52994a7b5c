"""Derives a learning's fields from the notes for and against it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from decisis.core.graph.change import Change, differences
from decisis.core.graph.lookup import rewind
from decisis.core.graph.nodes import LearningNode, Node
from decisis.core.graph.properties import as_properties
from decisis.core.learnings.confidence import HEAVY, confidence, noted_at, weight
from decisis.core.learnings.text_features import clarity, paths_in
from decisis.model.enums import EdgeType, Status, TaskOutcome
from decisis.model.limits import LIST_ITEMS
from decisis.model.text import headline
from decisis.store import Runner

# The newest notes weighed on each side. More would hardly move the confidence.
WEIGHED = 100
TASK_OPENINGS: dict[TaskOutcome | None, str] = {
    TaskOutcome.SUCCESS: "Succeeded: ",
    TaskOutcome.PARTIAL: "Partly done: ",
    TaskOutcome.FAILED: "Failed: ",
}


@dataclass(frozen=True)
class Evidence:
    learning: LearningNode
    supporting: list[Node]
    opposing: list[Node]
    evidence_count: int
    keeps_text: bool
    """Whether it was reworded, or the note that its text came from still supports it."""

    def weighed(self) -> dict[str, object]:
        return derived_properties(self.supporting, self.opposing, self.evidence_count, self.learning.is_reworded)


def text_of(note: Node) -> str:
    return note.content or note.label


def paths_of(note: Node) -> list[str]:
    return paths_in("\n".join(filter(None, (note.area, text_of(note), note.expected, note.actual))))


def clearest_text(notes: Iterable[Node]) -> dict[str, object]:
    """Returns a learning's text from its clearest note, preferring stated learnings."""
    note = max(notes, key=lambda note: (note.note_type == "LEARNING", clarity(text_of(note)), note.id))
    content = TASK_OPENINGS.get(note.task_outcome, "") + text_of(note)
    return as_properties(
        {"label": headline(content), "content": content, "wordedBy": note.id, "taskOutcome": note.task_outcome}
    )


def derived_properties(
    supporting: Sequence[Node], opposing: Sequence[Node], evidence_count: int, is_reworded: bool = False
) -> dict[str, object]:
    """The properties that follow from the notes. The weights are those at the time of the newest.

    A rewording that has lost all its notes weighs as a stated lesson does.
    """
    at, support, opposition = None, 0.0, 0.0
    if supporting or (is_reworded and opposing):
        at = max(map(noted_at, [*supporting, *opposing]))
        support, opposition = weight(supporting, at), weight(opposing, at)
    if is_reworded and not supporting:
        support = HEAVY
    oldest_first = sorted(supporting, key=lambda note: (note.created_at, note.id))
    tags = {tag.lower(): tag for note in oldest_first for tag in note.tags}
    categories = Counter(note.category for note in oldest_first if note.category)
    return as_properties(
        {
            "support": support,
            "opposition": opposition,
            **({"lastEvidenceAt": at} if at else {}),
            "confidence": confidence(support, opposition),
            "evidenceCount": evidence_count,
            "disputed": bool(opposing),
            "warning": any(note.warning for note in supporting),
            "category": max(categories, key=categories.__getitem__, default=None),
            "tags": list(tags.values())[:LIST_ITEMS],
            "paths": list(dict.fromkeys(path for note in oldest_first for path in paths_of(note)))[:LIST_ITEMS],
        }
    )


async def evidence_of(runner: Runner, ids: Iterable[str]) -> dict[str, Evidence]:
    rows = await runner.read("learnings/evidence", ids=sorted(set(ids)), limit=WEIGHED)
    return {
        row["learning"]["id"]: Evidence(
            LearningNode(row["learning"]),
            list(map(Node, row["supporting"])),
            list(map(Node, row["opposing"])),
            row["evidenceCount"],
            row["keepsWording"],
        )
        for row in rows
    }


async def reweigh(change: Change, ids: Iterable[str], author: str | None) -> list[Node]:
    """Updates locked learnings from their notes. Returns those that have just lost all that they rest on."""
    changes: dict[str, Mapping[str, object]] = {}
    for id, evidence in (await evidence_of(change.transaction, ids)).items():
        learning, wanted = evidence.learning, evidence.weighed()
        added = evidence.evidence_count - learning.evidence_count
        wanted["notedAgain"] = (learning.is_turned_down and max(0, learning.noted_again + added)) or None
        has_grounds = bool(evidence.supporting) or learning.is_reworded
        if not has_grounds and learning.status is Status.ACTIVE:
            wanted |= {"status": Status.DEPRECATED.value, "lapsed": True}
        if has_grounds and learning.lapsed:
            wanted |= {"lapsed": None} | (
                {"status": Status.ACTIVE.value} if learning.status is Status.DEPRECATED else {}
            )
        if evidence.supporting and not evidence.keeps_text:
            wanted |= clearest_text(evidence.supporting)
        if differing := differences(learning, wanted):
            changes[id] = differing
    revised = await change.revise(changes, author) if changes else []
    return [node for node in revised if changes[node.id].get("evidenceCount") == 0 and "wordedBy" in node.properties]


async def notes_on(runner: Runner, learnings: Sequence[Node], type: EdgeType, first: int) -> list[list[Node]]:
    """For each learning, its newest notes on one side. The learnings share one view."""
    view = learnings[0].view
    rows = await runner.read(
        "learnings/notes_on", ids=list({node.id for node in learnings}), type=type.value, asOf=view.as_of, first=first
    )
    seen = await rewind(runner, (note for row in rows for note in row["notes"]), view)
    found = {row["id"]: [seen[note["id"]] for note in row["notes"] if note["id"] in seen] for row in rows}
    return [found.get(node.id, []) for node in learnings]
