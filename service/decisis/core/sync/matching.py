"""Gives each record the id of its decision. The first of these rules that applies decides:

1. A file that holds a decision's id is that decision.
2. A record is the one that had its name in its collection, whichever folder such as accepted/ it was in. If the name is
   only a number, its title or one of its texts has to be much the same too.
3. A record is one that is gone from the source, if the two share title and date, text and date, or number and title.
4. Any other is new, and its id is derived from where it is.

A rule applies only if it pairs exactly one record with exactly one decision. A number alone proves nothing, since two
branches may each add an ADR 2.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from decisis.core.graph.lookup import nodes_by_id
from decisis.core.sync.source import Incoming, Remarks, Source
from decisis.core.sync.stored import Filing, State
from decisis.model.enums import Kind
from decisis.model.record_keys import family, has_traces, is_only_a_number, traces
from decisis.model.records import TEXTS, digest
from decisis.model.vocabulary import fold
from decisis.store import Runner

Key = Callable[[Filing], Hashable]
_SHARED_WORDS = 0.75


def _digests(filing: Filing, *fields: str) -> str:
    return "".join(filing.state.digests.get(field, "") for field in fields)


_BY_NAME: list[Key] = [lambda one: (one.collection, one.name), lambda one: (family(one.collection), one.name)]
_BY_CONTENT: list[Key] = [
    lambda one: _digests(one, "label", "date"),
    lambda one: _digests(one, *TEXTS) and _digests(one, *TEXTS, "date"),
    lambda one: one.number and (one.number, _digests(one, "label")),
]


async def match(
    runner: Runner, source: Source, records: list[Incoming], filed: dict[str, Filing], remarks: Remarks
) -> None:
    """Sets each record's `id`, and `is_deleted` if its decision was deleted."""
    _follow_moved_folders(source.workspace, records, filed)
    families = {family(record.collection) for record in records}
    near = {id: filing for id, filing in filed.items() if family(filing.collection) in families}
    holders = _Holders(runner, source.workspace)
    await holders.look_up({record.mark for record in records if record.mark} - filed.keys())

    _match_marks(records, filed, holders.foreign, remarks)
    unlike = await _unlike(runner, records, near)
    # In a part of a source, a record that seems to be gone may be in another part.
    for key in _BY_NAME + (_BY_CONTENT if source.is_whole else []):
        _pair(records, near, key, unlike)

    matched = {record.id for record in records}
    gone = {(one.collection, one.number or one.name): id for id, one in near.items() if id not in matched}
    for record in records:
        if not record.id and (id := gone.get((record.collection, record.outline.number or record.name))):
            remarks.warn(
                record, f"it has the number of {id} but another title and text, so it is a decision of its own"
            )
    await _give_new_ids(source, records, {*filed, *matched}, holders)
    for record in records:
        record.is_deleted |= record.id in holders.deleted


async def _give_new_ids(source: Source, records: list[Incoming], taken: set[str], holders: "_Holders") -> None:
    numbers = Counter((record.collection, record.outline.number) for record in records)
    while new := [record for record in records if not record.id]:
        probes, wanted = {}, set[str]()
        for record in new:
            # An id from the number stays the same in a store that first imports the record after a rename.
            number = record.outline.number
            record.id = _derived(source, record, number if numbers[record.collection, number] == 1 else None)
            while record.id in taken:
                record.id = _derived(source, record, record.id)
            taken.add(record.id)
            ids = {record.id, _derived(source, record, None), _derived(source, record, number)}
            own = traces(source.workspace, record.collection, record.name, number, record.outline.said.digests)
            probes[record] = ids, own
            wanted |= ids | own
        await holders.look_up(wanted)
        await holders.look_up(map(has_traces, wanted & holders.deleted))
        for record, (ids, own) in probes.items():
            is_all_that_is_known = any(has_traces(id) not in holders.deleted for id in ids & holders.deleted)
            record.is_deleted = is_all_that_is_known or bool(own & holders.deleted)
            # Anybody can work out a derived id, so a proposer could lie in wait under it.
            is_held = record.id in holders.foreign or record.id in holders.of_proposers
            if is_held or (record.id in holders.deleted and not record.is_deleted):
                record.id = ""


