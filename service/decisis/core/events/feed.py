"""Reads a tenant's events in order.

A write stores its events without a position. They get one after it has committed, under a lock that no write takes.
So positions only ever appear at the end of the feed, and a cursor cannot pass an event that is yet to come.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from typing_extensions import TypedDict

from decisis.core.graph.listing import named_workspaces
from decisis.core.graph.properties import native_time
from decisis.core.graph.subjects import bucket_of
from decisis.model.enums import EdgeType, EventType, Kind, Status
from decisis.model.errors import Invalid
from decisis.model.limits import PageSize, Subject, check
from decisis.store import Database

_NUMBERED_AT_ONCE = 2_000
# A filter that few events pass reads far, which it does in several statements.
_SCANNED_AT_ONCE = 50_000
_CURSOR = re.compile(r"([0-9a-f]{12})-([0-9]{1,18})")
# What was damaged in Neo4j Browser must not stop the feed.
_KINDS = {kind.value: kind for kind in Kind}
_STATUSES = {status.value: status for status in Status}
_EDGE_TYPES = {type.value: type for type in EdgeType}


@dataclass(frozen=True)
class Cursor:
    epoch: str
    """Random for each feed, so that a cursor of another tenant or store is noticed."""
    position: int

    def __str__(self) -> str:
        return f"{self.epoch}-{self.position}"

    def at(self, position: int) -> "Cursor":
        return Cursor(self.epoch, position)


@dataclass(frozen=True)
class EventEdge:
    source: str
    type: EdgeType
    target: str


class _Row(TypedDict):
    position: int
    recordedAt: str
    keyId: str | None
    keyName: str | None
    topic: str
    workspace: str
    type: str
    id: str
    kind: str
    status: str
    revision: int | None
    author: str
    fields: str
    edge: list[str]


@dataclass(frozen=True)
class Event:
    place: Cursor
    type: EventType
    node_id: str
    kind: Kind
    topic: str
    """The kind under which filters find it. It is SELECTION for all that a selection or its feedback causes."""
    workspace: str
    status: Status | None
    revision: int | None
    fields: list[str]
    edge: EventEdge | None
    recorded_at: datetime
    author: str | None
    key_id: str | None
    key_name: str | None

    @property
    def cursor(self) -> str:
        return str(self.place)

    @classmethod
    def of(cls, row: _Row, epoch: str) -> Self:
        source, type, target = row["edge"]
        return cls(
            place=Cursor(epoch, row["position"]),
            type=EventType(row["type"]),
            node_id=row["id"],
            kind=_KINDS.get(row["kind"], Kind.OBSERVATION),
            topic=row["topic"],
            workspace=row["workspace"],
            status=_STATUSES.get(row["status"]),
            revision=row["revision"],
            fields=row["fields"].split(",") if row["fields"] else [],
            edge=EventEdge(source, _EDGE_TYPES[type], target) if type in _EDGE_TYPES else None,
            recorded_at=native_time(row["recordedAt"]),
            author=row["author"] or None,
            key_id=row["keyId"],
            key_name=row["keyName"],
        )


@dataclass(frozen=True)
class EventFilter:
    topics: list[str]
    workspaces: list[str] | None
    subject: str | None
    """An event does not hold its subjects, so `passes` cannot test this."""

    @classmethod
    def of(cls, kinds: list[Kind] | None, workspaces: list[str] | None, subject: str | None = None) -> Self:
        """Selections are many, and would bury the rest."""
        topics = [kind.value for kind in Kind if (kind in kinds if kinds else kind is not Kind.SELECTION)]
        return cls(topics, named_workspaces(workspaces), check(Subject, subject, "subject"))

    def passes(self, event: Event) -> bool:
        return event.topic in self.topics and (self.workspaces is None or event.workspace in self.workspaces)


EVERYTHING = EventFilter.of(list(Kind), None)


@dataclass(frozen=True)
class EventPage:
    events: list[Event]
    """Oldest first."""
    end: Cursor
    has_more: bool

    @property
    def cursor(self) -> str:
        return str(self.end)

    @classmethod
    def of(cls, found: list[Event], first: int, end: Cursor) -> Self:
        """`found` holds all events up to `end`, or else more than `first`."""
        return cls(found[:first], found[first - 1].place, True) if len(found) > first else cls(found, end, False)


async def end_of_feed(database: Database) -> Cursor:
    """Numbers what has been committed. Every write that was acknowledged before this call is within the result."""
    while True:
        [row] = await database.write("events/number", limit=_NUMBERED_AT_ONCE)
        if not row["hasMore"]:
            return Cursor(row["epoch"], row["position"])


def starting_point(end: Cursor, after: str | None, from_start: bool) -> Cursor:
    """A cursor wins over `from_start`, so that a follower can send both each time."""
    if after is not None:
        return _parse(after, end, "after")
    return end.at(0) if from_start else end


def foreign_cursor(argument: str) -> Invalid:
    return Invalid(
        f"{argument} is a cursor of another feed: of another tenant, or of a database that has been replaced or set "
        "back since. Get a new cursor, and then load what you keep again.",
        [argument],
    )


def _parse(cursor: str, end: Cursor, argument: str) -> Cursor:
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise Invalid(f"{argument} is not a cursor of events. Pass the cursor of an event or of a page.", [argument])
    if parts[1] != end.epoch or int(parts[2]) > end.position:
        raise foreign_cursor(argument)
    return end.at(int(parts[2]))


async def events_after(database: Database, start: Cursor, end: Cursor, wanted: EventFilter, first: int) -> EventPage:
    check(PageSize, first, "first")
    return EventPage.of(await _read(database, start.position, end, wanted, first + 1, backwards=False), first, end)


async def latest_events(database: Database, before: str | None, wanted: EventFilter, last: int) -> EventPage:
    """The page says whether there are earlier ones."""
    check(PageSize, last, "last")
    end = await end_of_feed(database)
    if before is not None:
        end = end.at(max(0, _parse(before, end, "before").position - 1))
    found = await _read(database, 0, end, wanted, last + 1, backwards=True)
    return EventPage(found[:last][::-1], end, len(found) > last)


async def _read(
    database: Database, after: int, end: Cursor, wanted: EventFilter, limit: int, *, backwards: bool
) -> list[Event]:
    found: list[Event] = []
    for scanned in range(0, end.position - after, _SCANNED_AT_ONCE):
        low = end.position - scanned - _SCANNED_AT_ONCE if backwards else after + scanned
        [row] = await database.read(
            "events/read",
            after=max(low, after),
            until=min(low + _SCANNED_AT_ONCE, end.position),
            backwards=backwards,
            topics=wanted.topics,
            workspaces=wanted.workspaces,
            subject=wanted.subject,
            bucket=wanted.subject and bucket_of(wanted.subject),
            limit=limit - len(found),
        )
        found += [Event.of(one, end.epoch) for one in row["events"]]
        if len(found) == limit:
            break
    return found
