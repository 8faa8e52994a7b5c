"""Holds a caller with the role PROPOSE to notes, outcomes and its own proposals.

It is a trigger, so it sees what every change did, whichever operation made it, and rolls back one that went too far.
"""

from dataclasses import dataclass
from datetime import timedelta

from decisis.core.graph.change import Change, Effects
from decisis.core.graph.nodes import Node
from decisis.model.enums import PROPOSED_KINDS, EdgeType, Kind, Role, Status
from decisis.model.errors import Forbidden
from decisis.store import Database

# These edges say something of one end only. Any other changes both.
_ABOUT_TARGET = (EdgeType.LEADS_TO, EdgeType.INFORMED)
_ABOUT_SOURCE = (EdgeType.REQUIRES, EdgeType.WOULD_SUPERSEDE)
_REPORTS = (Kind.OUTCOME, Kind.OBSERVATION, Kind.ACTION)
_CLOCK_SKEW = timedelta(days=1)


@dataclass(frozen=True)
class _Touched:
    node: Node
    is_own: bool
    is_held: bool
    was_proposed: bool
    is_decided: bool

    @property
    def is_editable(self) -> bool:
        """Notes and outcomes are not: learnings and results follow from them, so they are only ever added."""
        if self.node.kind in PROPOSED_KINDS:
            return self.is_own and self.node.status is Status.PROPOSED
        is_part = self.node.kind in (Kind.OPTION, Kind.ACTION) and self.node.note_type is None
        return self.is_own and is_part and not self.is_held


def as_proposer(database: Database) -> Database:
    """The same caller, with no more rights than the role PROPOSE has."""
    assert database.tenant is not None
    return database.for_tenant(database.tenant, {**(database.key or {}), "role": Role.PROPOSE.value})


async def limit_proposers(change: Change, effects: Effects) -> None:
    if change.proposer is None:
        return
    edges = [(source, type, target) for source, type, target, _ in effects.edges]
    ids = {*effects.revised, *(id for source, _, target in edges for id in (source, target))}
    touched = {
        row["node"]["id"]: _Touched(
            Node(row["node"]),
            row["node"]["proposer"] == change.proposer,
            row["isHeld"],
            row["wasProposed"],
            row["isDecided"],
        )
        for row in await change.transaction.read(
            "graph/proposer_facts", ids=sorted(ids), proposer=change.proposer, now=change.now
        )
    }
    for id, properties in effects.revised.items():
        _check_revision(touched[id], properties)
    for source, type, target in edges:
        _check_edge(touched[source], type, touched[target], is_removed=(source, type, target) in effects.unlinked)
        if type is EdgeType.LEADS_TO and touched[source].node.kind is Kind.DECISION:
            _check_date(change, touched[target].node)


def _check_revision(touched: _Touched, properties: set[str]) -> None:
    node = touched.node
    if properties <= {"outcome", "outcomeByProposer"}:  # It follows from a change to a part, which is checked itself.
        return
    if "supersededBy" in properties:
        raise _forbidden(f"change what supersedes {node.id}", "Log a proposal that supersedes it.")
    if "status" in properties and node.kind in PROPOSED_KINDS:
        if touched.is_own and touched.was_proposed:
            return
        raise _forbidden(
            f"change the status of {node.id}", "Ask a person to. It can only set its own proposal to rejected."
        )
    # It may still report how an action is getting on that was accepted with a proposal.
    if not touched.is_editable or (touched.is_decided and properties != {"status"}):
        raise _forbidden(f"change {node.id}, which is not an open proposal of its own", _way_out(node))


def _check_edge(source: _Touched, type: EdgeType, target: _Touched, *, is_removed: bool) -> None:
    if type in _ABOUT_TARGET and target.is_own and target.node.kind in _REPORTS and not is_removed:
        return
    if target.node.kind is Kind.REVISIT:
        raise _forbidden("record a revisit, which settles a decision's concerns", "Write a note instead.")
    for end in [target] if type in _ABOUT_TARGET else [source] if type in _ABOUT_SOURCE else [source, target]:
        if not end.is_editable or (end.is_decided and is_removed):
            verb = "remove" if is_removed else "add"
            raise _forbidden(
                f"{verb} this {type} edge, since it changes {end.node.id}, which is not an open proposal of its own",
                _way_out(end.node),
            )


def _check_date(change: Change, node: Node) -> None:
    if node.kind is Kind.OUTCOME and node.stated_at and node.stated_at > change.now + _CLOCK_SKEW:
        raise _forbidden("date an outcome in the future", "Leave out createdAt.")


def _way_out(node: Node) -> str:
    if node.kind in PROPOSED_KINDS:
        return "Log a proposal that supersedes it, or record an outcome."
    return "Write a note instead."


def _forbidden(action: str, way_out: str) -> Forbidden:
    return Forbidden(f"A caller with the role propose cannot {action}. Nothing was changed. {way_out}")
