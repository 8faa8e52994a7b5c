"""Compares what a file says with what it said last time. Only what the file changed is taken over."""

from contextlib import suppress
from datetime import datetime

from pydantic import JsonValue

from decisis.core.sync.source import Incoming
from decisis.core.sync.stored import Filing, Link, State, StoredDecision
from decisis.model.records import digest


def filing_of(record: Incoming, links: set[Link], earlier: Filing | None = None) -> Filing:
    outline, file = record.outline, record.outline.source
    # A file's path differs with the folder that is named, which is no change to the record.
    is_in_place = earlier and earlier.collection == record.collection
    if is_in_place and earlier and earlier.file and earlier.file.rpartition("/")[2] == file.rpartition("/")[2]:
        file = earlier.file
    standing = {name: digest(value) for name, value in outline.standing.stated().items()}
    state = State(
        digests=outline.said.digests | standing | {"status": digest(record.status), "metadata.source": digest(file)},
        options=outline.said.options,
        reasons=outline.said.reasons,
        # One that is gone from the files is on another branch, and must not be written into this one.
        outcomes=(earlier.state.outcomes if earlier else {}) | outline.said.outcomes,
        links=sorted(links),
        marked=bool(record.mark),
    )
    return Filing(record.collection, record.name, outline.number, file, state)


class Merge:
    """A record and its decision. If the file was never synced, nobody knows which is newer, and the decision stays."""

    def __init__(
        self,
        record: Incoming,
        stored: StoredDecision,
        earlier: Filing | None,
        links: set[Link],
        *,
        stays_superseded: bool,
    ) -> None:
        self.record, self.stored, self.id, self.earlier = record, stored, record.id, earlier
        self.filing = filing_of(record, links, earlier)
        self.before, self.state = (earlier or self.filing).state, self.filing.state
        before, now = self.before.digests, self.state.digests
        self.is_outdated = self._keep_written_status()
        """Whether the file is a copy from before its status was written, as on another branch."""
        if stays_superseded and "status" in before:
            # A superseded node's status cannot be set. Keeping the old digest defers the change.
            now["status"] = before["status"]
        self.changed = {name for name in before.keys() | now.keys() if before.get(name) != now.get(name)}
        known = earlier.state.outcomes if earlier else {}
        self.changed_outcomes = {key for key, said in self.state.outcomes.items() if known.get(key) != said}
        if earlier:
            self.state.replaced.update(
                {name: old for name, old in self.before.replaced.items() if name not in self.changed}
            )

    @property
    def is_needed(self) -> bool:
        return self.filing != self.earlier or self.real_date is not None

    @property
    def real_date(self) -> datetime | None:
        """For a record that was dated by its import, the earlier date that its file or git gives now."""
        node, given = self.stored.node, self.record.outline.date
        if not given or "date" in self.before.digests or self.before.marked or node.created_at != node.recorded_at:
            return None
        with suppress(ValueError, TypeError):
            return moment if (moment := datetime.fromisoformat(given)) < node.created_at else None
        return None

    @property
    def changes_options(self) -> bool:
        return (self.before.options, self.before.reasons) != (self.state.options, self.state.reasons)

    @property
    def changes(self) -> list[str]:
        """Names what the file changed. Links are left out, since the state's also follow what Decisis has."""
        earlier, filing = self.earlier or self.filing, self.filing
        parts = {
            "options": self.changes_options,
            "outcomes": bool(self.changed_outcomes),
            "name": (earlier.name, earlier.number) != (filing.name, filing.number),
            "folder": earlier.collection != filing.collection,
            "id": self.before.marked != self.state.marked,
        }
        names = {name.removeprefix("metadata.") for name in self.changed}
        return sorted(names | {name for name, differs in parts.items() if differs})

    @property
    def stated_metadata(self) -> dict[str, JsonValue]:
        given = self.record.decision and self.record.decision.metadata
        return {**(given if isinstance(given, dict) else {}), "source": self.filing.file}

    def metadata(self) -> JsonValue:
        """The decision's metadata, with the keys that the file changed. What is no object is left as it is."""
        if not isinstance(own := self.stored.node.metadata, dict):
            return own
        keys = {name.removeprefix("metadata.") for name in self.changed if name.startswith("metadata.")}
        stated = self.stated_metadata
        return {key: value for key, value in own.items() if key not in keys} | {
            key: value for key, value in stated.items() if key in keys
        }

    def _keep_written_status(self) -> bool:
        """Such a copy must not undo what was decided since, so its values count as those that replaced them."""
        before, now, replaced = self.before.digests, self.state.digests, self.before.replaced
        is_outdated = now.get("metadata.status", "") in replaced.get("metadata.status", ())
        if not is_outdated or self.stored.node.status is self.record.status:
            return False
        for name, old in replaced.items():
            if now.get(name, "") in old:
                now.pop(name, None)
                now.update({name: before[name]} if name in before else {})
        return True
