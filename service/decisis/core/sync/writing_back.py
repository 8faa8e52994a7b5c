"""Says which files a folder lacks and which are behind, and notes what the client writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from decisis.core.decisions.origin import MISSING
from decisis.core.graph.change import Change, run_change
from decisis.core.graph.nodes import Node
from decisis.core.graph.properties import as_properties
from decisis.core.sync.comparison import Comparison
from decisis.core.sync.differences import maybe_edited, standing_for_file, status_for_file
from decisis.core.sync.merge import Merge
from decisis.core.sync.outcomes import OutcomeToWrite, ids_for, to_write
from decisis.core.sync.source import Source
from decisis.core.sync.stored import StoredDecision, stored_decisions
from decisis.model.enums import EdgeType
from decisis.model.errors import Conflict, Invalid, NotFound
from decisis.model.limits import Name, check
from decisis.model.records import STANDING_FIELDS, TEXTS, FileRefused
from decisis.model.text import listed
from decisis.store import Database


@dataclass(frozen=True)
class NamedLink:
    source: str
    type: EdgeType
    target: str
    label: str


@dataclass(frozen=True)
class Task:
    """A record to make, or to bring up to date."""

    decision: Node
    links: list[NamedLink]
    outcomes: list[OutcomeToWrite]
    is_restated: bool = False
    is_edited: bool = False
    obstacle: str | None = None

    @classmethod
    def of(cls, stored: StoredDecision, outcomes: list[OutcomeToWrite]) -> "Task":
        return cls(stored.node, [NamedLink(*link, label) for link, label in sorted(stored.links.items())], outcomes)


@dataclass(frozen=True)
class AbsentRecord:
    id: str
    name: str
    number: str | None


@dataclass(frozen=True)
class Tasks:
    ids: list[str]
    files: list[Task]
    changes: list[Task]
    is_imported: bool
    absent: list[AbsentRecord]
    warnings: list[str]


async def tasks_for(
    database: Database, source: Source, named: Sequence[str], skipped: Sequence[str], *, again: bool
) -> Tasks:
    """`skipped` are the names of the files that were not read as records. Only a folder has a place for new files."""
    comparison = await Comparison(source).read(database, both_ways=True)
    if comparison.remarks.faults:
        raise FileRefused(source.name, comparison.remarks.faults)
    filed, here, gone = comparison.filed, {record.id for record in comparison.records}, comparison.absent()
    unread = {id for id in gone if filed[id].name in skipped}
    warnings = [f"{filed[id].name} is left alone, because it is no longer read as a record." for id in sorted(unread)]

    def has_no_file(id: str) -> bool:
        # A record that the team removed, or has on another branch, is not brought here unless it is named.
        is_lost = comparison.absences.get(id) == MISSING and filed[id].state.marked
        return id not in here and (id not in filed or (again and is_lost))

    if named:
        new = await _named(database, source, [id for id in named if id not in here])
    else:
        accepted = comparison.accepted if source.folder else {}
        new = await stored_decisions(database, filter(has_no_file, accepted), whole=True)
        warnings += [
            f"{filed[id].name} was removed from the folder. To write it again, name its id, {id}."
            for id in gone
            if id in accepted and id not in new and id not in unread and id not in comparison.elsewhere
        ]
    behind, changes = [], []
    for merge in comparison.merges:
        concerned = {merge.id, *(link.source for link in merge.stored.supersessions)}
        if named and not concerned.intersection(named):
            continue
        is_restated = status_for_file(comparison, merge) is not None and (again or not merge.is_outdated)
        is_edited = merge.state.marked and bool(maybe_edited(merge))
        outcomes = to_write(merge.stored, merge, again=merge.id in named)
        behind += [merge] if is_restated else []
        if is_restated or is_edited or outcomes or standing_for_file(merge):
            task = Task.of(merge.stored, outcomes)
            changes.append(
                replace(task, is_restated=is_restated, is_edited=is_edited, obstacle=_obstacle(comparison, merge))
            )
        elif merge.id in named:
            warnings.append(f"{merge.id} has a file already, {merge.record.outline.file}, which is up to date.")

    # A superseded record has to name its successor, even if that was superseded in its turn.
    latest = [*new.values(), *(merge.stored for merge in behind)]
    while latest and source.folder:
        successors = {link.source for stored in latest for link in stored.supersessions} - new.keys()
        found = await stored_decisions(database, filter(has_no_file, successors), whole=True)
        latest = [stored for stored in found.values() if stored.node.workspace == source.workspace]
        latest = [stored for stored in latest if not stored.node.properties.get("subjects")]
        new |= {stored.node.id: stored for stored in latest}
    warnings += [
        f"The new file of {id} is a copy. Imports go on following {filed[id].name} in {filed[id].collection}."
        for id in new
        if id in filed and id not in gone and not filed[id].state.marked
    ]
    return Tasks(
        [record.id for record in comparison.records],
        [
            Task.of(stored, to_write(stored))
            for stored in sorted(new.values(), key=lambda one: (one.node.created_at, one.node.id))
        ],
        changes,
        not (
            comparison.new
            or comparison.missing
            or comparison.stale
            or comparison.refiled
            or any(m.is_needed for m in comparison.merges)
        ),
        [AbsentRecord(id, filed[id].name, filed[id].number) for id in gone],
        warnings,
    )


async def _named(database: Database, source: Source, ids: list[str]) -> dict[str, StoredDecision]:
    found = await stored_decisions(database, ids, whole=True)
    if unknown := [id for id in ids if id not in found]:
        raise NotFound(f"No decision has the id {listed(unknown)}. `decisis find` shows ids. No file was changed.")
    for id, stored in found.items():
        if (workspace := stored.node.workspace) != source.workspace:
            raise Invalid(f"{id} is in the workspace {workspace}, not in {source.workspace}. Give --workspace.")
        if not source.folder:
            raise Invalid(f"{id} needs a file of its own. Name a folder instead of a file.")
    return found


def _obstacle(comparison: Comparison, merge: Merge) -> str | None:
    links = comparison.stated[merge.record] & comparison.missing or comparison.stale.intersection(merge.before.links)
    changed = [*merge.changes, "links"] if links else merge.changes
    return f"the file has changed too ({', '.join(changed)}). Import it, and try again" if changed else None


async def with_side_effects(database: Database, now: Source, planned: Source, written: Mapping[str, int]) -> list[str]:
    """Those of the `written` records whose new status would make the next import change something else."""
    before, after = await Comparison(now).read(database), await Comparison(planned).read(database)
    known = {*written, *(merge.id for merge in before.merges if merge.is_needed)}
    affected = {merge.id for merge in after.merges if merge.changed} - known
    links = (after.missing - before.missing) | (after.stale - before.stale)
    links |= {link for link in after.existing if link.type is not EdgeType.INFORMED and link.ends & affected}
    return [merge.id for merge in before.merges if merge.id in written and any(merge.id in one.ends for one in links)]


async def note_written(
    database: Database, now: Source, planned: Source, written: Mapping[str, int], author: str | None
) -> None:
    """Notes what the files will say, so that importing them changes nothing. `written` has the revisions they show."""
    check(Name, author, "author")

    async def work(change: Change) -> None:
        await change.transaction.lock("supersession")
        after = await Comparison(planned).read(change.transaction, lock=change.lock)
        before = {merge.id: merge for merge in (await Comparison(now).read(change.transaction)).merges}
        revised = {}
        # The copy of a record that the team keeps elsewhere is not followed, and so it has no merge.
        for merge in (merge for merge in after.merges if merge.is_needed):
            old = before.get(merge.id)
            if merge.id in written:
                if merge.stored.node.revision != written[merge.id]:
                    raise Conflict(
                        f"{merge.id} has just changed in Decisis, so no file was changed. Run the command again."
                    )
                revised[merge.id] = _restated(merge) if old else _adopted(merge)
            elif old and not (old.is_needed or merge.changed):
                revised[merge.id] = {**merge.filing.as_properties()}
        if revised:
            await change.revise(revised, author)

    await run_change(database, work)


def _adopted(merge: Merge) -> dict[str, object]:
    """For a decision that gets a file. Keys that somebody else set in its metadata are kept."""
    merge.state.replaced.clear()
    # Any other outcome that is in the files has yet to be imported.
    own_ids = {outcome.id for outcome in merge.stored.teams_outcomes}
    for key in merge.changed_outcomes:
        if own_ids.isdisjoint(ids_for(merge.id, key)):
            del merge.state.outcomes[key]
    if isinstance(metadata := merge.stored.node.metadata, dict):
        from_file = merge.earlier.state.digests if merge.earlier else {}
        own = {key: value for key, value in metadata.items() if f"metadata.{key}" not in from_file}
        metadata = metadata | merge.stated_metadata | own
    return as_properties({"metadata": metadata}) | merge.filing.as_properties()


def _restated(merge: Merge) -> dict[str, object]:
    """For a record whose file is changed. Its text is left alone, or it would seem edited."""
    before, now = merge.before, merge.state
    # A copy of the file from before an edit takes the edit back, which only a status is spared.
    edits = {"label", *TEXTS, "participants", "approvedBy", "tags", "paths", "subjects"} if now.marked else set()
    for name in merge.changed - edits - (set() if "metadata.status" in merge.changed else STANDING_FIELDS):
        earlier = {*before.replaced.get(name, ()), before.digests.get(name, "")}
        now.replaced[name] = sorted(earlier - {now.digests.get(name, "")})
    return as_properties({"metadata": merge.metadata()}) | merge.filing.as_properties()
