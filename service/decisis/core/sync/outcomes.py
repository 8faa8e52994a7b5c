"""Keeps a decision's outcomes and those in its files in step. Neither side ever loses one, since they only add up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from decisis.core.decisions.outcomes import new_outcome
from decisis.core.graph.change import Change, NewEdge, NewNode
from decisis.core.sync.merge import Merge
from decisis.core.sync.source import Incoming
from decisis.core.sync.stored import StoredDecision
from decisis.model.enums import EdgeType, Result
from decisis.model.records import MARKED, digest, outcome_digest


@dataclass(frozen=True)
class OutcomeToWrite:
    id: str
    result: Result | None
    notes: str
    created_at: datetime


def ids_for(decision: str, key: str) -> list[str]:
    """The ids that an outcome in a file may have, best first. Another node, such as a proposer's, may hold one."""
    derived = [f"outcome-{digest([decision, key, attempt])}" for attempt in range(2)]
    return [key.removeprefix(MARKED), *derived] if key.startswith(MARKED) else derived


async def take_outcomes(
    change: Change, workspace: str, new: Iterable[Incoming], merges: Iterable[Merge], author: str | None
) -> None:
    """The decisions are stored and locked. Who reported an outcome is for git to say, so these have no author."""
    stated = [(record.id, one, None) for record in new for one in record.outline.outcomes]
    changed = [(m.id, one, m) for m in merges for one in m.record.outline.outcomes if one.key in m.changed_outcomes]
    if not (stated or changed):
        return
    await change.lock(id for decision, one, _ in (*stated, *changed) for id in ids_for(decision, one.key))
    nodes, edges, revised = dict[str, NewNode](), [], {}
    for decision, one, merge in (*stated, *changed):
        ids = ids_for(decision, one.key)
        own = next((own for own in merge.stored.teams_outcomes if own.id in ids), None) if merge else None
        free = [id for id in ids if id not in change.locked and id not in nodes]
        if merge and merge.earlier and one.key in merge.earlier.state.outcomes:
            if own and own.digest != outcome_digest(one.result, one.notes):
                edited = new_outcome(one.result, one.notes or None, {"id": own.id}).properties
                revised[own.id] = {name: edited.get(name) for name in ("label", "content", "result")}
        elif free and not own and change.deleted.isdisjoint(ids):
            origin = {"id": free[0], "workspace": workspace, "createdAt": one.created_at}
            nodes[free[0]] = new_outcome(one.result, one.notes or None, origin)
            edges.append(NewEdge(decision, EdgeType.LEADS_TO, free[0], author, one.created_at))
    if nodes:
        await change.add(list(nodes.values()), edges)
    if revised:
        await change.revise(revised, author)
    await change.rederive((decision for decision, _, _ in (*stated, *changed)), author)


def to_write(stored: StoredDecision, merge: Merge | None = None, *, again: bool = False) -> list[OutcomeToWrite]:
    """Those that no file has had, and those that were edited. One that is gone is on another branch, unless `again`.

    A proposer's are left out, or they would come back from the file as the team's own.
    """
    here = merge.record.outline.said.outcomes if merge else {}
    filed = {
        id for key in (merge.state.outcomes if merge and not again else here) for id in ids_for(stored.node.id, key)
    }
    in_a_row = merge.state.digests.get("outcome") if merge else None
    found, ties = [], Counter[datetime]()
    for one in stored.teams_outcomes:
        # Two at one instant count in the order in which they were recorded, which another store does not know.
        at = one.created_at + timedelta(microseconds=ties[one.created_at])
        ties[one.created_at] += 1
        last = merge.before.outcomes.get(key) if merge and (key := MARKED + one.id) in here else None
        is_edited = last not in (None, one.digest)
        if is_edited or not (one.id in filed or digest([one.result, one.content]) == in_a_row):
            found.append(OutcomeToWrite(one.id, one.result, one.notes, at))
    return found
