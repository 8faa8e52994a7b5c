"""Takes the records of a source into the store, in one transaction, or says what that would do.

Every request has the outlines of all records, and may have the texts of any. A record that needs its text and came
without it waits for a later request, so an unchanged source costs little and a large one can come in parts.
"""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum

from decisis.core.decisions.log import Plan
from decisis.core.decisions.origin import REMOVED
from decisis.core.decisions.outcomes import new_outcome
from decisis.core.graph.change import Change, NewEdge, run_change
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.properties import as_properties
from decisis.core.graph.status import change_status
from decisis.core.graph.supersede import supersede
from decisis.core.sync.comparison import Comparison
from decisis.core.sync.differences import Difference, differences, maybe_edited
from decisis.core.sync.merge import Merge, filing_of
from decisis.core.sync.options import merge_options
from decisis.core.sync.outcomes import take_outcomes
from decisis.core.sync.source import Incoming, Source
from decisis.core.sync.stored import Link
from decisis.model.enums import EdgeType, Result, Status
from decisis.model.errors import Cycle
from decisis.model.fields import DECISION_DEFAULTS
from decisis.model.generated.inputs import DecisionInput
from decisis.model.ids import new_id
from decisis.model.limits import Name, check
from decisis.model.records import STANDING_FIELDS, Fault, FileRefused
from decisis.store import Database

_TAKEN_OVER = {
    "label",
    "content",
    "context",
    "rationale",
    "tags",
    "subjects",
    "participants",
    "approvedBy",
    "paths",
    "domain",
    "revisitAfter",
}


class Step(StrEnum):
    ADD = "ADD"
    UPDATE = "UPDATE"
    KEEP = "KEEP"
    SKIP = "SKIP"
    IGNORE = "IGNORE"


@dataclass(frozen=True)
class RecordReport:
    id: str
    step: Step
    status: Status
    successors: list[str]
    needs_text: bool


@dataclass(frozen=True)
class Report:
    records: list[RecordReport]
    supersessions: int
    links: int
    unlinked: int
    warnings: list[str]
    faults: list[Fault]
    differences: list[Difference]
    refiled: int


async def compare_records(database: Database, source: Source, *, both_ways: bool) -> Report:
    comparison = await Comparison(source).read(database, both_ways=both_ways)
    waiting = _waiting(comparison)
    if not both_ways:
        return _report(comparison, waiting, comparison.missing, [])
    waiting |= {merge.record for merge in comparison.merges if not merge.record.decision and maybe_edited(merge)}
    return _report(comparison, waiting, comparison.missing, differences(comparison))


async def sync_records(database: Database, source: Source, author: str | None) -> Report:
    """Repeating it writes nothing. Two at once take turns, and the second sees what the first did."""
    check(Name, author, "author")

    async def work(change: Change) -> Report:
        await change.transaction.lock("supersession")
        comparison = await Comparison(source).read(change.transaction, lock=change.lock)
        if comparison.remarks.faults:
            raise FileRefused(source.name, comparison.remarks.faults)
        waiting = _waiting(comparison)
        unborn = {record.id for record in waiting if record.id not in comparison.stored}
        missing = {link for link in comparison.missing if not link.ends & unborn}
        missing.difference_update(*(comparison.stated[record] for record in waiting))

        if comparison.stale:
            await change.lock(end for link in comparison.stale for end in link.ends)
        for link in sorted(comparison.stale):
            await change.unlink(*link, author)
        await change.rederive((link.target for link in comparison.stale if link.type is EdgeType.SUPERSEDES), author)
        if comparison.refiled:
            await change.lock(comparison.refiled)
            await change.revise({id: filing.as_properties() for id, filing in comparison.refiled.items()}, author)
        await _add(change, comparison, missing, author)
        merges = [one for one in comparison.merges if one.is_needed and one.record not in waiting]
        await _update(change, merges, author)
        added = [record for record in comparison.new if record not in waiting]
        await take_outcomes(change, source.workspace, added, merges, author)
        reasons = {record.id: record.outline.standing.superseded_reason for record in comparison.records}
        for merge in (merge for merge in merges if "supersededReason" in merge.changed and reasons[merge.id]):
            for link in set(merge.stored.supersessions) - comparison.stale:
                await supersede(
                    change,
                    merge.id,
                    link.source,
                    reason=reasons[merge.id],
                    split=True,
                    corrects_reason=True,
                    author=author,
                )
        for link in sorted(link for link in missing if link.type is not EdgeType.INFORMED):
            is_forced = link.type is EdgeType.SUPERSEDES and link.source in comparison.proposed
            try:
                await supersede(
                    change,
                    link.target,
                    link.source,
                    reason=reasons.get(link.target),
                    split=True,
                    even_if_proposed=is_forced,
                    author=author,
                )
            except Cycle as error:
                missing.remove(link)
                comparison.remarks.warnings.append(
                    f"A supersession is left out, since Decisis has the reverse: {error}"
                )
        return _report(comparison, waiting, missing, [])

    return await run_change(database, work)


def _waiting(comparison: Comparison) -> set[Incoming]:
    changed = (
        merge.record for merge in comparison.merges if merge.changed or merge.changes_options or merge.changed_outcomes
    )
    return {record for record in (*comparison.new, *changed) if not record.decision}


