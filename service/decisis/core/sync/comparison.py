"""Lays the records of a source beside the store. Importing, checking and writing back all begin with this."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Self

from decisis.core.sync.links import resolved_in_store, stated_links
from decisis.core.sync.matching import match
from decisis.core.sync.merge import Merge
from decisis.core.sync.source import Incoming, Remarks, Source, incoming
from decisis.core.sync.stored import Filing, Link, in_workspace, stored_decisions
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
        self._compare_links(asked)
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

    def _merge(self, record: Incoming) -> Merge:
        stored, earlier = self.stored[record.id], self.filed.get(record.id)
        stays_superseded = not self.stale.issuperset(stored.supersessions)
        merge = Merge(record, stored, earlier, self.own[record], stays_superseded=stays_superseded)
        if merge.is_outdated:
            status = stored.node.status.lower()
            self.remarks.warn(record, f"it has the status that `decisis adr write` replaced, so it stays {status}")
        kept = (stored.node.stated_at or stored.node.created_at).date().isoformat()
        if "date" in merge.changed and (record.outline.date or kept)[:10] != kept:
            self.remarks.warn(record, f"its new date is in metadata.date, while createdAt stays {kept}")
        return merge
