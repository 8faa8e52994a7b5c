"""Merges one judged note into the learnings, in one transaction."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from decisis.core.graph.change import Change, NewEdge, NewNode
from decisis.core.graph.nodes import Node
from decisis.core.graph.supersede import supersede
from decisis.core.learnings.confidence import noted_at, weight
from decisis.core.learnings.evidence import Evidence, clearest_text, derived_properties, evidence_of
from decisis.core.learnings.judge import PLAUSIBLE
from decisis.core.learnings.neighbours import Neighbour
from decisis.model.enums import STANDING, EdgeType, Kind, NoteType, Status

# The judge is wrong now and then, so one note never overturns a learning.
NOTES_TO_OVERTURN = 2
# How many of a learning's notes are linked against a new rival, to mark it as disputed too.
_REBUTTALS = 5
_REASON = "Newer notes say otherwise, and outweigh its evidence."


@dataclass(frozen=True)
class _Links:
    """A neighbour's present edges."""

    opposes: list[str]
    """The active learnings that it, or its evidence, contradicts."""
    contradicting: list[str]
    """The notes that contradict it, if it is a note."""
    detached_from: list[str]


async def merge_note(change: Change, note: Node, neighbours: Sequence[Neighbour]) -> None:
    """The caller holds the lock on the learnings, so the neighbours are still as they were judged."""
    change.author = note.author
    rows = await change.transaction.read("learnings/disputes", ids=[note.id, *(one.node.id for one in neighbours)])
    links = {row["id"]: _Links(**row["links"]) for row in rows}
    ended = [one for one in neighbours if one.is_learning and one.node.status not in STANDING]
    same, contrary = _split_neighbours([one for one in neighbours if one not in ended], links)

    joined = next((one.node for one in same if one.is_learning), None)
    if joined is None and (repeated := [one for one in ended if one.verdict.is_same]):
        # What somebody has turned down stays out. The note goes on it, where a person can see it, and disputes nothing.
        surest = max(repeated, key=lambda one: one.verdict.same)
        await _write(change, [], [NewEdge(note.id, EdgeType.INFORMED, surest.node.id)])
        return
    lone = [one.node for one in same if not one.is_learning]
    members = [note, *(other for other in lone if not joined or joined.id not in links[other.id].detached_from)]
    edges = [_contradicts(note.id, node.id) for node in contrary]
    if joined is None and len(members) == 1 and note.note_type is not NoteType.LEARNING:
        await _write(change, [], edges)
        return

    new = [] if joined else [_new_learning(members)]
    id = joined.id if joined else new[0].id
    against = {node.id for node in contrary if node.kind is not Kind.LEARNING}
    against |= {other for member in members for other in links[member.id].contradicting}
    against -= {member.id for member in members}
    rivals = {node.id for node in contrary if node.kind is Kind.LEARNING}
    rivals |= {other for member in members for other in links[member.id].opposes} - {id}
    if joined and against:
        [row] = await change.transaction.read("learnings/detached", id=id, notes=list(against))
        against -= set(row["ids"])
    edges += [NewEdge(member.id, EdgeType.INFORMED, id) for member in members]
    edges += [_contradicts(other, id) for other in sorted(against)]
    await _write(change, new, edges)
    survivors = await _overturn(change, id, rivals, note)
    if new:
        rebuttals = [_contradicts(other.id, id) for evidence in survivors for other in evidence.supporting[:_REBUTTALS]]
        await _write(change, [], rebuttals)


def _split_neighbours(neighbours: Sequence[Neighbour], links: dict[str, _Links]) -> tuple[list[Neighbour], list[Node]]:
    """Returns the neighbours that agree with the note, surest first, and those that contradict it.

    Agreeing with one side of a dispute and contradicting the other corroborate each other, so the bar is lower.
    """
    same = {one.node.id: one for one in neighbours if one.verdict.is_same}
    contrary = {one.node.id: one.node for one in neighbours if one.verdict.is_contradiction}
    for ally in neighbours:
        for rival in neighbours:
            likely = min(ally.verdict.same, rival.verdict.contradicts) >= PLAUSIBLE
            is_sure_of_one = ally.verdict.is_same or rival.verdict.is_contradiction
            if likely and is_sure_of_one and rival.node.id in links[ally.node.id].opposes and rival.node.id not in same:
                same[ally.node.id], contrary[rival.node.id] = ally, rival.node

    # It cannot be on both sides of one dispute.
    agreed: list[Neighbour] = []
    for one in sorted(same.values(), key=lambda one: -one.verdict.same):
        if one.node.id not in contrary and not any(_conflict(one.node.id, other.node.id, links) for other in agreed):
            agreed.append(one)
    return agreed, list(contrary.values())


def _conflict(one: str, other: str, links: dict[str, _Links]) -> bool:
    return other in (*links[one].opposes, *links[one].contradicting) or one in links[other].opposes


def _contradicts(source: str, target: str) -> NewEdge:
    return NewEdge(source, EdgeType.CONTRADICTS, target)


def _new_learning(members: Sequence[Node]) -> NewNode:
    origin = {"id": str(uuid.uuid4()), "workspace": members[0].workspace, "createdAt": max(map(noted_at, members))}
    return NewNode(Kind.LEARNING, origin | clearest_text(members) | derived_properties(members, [], len(members)))


async def _write(change: Change, new: Sequence[NewNode], edges: Sequence[NewEdge]) -> None:
    if edges:
        await change.lock(end for edge in edges for end in (edge.source, edge.target))
        await change.add(new, edges)


async def _overturn(change: Change, id: str, rivals: set[str], note: Node) -> list[Evidence]:
    """The learning supersedes each one that its notes contradict and outweigh. Returns the others."""
    if not rivals:
        return []
    await change.lock(rivals)
    evidence = await evidence_of(change.transaction, [id, *rivals])
    overturned = [other for other in sorted(rivals) if _outweighs(evidence[id], evidence[other])]
    for other in overturned:
        await supersede(change, other, id, reason=_REASON, author=note.author)
    return [evidence[other] for other in sorted(rivals) if other not in overturned]


def _outweighs(new: Evidence, old: Evidence) -> bool:
    if old.learning.is_reworded:  # Notes can dispute a person's wording, and only a person ends it.
        return False
    objections = {note.id for note in old.opposing}
    objecting = [note for note in new.supporting if note.id in objections]
    if not all(note.proposer for note in old.supporting):
        # Those who may only propose can dispute what others have noted, and cannot retire it.
        objecting = [note for note in objecting if not note.proposer]
    if new.learning.created_at < old.learning.created_at:
        # The older of two has to win anew, or one more note for it would end every dispute.
        objecting = [note for note in objecting if all(noted_at(note) > noted_at(other) for other in old.supporting)]
    if old.learning.status is not Status.ACTIVE or len(objecting) < NOTES_TO_OVERTURN:
        return False
    at = max(map(noted_at, [*objecting, *old.supporting]))
    return weight(objecting, at) > weight(old.supporting, at)