async def _add(change: Change, comparison: Comparison, missing: set[Link], author: str | None) -> None:
    plans = {}
    for record in comparison.new:
        if decision := record.decision:
            filing = filing_of(record, comparison.own[record])
            own = {"id": record.id, "workspace": comparison.source.workspace, "status": record.status}
            # Its links are those of its outline.
            unused = {"parent": None, "informed_by": None, "supersedes": None}
            plans[record.id] = plan = Plan(decision.model_copy(update=own | unused), ["input", "records"])
            plan.decision.properties |= _standing(record, record.outline.standing.stated().keys())
            plan.decision.properties |= {name: value for name, value in filing.as_properties().items() if value}
    edges = [edge for plan in plans.values() for edge in plan.edges]
    for source, type, target in sorted(link for link in missing if link.type is EdgeType.INFORMED):
        # Evidence that is logged with its decision is part of that decision's replay.
        edges.append(
            NewEdge(source, type, target, author, plans[target].request.created_at if target in plans else None)
        )
    if plans or edges:
        await change.add([node for plan in plans.values() for node in plan.nodes], edges)


async def _update(change: Change, merges: list[Merge], author: str | None) -> None:
    revised = {}
    for merge in merges:
        properties: dict[str, object] = {**merge.filing.as_properties(), **_standing(merge.record, merge.changed)}
        properties |= {"createdAt": merge.real_date} if merge.real_date else {}
        if decision := merge.record.decision:
            stated = as_properties(decision.model_dump(by_alias=True))
            properties |= {name: stated[name] for name in merge.changed & _TAKEN_OVER}
            if (metadata := merge.metadata()) != merge.stored.node.metadata:
                properties |= as_properties({"metadata": metadata})
            if merge.changes_options:
                await merge_options(change, merge, decision.options or [], author)
            if "outcome" in merge.changed:
                await _record_outcome(change, merge, decision, author)
        if "status" in merge.changed:
            # A change to a record before it may have superseded it, or brought it back.
            node = (await nodes_by_id(change.transaction, [merge.id]))[merge.id]
            if node.status is Status.SUPERSEDED:
                properties["statusBefore"] = merge.record.status.value
            elif node.status is not merge.record.status:
                await change_status(change, node, properties | {"status": merge.record.status.value}, author, ["input"])
                continue
        revised[merge.id] = properties
    if revised:
        await change.revise(revised, author)


def _standing(record: Incoming, names: Set[str]) -> dict[str, object]:
    """The named properties, as the record states them. Why it was superseded belongs to that edge."""
    stated = record.outline.standing.stated()
    values = {
        name: stated.get(name, DECISION_DEFAULTS.get(name))
        for name in STANDING_FIELDS - {"supersededReason"}
        if name in names
    }
    return {**values, **({"isException": "exceptionType" in stated} if "exceptionType" in names else {})}


async def _record_outcome(change: Change, merge: Merge, decision: DecisionInput, author: str | None) -> None:
    result, notes, outcomes = decision.outcome or Result.UNKNOWN, decision.outcome_notes, merge.stored.teams_outcomes
    if result in (Result.UNKNOWN, Result.PENDING):
        if not notes:
            return
        # Notes without a verdict must not hide the one that was given.
        result = next((one.result for one in reversed(outcomes) if one.result), result)
    if [(one.result, one.content) for one in outcomes[-1:]] != [(result, notes)]:
        outcome = new_outcome(
            result, notes, {"id": new_id(), "workspace": merge.stored.node.workspace, "author": author}
        )
        await change.add([outcome], [NewEdge(merge.id, EdgeType.LEADS_TO, outcome.id, author)])
        await change.rederive([merge.id], author)


def _report(comparison: Comparison, waiting: set[Incoming], links: set[Link], found: list[Difference]) -> Report:
    steps = {record: Step.SKIP for record in comparison.records if record.is_deleted and record.is_asked_for}
    steps |= dict.fromkeys(comparison.new, Step.ADD)
    steps |= {merge.record: Step.UPDATE if merge.is_needed else Step.KEEP for merge in comparison.merges}
    successors = defaultdict(list)
    for new, type, old in sorted(set[Link]().union(*comparison.stated.values()) - comparison.undone):
        if type is EdgeType.SUPERSEDES:
            successors[old].append(new)
    records = [
        RecordReport(
            record.id,
            steps.get(record, Step.IGNORE),
            Status.SUPERSEDED if successors[record.id] else record.status,
            successors[record.id],
            record in waiting,
        )
        for record in comparison.records
    ]
    warnings = comparison.remarks.warnings + [
        f"{comparison.filed[id].name} is no longer in {comparison.source.name}. It stays in Decisis, as {id}"
        + (", but governs nothing." if absence == REMOVED else ".")
        for id, absence in comparison.absences.items()
        if id not in comparison.elsewhere
    ]
    made = sum(link.type is EdgeType.SUPERSEDES for link in links)
    counts = made, len(links) - made, len(comparison.stale)
    return Report(records, *counts, warnings, comparison.remarks.faults, found, len(comparison.refiled))
