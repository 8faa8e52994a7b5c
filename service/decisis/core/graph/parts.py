"""The parts of a decision. A change to one is a revision of the decision, so `ifRevision` and its history cover them.

That revision names the part and holds none of its text, so deleting a part leaves nothing of it behind.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from decisis.core.graph.properties import stored_kind
from decisis.model.enums import EdgeType, Kind, Status
from decisis.model.fields import SUBSTANCE
from decisis.store import Runner

_OWNED_KINDS = (Kind.OPTION, Kind.ACTION, Kind.OUTCOME)
# Thousands of decisions may cite one of these, and it has a history of its own.
_RECORD_KINDS = (Kind.DECISION, Kind.LEARNING)


class Part(StrEnum):
    """What a node is to a decision. The values are stored."""

    CHOSEN = auto()
    REJECTED = auto()
    ACTION = auto()
    OUTCOME = auto()
    EVIDENCE = auto()
    REPLACED = auto()
    """What it would supersede."""

    @property
    def field(self) -> str:
        """Its name in the history and in events."""
        return _FIELDS[self]


_FIELDS = {
    Part.CHOSEN: "options",
    Part.REJECTED: "options",
    Part.ACTION: "actions",
    Part.OUTCOME: "outcomes",
    Part.EVIDENCE: "evidence",
    Part.REPLACED: "pendingSupersedes",
}
_BY_EDGE = {
    EdgeType.CHOSEN: Part.CHOSEN,
    EdgeType.REJECTED: Part.REJECTED,
    EdgeType.INFORMED: Part.EVIDENCE,
    EdgeType.WOULD_SUPERSEDE: Part.REPLACED,
}
_LED_TO = {Kind.ACTION: Part.ACTION, Kind.OUTCOME: Part.OUTCOME}


class Verb(StrEnum):
    ADDED = auto()
    EDITED = auto()
    REMOVED = auto()


@dataclass(frozen=True)
class PartChange:
    verb: Verb
    part: Part
    id: str

    def __str__(self) -> str:
        """As it is stored in `changedParts`."""
        return f"{self.verb} {self.part} {self.id}"

    @classmethod
    def parse(cls, stored: str) -> "PartChange":
        verb, part, id = stored.split(" ", 2)
        return cls(Verb(verb), Part(part), id)


@dataclass(frozen=True)
class Owner:
    """A decision, and one of its parts."""

    decision: str
    is_proposed: bool
    part: Part
    id: str
    kind: Kind

    def counts_edit(self, properties: Collection[str]) -> bool:
        """Evidence counts only for what it says, and a record of its own only until the proposal is decided on."""
        if self.part is Part.EVIDENCE:
            return not SUBSTANCE.isdisjoint(properties) and (self.is_proposed or self.kind not in _RECORD_KINDS)
        return self.part is not Part.REPLACED


def part_by(type: EdgeType, kind: Kind) -> Part | None:
    """What an edge makes a node of this kind to the decision. Only evidence is at the start of its edge."""
    return _LED_TO.get(kind) if type is EdgeType.LEADS_TO else _BY_EDGE.get(type)


def may_count(kind: Kind | None, properties: Collection[str]) -> bool:
    """Spares most edits the search for owners."""
    return kind in (*_OWNED_KINDS, None) or not SUBSTANCE.isdisjoint(properties)


async def owners_of(runner: Runner, ids: Collection[str]) -> Iterator[Owner]:
    """The caller holds the locks on these nodes, so they gain no other owner."""
    rows = await runner.read("graph/owners", ids=sorted(ids)) if ids else []
    return (
        Owner(row["decision"], row["status"] == Status.PROPOSED, part, row["id"], kind)
        for row in rows
        if (part := part_by(EdgeType(row["type"]), kind := stored_kind(row["kind"])))
    )