async def _unlike(runner: Runner, records: list[Incoming], filed: dict[str, Filing]) -> set[tuple[Incoming, str]]:
    """The records and decisions that have nothing in common but a name which is only a number, as in a log."""
    named = defaultdict(list)
    for id, filing in filed.items():
        named[family(filing.collection), filing.name].append(id)

    def differ(one: dict[str, str], other: dict[str, str]) -> bool:
        same = {name: one[name] == other[name] for name in ("label", "date", *TEXTS) if name in one and name in other}
        # A row that has only a title, or a title and its old date, gives no ground for doubt.
        return not any(same.get(name) for name in ("label", *TEXTS)) and list(same.values()).count(False) > 1

    doubtful = [
        (record, id)
        for record in records
        for id in named[family(record.collection), record.name]
        if is_only_a_number(record.name) and differ(record.outline.said.digests, filed[id].state.digests)
    ]
    nodes = await nodes_by_id(runner, [id for _, id in doubtful]) if doubtful else {}
    return {
        (record, id)
        for record, id in doubtful
        if id in nodes and not _is_reworded(nodes[id].label, record.outline.label)
    }


def _is_reworded(title: str, other: str) -> bool:
    """It takes most of the words, since two titles that begin with Use may have nothing else in common."""
    words, others = set(fold(title).split()), set(fold(other).split())
    return len(words & others) > _SHARED_WORDS * min(len(words), len(others))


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


def _pair(records: list[Incoming], filed: dict[str, Filing], key: Key, unlike: set[tuple[Incoming, str]]) -> None:
    # The copy of a record does not take the place of the original.
    taken = {
        record.id for record in records if record.id in filed and (filed[record.id].state.marked or not record.mark)
    }
    taken |= {record.id for record in records if record.mark and record.is_asked_for}
    here, there = defaultdict(list), defaultdict(list)
    for record in records:
        if not record.id:
            state = State(digests=record.outline.said.digests)
            here[key(Filing(record.collection, record.name, record.outline.number, None, state))].append(record)
    for id in filed.keys() - taken if here else ():
        there[key(filed[id])].append(id)
    for shared, found in here.items():
        if shared and len(found) == 1 and len(ids := [id for id in there[shared] if (found[0], id) not in unlike]) == 1:
            found[0].id = ids[0]


def _derived(source: Source, record: Incoming, key: str | None) -> str:
    """Omits the title, since a deleted record's id is kept."""
    words = re.findall("[a-z0-9]+", fold(f"{source.workspace[:30]} {(record.outline.number or '')[:20]}"))
    return "-".join([*words, digest([source.workspace, record.collection, key or record.name])[:10]])


def _follow_moved_folders(workspace: str, records: list[Incoming], filed: dict[str, Filing]) -> None:
    """An unknown collection is a stored one if it has most of that one's records, by name, title and date."""
    here, there = defaultdict(set), defaultdict(set)
    for record in records:
        here[record.collection].add((record.name, *map(record.outline.said.digests.get, ("label", "date"))))
    for filing in filed.values():
        there[filing.collection].add((filing.name, *map(filing.state.digests.get, ("label", "date"))))
    # An emptied accepted/ was not renamed to implemented/: its records were moved.
    families = set(map(family, here))
    unclaimed = {name for name in there if family(name) not in families}
    moved = {}
    for name in sorted(here.keys() - there.keys()):
        shares = [(len(here[name] & there[old]), old) for old in unclaimed]
        # Many teams begin with the same first record, so one proves nothing unless it is all there is.
        fitting = [(n, old) for n, old in shares if n * 2 > len(there[old]) and (n > 1 or here[name] == there[old])]
        # The workspace's own repository was once known by the workspace's name, which was its folder's.
        fitting += [(n, old) for n, old in shares if n and old == f"{workspace}/{name.partition('/')[2]}"]
        if fitting:
            _, moved[name] = max(fitting)
            unclaimed.remove(moved[name])
    for record in records:
        record.collection = moved.get(record.collection, record.collection)
