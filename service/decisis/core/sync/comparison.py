"""Lays the records of a source beside the store. Importing, checking and writing back all begin with this."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Self

from decisis.core.decisions.origin import REMOVED, branch_of
from decisis.core.secrets.requests import current_screening
from decisis.core.sync.absence import absence_of
from decisis.core.sync.links import resolved_in_store, stated_links
from decisis.core.sync.matching import match
from decisis.core.sync.merge import Merge
from decisis.core.sync.source import Incoming, Remarks, Source, incoming
from decisis.core.sync.stored import Filing, Link, State, in_workspace, stored_decisions
from decisis.model.enums import STANDING, EdgeType, Status
from decisis.store import Runner


class Comparison:
    def __init__(self, source: Source) -> None:
        self.source, self.remarks = source, Remarks()
        self.records = incoming(source, self.remarks)

    async def read(
        self,
        runner: Runner,
        *,
        both_ways: bool = False,
        lock: Callable[[Iterable[str]], Awaitable[None]] | None = None,
    ) -> Self:
        """`both_ways` also reads the decisions' texts, and the decisions that are due a record."""
        records, remarks = self.records, self.remarks
        nodes = await in_workspace(runner, self.source.workspace, accepted=both_ways)
        self.filed = {node.id: filing for node in nodes if (filing := Filing.of(node))}
        self.accepted = {node.id: node.label for node in nodes if node.status in STANDING or node.id not in self.filed}
        await match(runner, self.source, records, self.filed, remarks)
        for record in records:
            if record.decision and record.id not in self.filed:
                record.is_deleted |= current_screening().is_about_erased(record.decision.subjects)
            if record.is_deleted:
                remarks.warn(record, "skipped, because it was deleted in Decisis, and stays so")

        ids = [record.id for record in records]
        if lock:
            await lock(ids)
        self.stored = await stored_decisions(runner, ids, whole=both_ways)
        asked = [record for record in records if record.is_asked_for and not record.is_deleted]
        self.new = [record for record in asked if record.id not in self.stored]
        self.existing = {link for stored in self.stored.values() for link in stored.links}
        self.by_hand = self.existing - {link for filing in self.filed.values() for link in filing.state.links}
        self.proposed = {record.id for record in records if record.status is Status.PROPOSED}
        self.stated = stated_links(records, {*self.stored, *(record.id for record in asked)}, remarks)
        read = {record.collection for record in records}
        self.absences = {id: absence_of(self.filed[id], self.source, read) for id in self.absent()}
        self.elsewhere = {id for id, absence in self.absences.items() if branch_of(absence)}
        self._compare_links(asked)
        self._keep_undone(asked)
        self._note_absences()
        self.merges = [self._merge(record) for record in asked if record.id in self.stored]
        return self

    def absent(self) -> list[str]:
        """The decisions whose record used to be among those that were read."""
        source, here = self.source, {record.id for record in self.records}
        # A file says nothing of its neighbours, but a sheet or a log of many decisions is a collection itself.
        read = {one.collection for one in self.records if source.folder or source.is_sheet or one.is_in_a_log}
        below = (f"{source.folder}/",) if source.folder else ()
        return [
            id
            for id, filing in sorted(self.filed.items() if source.is_whole else ())
            if id not in here and (filing.collection in read or f"{filing.collection}/".startswith(below))
        ]

    def _compare_links(self, asked: list[Incoming]) -> None:
        """Finds the edges that are `missing`, those that are `stale`, and those that each record will `own`."""
        existing, stated = self.existing, set[Link]().union(*self.stated.values())
        # A citation does not go when it is written back that one of its ends replaced the other.
        replaced = {link.ends for link in self.by_hand if link.type is not EdgeType.INFORMED}
        # A link to a folder that is not read this time can be neither confirmed nor refuted.
        read = {record.collection for record in self.records}
        unseen = {id for id, filing in self.filed.items() if filing.collection not in read}

        # A file that was imported earlier may say that it supersedes a new one.
        missing = {link for link in stated if any(end not in self.stored for end in link.ends)}
        self.stale, self.own = set[Link](), dict[Incoming, set[Link]]()
        for record in asked:
            before = existing.intersection(self.filed[record.id].state.links if record.id in self.filed else ())
            kept = {link for link in before if link.ends & unseen or link.ends in replaced}
            self.own[record] = (self.stated[record] - self.by_hand) | kept
            missing |= self.stated[record] - existing
            self.stale |= before - kept - stated
        rejected = {id for id, stored in self.stored.items() if stored.node.status is Status.REJECTED}
        self.missing = missing - resolved_in_store(existing - self.stale, rejected, self.proposed)

    def _keep_undone(self, asked: list[Incoming]) -> None:
        """A link that the files stated last time, and that is not here now, was removed in Decisis and stays so."""
        self.undone = {link for link in self.missing if link.ends <= self.stored.keys()}
        # A change of status turns a supersession into a pending one and back, which removes nothing.
        turned = {link.ends for link in self.existing if link.type is not EdgeType.INFORMED}
        self.undone -= {link for link in self.undone if link.ends in turned and link.type is not EdgeType.INFORMED}
        for record in asked:
            state = self.filed[record.id].state if record.id in self.filed else State()
            self.undone -= self.stated[record].difference(state.links, state.echoes)
        self.missing -= self.undone
        for record in asked:
            if any(link.type is EdgeType.SUPERSEDES for link in self.stated[record] & self.undone):
                self.remarks.warn(record, "it states a supersession that was undone in Decisis, and stays undone")

    def _note_absences(self) -> None:
        """Finds the filings that are `refiled`. What a removed record superseded comes back, as in a fresh store."""
        self.refiled = dict[str, Filing]()
        for id, absence in self.absences.items():
            filing = self.filed[id]
            links = self.existing.intersection(filing.state.links if absence == REMOVED else ())
            self.stale |= {link for link in links if link.source == id and link.type is not EdgeType.INFORMED}
            # If the file returns, these must not seem to have been removed by hand.
            kept = [link for link in filing.state.links if link not in self.stale]
            if absence != filing.absence or kept != filing.state.links:
                self.refiled[id] = filing._replace(
                    absence=absence, state=filing.state.model_copy(update={"links": kept})
                )

    def _merge(self, record: Incoming) -> Merge:
        stored, earlier = self.stored[record.id], self.filed.get(record.id)
        stays_superseded = not self.stale.issuperset(stored.supersessions)
        merge = Merge(record, stored, earlier, self.own[record], stays_superseded=stays_superseded)
        merge.state.echoes.extend(sorted(self.stated[record] & self.by_hand))
        if merge.is_outdated:
            status = stored.node.status.lower()
            self.remarks.warn(record, f"it has the status that `decisis adr write` replaced, so it stays {status}")
        kept = (stored.node.stated_at or stored.node.created_at).date().isoformat()
        is_new = "date" in merge.changed and "date" in merge.state.digests and not merge.real_date
        if is_new and (record.outline.date or kept)[:10] != kept:
            self.remarks.warn(record, f"its new date is in metadata.date, while createdAt stays {kept}")
        return merge
