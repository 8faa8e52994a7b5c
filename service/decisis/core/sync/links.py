"""Turns what records say of each other into edges, and resolves superseded statuses."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from decisis.core.sync.source import Incoming, Remarks
from decisis.core.sync.stored import Link
from decisis.model.enums import EdgeType, Status
from decisis.model.records import Relation
from decisis.model.text import listed


def stated_links(records: list[Incoming], present: set[str], remarks: Remarks) -> dict[Incoming, set[Link]]:
    """For each record, the edges that it calls for among the `present` ids.

    Afterwards no record has the status SUPERSEDED, which only an edge can give.
    """
    claimed = {
        (record, other) if relation is Relation.SUPERSEDES else (other, record)
        for record in records
        for relation, other, _ in record.links
        if relation in (Relation.SUPERSEDES, Relation.SUPERSEDED_BY)
    }
    replaced = {(new, old) for new, old in claimed if _has_taken_effect(new, old)}
    _refuse_cycles(replaced, remarks)

    links: dict[Incoming, set[Link]] = {record: set() for record in records}
    for record in records:
        for relation, other, line in record.links if record.id in present else ():
            old, new = (other, record) if relation in (Relation.CITES, Relation.SUPERSEDES) else (record, other)
            if other.id not in present:
                why = "was deleted" if other.is_asked_for else "is not imported"
                remarks.warn(record, f"its link to {other.name} is left out: that {why}", line)
            elif other.id == record.id:
                continue  # One is a copy of the other.
            elif relation in (Relation.SUPERSEDES, Relation.SUPERSEDED_BY):
                type = EdgeType.SUPERSEDES if (new, old) in replaced else EdgeType.WOULD_SUPERSEDE
                links[record].add(Link(new.id, type, old.id))
            elif not {(new, old), (old, new)} & claimed:
                links[record].add(Link(old.id, EdgeType.INFORMED, new.id))

    with_successor = {old for new, old in replaced if new.id in present}
    for record in records:
        if record.status is Status.SUPERSEDED:
            record.status = Status.ACTIVE if record in with_successor else Status.DEPRECATED
            if record not in with_successor:
                is_rejected = any(old is record for _, old in claimed - replaced)
                by = "a rejected record" if is_rejected else "no imported record"
                remarks.warn(record, f"it is superseded, but by {by}, so it counts as deprecated")
    return links


def resolved_in_store(standing: set[Link], rejected: set[str], proposed: set[str]) -> set[Link]:
    """The supersessions that a file may still call for, though a change of status in Decisis has resolved them.

    `rejected` are the decisions that are rejected in Decisis, and `proposed` those that their files call proposed.
    """
    return {Link(new, EdgeType.WOULD_SUPERSEDE, old) for new, type, old in standing if type is EdgeType.SUPERSEDES} | {
        Link(new, EdgeType.SUPERSEDES, old)
        for new, type, old in standing
        if type is EdgeType.WOULD_SUPERSEDE and (new not in proposed or new in rejected)
    }


def _has_taken_effect(new: Incoming, old: Incoming) -> bool:
    """Teams leave adopted records at Proposed, so one counts if the old record itself says that it is retired."""
    if new.status is not Status.PROPOSED:
        return new.status is not Status.REJECTED
    return old.status is Status.SUPERSEDED or any(link[:2] == (Relation.SUPERSEDED_BY, new) for link in old.links)


def _refuse_cycles(replaced: set[tuple[Incoming, Incoming]], remarks: Remarks) -> None:
    older = defaultdict(list)
    for new, old in replaced:
        older[new].append(old)
    try:
        TopologicalSorter(older).prepare()
    except CycleError as error:
        cycle: list[Incoming] = error.args[1][1:]
        names = listed(sorted(record.name for record in cycle))
        for record in cycle:
            line = next((line for _, other, line in record.links if other in cycle), None)
            remarks.refuse(record, f"The supersessions among {names} run in a cycle. Remove one of them.", line)
