"""Reads a tenant as it was at one instant, page by page, while writes go on.

Neo4j has no snapshots, so this reads history. What history does not keep is dealt with apart: deletions wait for the
export, and the rules' feedback counts are copied when it begins.
"""

import asyncio
import json
import time
import uuid
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from typing import Any

import neo4j

from decisis.core.backup.events import event_record
from decisis.core.backup.lines import encoded, read_line
from decisis.core.events.feed import end_of_feed
from decisis.core.graph.lookup import edge_types
from decisis.core.graph.pagination import decode_cursor, encode_cursor
from decisis.core.graph.properties import native_time
from decisis.model.enums import EdgeType
from decisis.model.errors import Conflict, Invalid, TooLarge, Unavailable
from decisis.model.limits import Name, check
from decisis.store import Database, Transaction
from decisis.store.database import TRANSACTION_SECONDS
from decisis.store.queries import query

NODES = 200
ROWS = 500
# A page takes no further record once it has this many characters, each of which is a few bytes in JSON.
CHARACTERS = 1_000_000
# Deletions resume if no page is requested in this time.
LEASE_SECONDS = 15
_BARRIER_SECONDS = 10

Records = list[dict[str, Any]]


@dataclass(frozen=True)
class ExportPage:
    records: Records
    next: str | None
    as_of: datetime
    edges_left_out: int = 0


@dataclass(frozen=True)
class _Cursor:
    lease: str
    as_of: datetime
    section: int = 0
    after: str = ""
    skip: int = 0
    """Rows already read of the ids that come next."""


@dataclass(frozen=True)
class _Section:
    query: str
    record: Callable[[Any], dict[str, Any] | None]


def _edge(row: Any) -> dict[str, Any] | None:
    if row["crosses"]:
        return None
    stored = {name: value for name, value in row["edge"].items() if name != "type"}
    if not row["isRemoved"]:
        stored |= {"removedAt": None, "removedBy": None, "removedKeyId": None}
    return {"type": "edge", "from": row["source"], "to": row["target"], "edge": row["type"], **encoded(stored)}


# In restore order. A follower finds the node that an event names. Notes are queued last, so that
# consolidation sees the whole graph.
_SECTIONS = [
    _Section("backup/export_nodes", lambda row: {"type": row["type"], **encoded(row["state"])}),
    _Section("backup/export_edges", _edge),
    _Section("backup/export_votes", lambda row: {"type": "vote", **encoded(row)}),
    _Section("backup/export_deleted", lambda id: {"type": "deleted", "id": id}),
    _Section("backup/export_events", event_record),
    _Section("backup/export_unconsolidated", lambda id: {"type": "unconsolidated", "id": id}),
]


async def export_page(database: Database, workspace: str | None, after: str | None) -> ExportPage:
    check(Name, workspace, "workspace")
    position = decode_cursor(after, str, datetime, int, str, int)
    cursor = _Cursor(*position) if position else await _begin(database)
    if cursor.section >= len(_SECTIONS):
        raise Invalid("after is not a cursor of an export. Pass the `next` of the page before.", ["after"])
    records: Records = []
    left_out, room = 0, CHARACTERS
    # A page may span sections, so a small tenant takes one request and blocks no deletion afterwards.
    while True:
        page = await _read(database, workspace, cursor, room)
        found = [record for row in page["rows"] if (record := _SECTIONS[cursor.section].record(row))]
        records, left_out = records + found, left_out + len(page["rows"]) - len(found)
        cursor, room = _after(cursor, page), room - page.get("characters", 0)
        if room <= 0 or cursor.after or cursor.skip or cursor.section == len(_SECTIONS):
            break

    is_last = cursor.section == len(_SECTIONS)
    renewed = await database.write("backup/renew_export", lease=cursor.lease, seconds=0 if is_last else LEASE_SECONDS)
    if not renewed:
        raise Conflict(
            "This export paused for so long that something was deleted meanwhile. Begin it again.", ["after"]
        )
    _check_restorable(records)
    _rewind(records, cursor.as_of, json.loads(renewed[0]["counts"]))
    return ExportPage(records, None if is_last else encode_cursor(astuple(cursor)), cursor.as_of, left_out)


async def _read(database: Database, workspace: str | None, cursor: _Cursor, characters: int) -> neo4j.Record:
    """Asks for fewer rows if Neo4j runs out of memory."""
    name, limit = _SECTIONS[cursor.section].query, ROWS
    scope = {"workspace": workspace, "asOf": cursor.as_of, "types": edge_types(EdgeType)}
    while True:
        window = {"after": cursor.after, "nodes": NODES, "skip": cursor.skip, "limit": limit, "characters": characters}
        parameters = {key: value for key, value in (scope | window).items() if key in query(name).parameters}
        try:
            [page] = await database.write(name, **parameters)
            return page
        except TooLarge:
            if not (limit := limit // 8):
                raise


def _check_restorable(records: Records) -> None:
    """Fails the export now, rather than the restore later."""
    for record in records:
        try:
            read_line(record, 0)
        except Invalid as fault:
            id = record.get("to") or record.get("properties", record).get("id")
            raise Invalid(
                f"{id} is damaged, and could not be restored. Run `decisis check`, and put it right. {fault}"
            ) from None


def _after(cursor: _Cursor, page: neo4j.Record) -> _Cursor:
    if page["hasMore"]:
        return replace(cursor, skip=cursor.skip + len(page["rows"]))
    if page["last"] is not None:
        return replace(cursor, after=page["last"], skip=0)
    return _Cursor(cursor.lease, cursor.as_of, cursor.section + 1)


def _rewind(records: Records, as_of: datetime, counts: dict[str, list[int]]) -> None:
    """Rewinds consolidatedAt and feedback counts, which have no revisions."""
    for record in records:
        if "consolidatedAt" in record.get("times", ()) and native_time(record["times"]["consolidatedAt"]) > as_of:
            del record["times"]["consolidatedAt"]
        if record["type"] == "node" and (then := counts.get(record["properties"]["id"])):
            record["properties"]["positive"], record["properties"]["negative"] = then


async def _begin(database: Database) -> _Cursor:
    lease = f"export:{uuid.uuid4().hex}"

    async def work(transaction: Transaction) -> datetime:
        [row] = await transaction.write("backup/begin_export")
        counts = json.dumps({id: pair for id, *pair in row["counts"]})
        await transaction.write("backup/lease_export", lease=lease, counts=counts, seconds=LEASE_SECONDS)
        return native_time(row["now"])

    as_of = await database.transact(work)
    await _wait_for_open_writes(database)
    await end_of_feed(database)
    return _Cursor(lease, as_of)


async def _wait_for_open_writes(database: Database) -> None:
    """A write of this tenant that is open now may yet commit something dated before the instant."""

    async def open_writes() -> set[str]:
        rows = await database.write("store/open_transactions", database=database.name, seconds=TRANSACTION_SECONDS + 1)
        return {row["id"] for row in rows}

    deadline = time.monotonic() + _BARRIER_SECONDS
    waiting = await open_writes()
    while waiting := waiting & await open_writes():
        if time.monotonic() > deadline:
            raise Unavailable("A long write is under way, which an export has to wait for. Try again shortly.")
        await asyncio.sleep(0.02)
