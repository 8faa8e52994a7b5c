"""Reads the decisions that records are compared with, and what their files last said."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from pydantic import Field

from decisis.core.graph.nodes import Node
from decisis.core.graph.properties import native_time
from decisis.model.enums import EdgeType, Result
from decisis.model.limits import json_text
from decisis.model.records import Contents, Said, outcome_digest, trimmed
from decisis.store import Runner


class Link(NamedTuple):
    """An edge that a record can state."""

    source: str
    type: EdgeType
    target: str

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.source, self.target))


class State(Said):
    """What a file said when it was last synced. It tells an edit of the file from one made in Decisis."""

    links: list[Link] = Field(default_factory=list)
    """The edges that were made for this record."""
    echoes: list[Link] = Field(default_factory=list)
    """The edges that it states, and that were made in Decisis."""
    marked: bool = False
    """Whether the file holds the decision's id."""
    replaced: dict[str, list[str]] = Field(default_factory=dict)
    """The digests that the file had before its status was written. An absent value has the digest ""."""


class Filing(NamedTuple):
    """Where a decision's record is, and what it said."""

    collection: str
    name: str
    number: str | None
    file: str | None
    state: State
    absence: str | None = None

    @classmethod
    def of(cls, node: Node) -> "Filing | None":
        if node.record_state is None:
            return None
        place = node.record_collection or "", node.record_name or "", node.record_number, node.record_file
        return cls(*place, State.model_validate(node.record_state), node.record_absence)

    def as_properties(self) -> dict[str, str | None]:
        return {
            "recordCollection": self.collection,
            "recordName": self.name,
            "recordNumber": self.number,
            "recordFile": self.file,
            "recordAbsence": self.absence,
            "recordState": json_text(self.state.model_dump(mode="json", exclude_defaults=True)),
        }


class Weighed(NamedTuple):
    id: str
    label: str
    content: str | None
    is_chosen: bool
    rationale: str | None

    @property
    def text(self) -> str:
        return self.content or self.label


class StoredOutcome(NamedTuple):
    id: str
    result: Result | None
    label: str
    content: str | None
    created_at: datetime
    is_withheld: bool
    """From the files: it is a proposer's, or has subjects of its own."""

    @property
    def notes(self) -> str:
        """One without notes is labelled by its result, but one from graphAdd may have nothing but a label."""
        return trimmed(self.content or ("" if self.label == (self.result or Result.PENDING).title() else self.label))

    @property
    def digest(self) -> str:
        return outcome_digest(self.result, self.notes)


@dataclass(frozen=True)
class StoredDecision:
    node: Node
    options: list[Weighed]
    outcomes: list[StoredOutcome]
    """Oldest first."""
    links: dict[Link, str]
    """Each with the label of its other end."""

    @property
    def supersessions(self) -> list[Link]:
        """Those by which it is superseded."""
        return sorted(link for link in self.links if link.type is EdgeType.SUPERSEDES and link.target == self.node.id)

    @property
    def teams_outcomes(self) -> list[StoredOutcome]:
        return [outcome for outcome in self.outcomes if not outcome.is_withheld]

    @property
    def contents(self) -> Contents:
        return Contents.of(self.node.properties, (option[1:] for option in self.options))


async def in_workspace(runner: Runner, workspace: str, *, accepted: bool) -> list[Node]:
    """The nodes have only their id, label, status and record."""
    return [Node(row["node"]) for row in await runner.read("sync/in_workspace", workspace=workspace, accepted=accepted)]


async def stored_decisions(runner: Runner, ids: Iterable[str], *, whole: bool) -> dict[str, StoredDecision]:
    """Omits the ids that are no decision's."""
    return {
        row["node"]["id"]: StoredDecision(
            Node(row["node"]),
            [Weighed(*option) for option in row["options"]],
            [
                StoredOutcome(id, Result(result) if result else None, label, content, native_time(at), is_withheld)
                for id, result, label, content, at, is_withheld in row["outcomes"]
            ],
            {Link(source, EdgeType(type), target): label for source, type, target, label in row["edges"]},
        )
        for row in await runner.read("sync/decisions", ids=sorted(set(ids)), whole=whole)
    }
