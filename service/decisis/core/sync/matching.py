"""Gives each record the id of its decision. The first of these rules that applies decides:

1. A file that holds a decision's id is that decision.
2. A record is the one that had its name in its collection, whichever folder such as accepted/ it was in.
3. A record is one that is gone from the source, if the two share title and date, text and date, or number and title.
4. Any other is new, and its id is derived from where it is.

A rule applies only if it pairs exactly one record with exactly one decision. A number alone proves nothing, since two
branches may each add an ADR 2.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from decisis.core.sync.source import Incoming, Remarks, Source
from decisis.core.sync.stored import Filing, State
from decisis.model.enums import Kind
from decisis.model.records import TEXTS, digest
from decisis.model.vocabulary import fold, is_stage_folder
from decisis.store import Runner

Key = Callable[[Filing], Hashable]


def _family(collection: str) -> str:
    return "/".join(name for name in collection.split("/") if not is_stage_folder(name))


def _digests(filing: Filing, *fields: str) -> str:
    return "".join(filing.state.digests.get(field, "") for field in fields)


_BY_NAME: list[Key] = [lambda one: (one.collection, one.name), lambda one: (_family(one.collection), one.name)]
_BY_CONTENT: list[Key] = [
    lambda one: _digests(one, "label", "date"),
    lambda one: _digests(one, *TEXTS) and _digests(one, *TEXTS, "date"),
    lambda one: one.number and (one.number, _digests(one, "label")),
]


async def match(
    runner: Runner, source: Source, records: list[Incoming], filed: dict[str, Filing], remarks: Remarks
) -> None:
    """Sets each record's `id`, and `is_deleted` if its decision was deleted."""
    _follow_moved_folders(records, filed)
    families = {_family(record.collection) for record in records}
    near = {id: filing for id, filing in filed.items() if _family(filing.collection) in families}
    holders = _Holders(runner, source.workspace)
    await holders.look_up({record.mark for record in records if record.mark} - filed.keys())

    _match_marks(records, filed, holders.foreign, remarks)
    # In a part of a source, a record that seems to be gone may be in another part.
    for key in _BY_NAME + (_BY_CONTENT if source.is_whole else []):
        _pair(records, near, key)

    numbers = Counter((record.collection, record.outline.number) for record in records)
    taken = {*filed, *(record.id for record in records)}
    while new := [record for record in records if not record.id]:
        probes = {}
        for record in new:
            # An id from the number identifies a deleted record even after a rename.
            number = record.outline.number
            record.id = _derived(source, record, number if numbers[record.collection, number] == 1 else None)
            while record.id in taken:
                record.id = _derived(source, record, record.id)
            taken.add(record.id)
            probes[record] = {record.id, _derived(source, record, None), _derived(source, record, number)}
        await holders.look_up(id for ids in probes.values() for id in ids)
        for record, ids in probes.items():
            record.is_deleted = bool(ids & holders.deleted)
            # Anybody can work out a derived id, so a proposer could lie in wait under it.
            if record.id in holders.foreign or record.id in holders.of_proposers:
                record.id = ""
    for record in records:
        record.is_deleted |= record.id in holders.deleted


class _Holders:
    def __init__(self, runner: Runner, workspace: str) -> None:
        self._runner, self._workspace = runner, workspace
        self.deleted, self.foreign, self.of_proposers = set[str](), set[str](), set[str]()

    async def look_up(self, ids: Iterable[str]) -> None:
        for row in await self._runner.read("sync/holders", ids=wanted) if (wanted := sorted(ids)) else ():
            if row["isDeleted"]:
                self.deleted.add(row["id"])
            elif (row["kind"], row["workspace"]) != (Kind.DECISION, self._workspace):
                self.foreign.add(row["id"])
            elif row["isOfProposer"]:
                self.of_proposers.add(row["id"])


def _match_marks(records: list[Incoming], filed: dict[str, Filing], foreign: set[str], remarks: Remarks) -> None:
    """A record that cannot have the id in its file loses that mark, and is matched like any other."""
    places = {(filing.collection, filing.name): id for id, filing in filed.items()}
    taken = set()
    # Of two files with one id, the one that is known keeps it.
    for record in sorted(records, key=lambda record: places.get((record.collection, record.name)) != record.mark):
        if not (id := record.mark):
            continue
        known = filed.get(places.get((record.collection, record.name), ""))
        if id in filed and not filed[id].state.marked and known is not filed[id]:
            remarks.warn(record, f"skipped, because it is a copy of {filed[id].name} in {filed[id].collection}")
            record.id, record.is_asked_for = id, False
        elif id in taken:
            remarks.warn(record, "another file has the same decisis-id, so this counts as a decision of its own")
            record.mark = None
        elif id in foreign or (id not in filed and known and not known.state.marked):
            record.mark = None
        else:
            record.id = id
            taken.add(id)


def _pair(records: list[Incoming], filed: dict[str, Filing], key: Key) -> None:
    # The copy of a record does not take the place of the original.
    taken = {
        record.id for record in records if record.id in filed and (filed[record.id].state.marked or not record.mark)
    }
    taken |= {record.id for record in records if record.mark and record.is_asked_for}
    here, there = defaultdict(list), defaultdict(list)
    for record in records:
        if not record.id:
            state = State.model_construct(digests=record.outline.said.digests)
            here[key(Filing(record.collection, record.name, record.outline.number, None, state))].append(record)
    for id in filed.keys() - taken if here else ():
        there[key(filed[id])].append(id)
    for shared, found in here.items():
        if shared and len(found) == len(there[shared]) == 1:
            found[0].id = there[shared][0]


def _derived(source: Source, record: Incoming, key: str | None) -> str:
    """Omits the title, since a deleted record's id is kept."""
    words = re.findall("[a-z0-9]+", fold(f"{source.workspace[:30]} {(record.outline.number or '')[:20]}"))
    return "-".join([*words, digest([source.workspace, record.collection, key or record.name])[:10]])


def _follow_moved_folders(records: list[Incoming], filed: dict[str, Filing]) -> None:
    """An unknown collection is a stored one if it has most of that one's records, by name, title and date."""
    here, there = defaultdict(set), defaultdict(set)
    for record in records:
        here[record.collection].add((record.name, *map(record.outline.said.digests.get, ("label", "date"))))
    for filing in filed.values():
        there[filing.collection].add((filing.name, *map(filing.state.digests.get, ("label", "date"))))
    # An emptied accepted/ was not renamed to implemented/: its records were moved.
    families = set(map(_family, here))
    unclaimed = {name for name in there if _family(name) not in families}
    moved = {}
    for name in sorted(here.keys() - there.keys()):
        shares = [(len(here[name] & there[old]), old) for old in unclaimed]
        # Many teams begin with the same first record, so one proves nothing unless it is all there is.
        if fitting := [
            (n, old) for n, old in shares if n * 2 > len(there[old]) and (n > 1 or here[name] == there[old])
        ]:
            _, moved[name] = max(fitting)
            unclaimed.remove(moved[name])
    for record in records:
        record.collection = moved.get(record.collection, record.collection)
