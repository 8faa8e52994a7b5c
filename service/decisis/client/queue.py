"""The durable queue of notes that wait to be delivered: one SQLite file, which any number of processes share."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import filelock

from decisis.model.errors import SetupError, TooLarge
from decisis.model.home import Home

FORMAT = 1
CAPACITY = 100_000
_BUSY_SECONDS = 30
_BATCH_ITEMS = 100
_BATCH_BYTES = 500_000

# A route is how a client reaches a service. `store` and `tenant` are null until something has answered on it.
_SCHEMA = f"""
BEGIN;
CREATE TABLE items (
  position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, kind TEXT NOT NULL, input TEXT NOT NULL,
  route TEXT NOT NULL, store TEXT, tenant TEXT, refusal TEXT, mentioned INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX waiting ON items (store, tenant, position) WHERE refusal IS NULL;
CREATE INDEX unmentioned ON items (route) WHERE refusal IS NOT NULL AND NOT mentioned;
CREATE TABLE routes (route TEXT PRIMARY KEY, store TEXT NOT NULL, tenant TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# The first release names the columns that it uses, so it can share a file that has this one, and the format stays 1.
_ADD_SENDER = "ALTER TABLE items ADD COLUMN sender TEXT NOT NULL DEFAULT ''"
# The casts let a row be read whatever has been put into it.
_COLUMNS = """position, CAST(id AS TEXT), CAST(kind AS TEXT), CAST(input AS BLOB), CAST(route AS TEXT),
  CAST(store AS TEXT), CAST(tenant AS TEXT), CAST(refusal AS TEXT), sender"""
_CHOSEN = "CAST(id AS TEXT) IN (SELECT value FROM json_each(:ids))"
_WAITING = "refusal IS NULL AND sender IN (SELECT value FROM json_each(:senders))"
_DAMAGED = "This note is damaged in the queue's file, and cannot be read. Discard it with `decisis queue drop`."
ANONYMOUS = ""


class Destination(NamedTuple):
    store: str
    tenant: str


@dataclass(frozen=True)
class Item:
    position: int
    id: str
    kind: str
    input: dict[str, object]
    route: str
    destination: Destination | None
    refusal: str | None
    sender: str
    """Stands for the key that the item was written with."""

    @classmethod
    def of(cls, row: sqlite3.Row) -> "Item":
        """A damaged row gives an item with a refusal, and an empty input."""
        position, id, kind, stored, route, store, tenant, refusal, sender = row
        input = _read_input(stored)
        destination = store and Destination(store, tenant)
        return cls(position, id, kind, input, route, destination, refusal if input else _DAMAGED, sender)


def _read_input(stored: bytes) -> dict[str, object]:
    try:
        input = json.loads(stored.decode())
        json.dumps(input, ensure_ascii=False).encode()  # Half of a surrogate pair could not be sent.
    except (ValueError, RecursionError):
        return {}
    return input if isinstance(input, dict) and isinstance(input.get("id"), str) else {}


class Queue:
    """Threads may share it. The file is made by the first write."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._opened: sqlite3.Connection | None = None

    def exists(self) -> bool:
        return self._opened is not None or self._home.has_queue()

    def append(self, route: str, kind: str, input: Mapping[str, object], sender: str = ANONYMOUS) -> int:
        """Stores an item durably for the route's last known destination. Returns its position."""
        with self._transaction() as db:
            [[span]] = db.execute("SELECT (SELECT max(position) FROM items) - (SELECT min(position) FROM items)")
            # Counting scans the table, so do it only if the queue could be full.
            if (span or 0) + 1 >= CAPACITY and db.execute("SELECT count(*) FROM items").fetchone()[0] >= CAPACITY:
                raise TooLarge(
                    f"The queue is full, with {CAPACITY:,} undelivered notes, so this one was not stored. "
                    "`decisis queue list` says what they wait for."
                )
            known = db.execute("SELECT store, tenant FROM routes WHERE route = ?", [route]).fetchone() or (None, None)
            added = db.execute(
                "INSERT INTO items (id, kind, input, route, store, tenant, sender) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [input["id"], kind, json.dumps(input, ensure_ascii=False), route, *known, sender],
            )
            return added.lastrowid or 0

    def learn_route(self, route: str, destination: Destination, also: Sequence[int] = ()) -> None:
        """Records the route's destination, and assigns it to unaddressed items and those at `also`."""
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO routes VALUES (?, ?, ?)", [route, *destination])
            update = "UPDATE items SET store = ?, tenant = ? WHERE refusal IS NULL AND "
            db.execute(update + "store IS NULL AND route = ?", [*destination, route])
            db.executemany(update + "position = ?", [[*destination, position] for position in also])

    def has_waiting(self, route: str, destination: Destination | None, senders: Collection[str]) -> bool:
        """For this destination or, while that is not known, for any."""
        select = f"SELECT 1 FROM items WHERE {_WAITING}"
        values = {"senders": json.dumps(list(senders)), "route": route}
        if destination is not None:
            values |= destination._asdict()
            select += (
                f" AND store = :store AND tenant = :tenant UNION ALL {select} AND store IS NULL AND route = :route"
            )
        with self._database() as db:
            return bool(db.execute(f"{select} LIMIT 1", values).fetchall())

    def next_batch(self, destination: Destination, senders: Collection[str]) -> list[Item]:
        with self._database() as db:
            rows = db.execute(
                f"SELECT {_COLUMNS} FROM items WHERE {_WAITING} AND store = :store AND tenant = :tenant "
                f"ORDER BY position LIMIT {_BATCH_ITEMS}",
                {"senders": json.dumps(list(senders)), **destination._asdict()},
            ).fetchall()
        batch: list[Item] = []
        size = 0
        for row in rows:
            if (size := size + len(row[3])) > _BATCH_BYTES and batch:
                break
            batch.append(Item.of(row))
        return batch

    def settle(self, refusals: Mapping[int, str | None]) -> None:
        """Deletes delivered items and sets refused ones aside, by position."""
        with self._transaction() as db:
            for position, refusal in refusals.items():
                if refusal is None:
                    db.execute("DELETE FROM items WHERE position = ?", [position])
                else:
                    db.execute("UPDATE items SET refusal = ? WHERE position = ?", [refusal, position])

    def wipe_log(self) -> None:
        """SQLite overwrites what is deleted, but its write-ahead log keeps a copy until that is emptied."""
        with self._database() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def set_aside(self, route: str, sender: str, refusal: str) -> None:
        """Refuses all that one sender has waiting on a route."""
        with self._transaction() as db:
            update = "UPDATE items SET refusal = ? WHERE refusal IS NULL AND route = ? AND sender = ?"
            db.execute(update, [refusal, route, sender])

    def take_unmentioned(self, route: str) -> dict[str, str]:
        """Returns the route's unreported refusals, by id."""
        condition = "route = ? AND refusal IS NOT NULL AND NOT mentioned"
        with self._database() as db:
            if not db.execute(f"SELECT 1 FROM items WHERE {condition} LIMIT 1", [route]).fetchall():
                return {}
        with self._transaction() as db:
            rows = db.execute(f"SELECT {_COLUMNS} FROM items WHERE {condition} ORDER BY position", [route]).fetchall()
            db.execute(f"UPDATE items SET mentioned = 1 WHERE {condition}", [route])
        return {item.id: str(item.refusal) for item in map(Item.of, rows)}

    def items(self, limit: int = CAPACITY) -> list[Item]:
        """Those that were set aside come first. A damaged one is set aside as it is read."""
        if not self.exists():
            return []
        with self._database() as db:
            select = f"SELECT {_COLUMNS} FROM items ORDER BY refusal IS NULL, position LIMIT ?"
            items = list(map(Item.of, db.execute(select, [limit]).fetchall()))
        if damaged := {item.position: item.refusal for item in items if not item.input}:
            self.settle(damaged)
        return items

    def counts(self) -> tuple[int, int]:
        """How many wait, and how many were set aside."""
        if not self.exists():
            return 0, 0
        with self._database() as db:
            [[total, refused]] = db.execute("SELECT count(*), count(refusal) FROM items")
        return total - refused, refused

    def retry(self, ids: Sequence[str], route: str | None = None, sender: str = ANONYMOUS) -> None:
        """Requeues items. With a route, they go to its next destination, as this sender's."""
        with self._transaction() as db:
            chosen = {"ids": json.dumps(ids), "route": route, "sender": sender}
            db.execute(f"UPDATE items SET refusal = NULL, mentioned = 0 WHERE {_CHOSEN}", chosen)
            if route is not None:
                address = "route = :route, sender = :sender, store = NULL, tenant = NULL"
                db.execute(f"UPDATE items SET {address} WHERE {_CHOSEN}", chosen)

    def drop(self, ids: Sequence[str]) -> int:
        with self._transaction() as db:
            return db.execute(f"DELETE FROM items WHERE {_CHOSEN}", {"ids": json.dumps(ids)}).rowcount

    def close(self) -> None:
        with self._lock:
            opened, self._opened = self._opened, None
            if opened is not None:
                opened.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._database() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._opened = self._opened or self._open()
                yield self._opened
            except (sqlite3.Error, OSError) as error:
                raise SetupError(
                    f"The queue of notes, {self._home.queue}, cannot be used: {error}. "
                    "Free some space or, if the file is damaged, move it away."
                ) from None

    def _open(self) -> sqlite3.Connection:
        self._home.prepare()
        # SQLite does not wait for a lock while it changes to its write-ahead log.
        with filelock.FileLock(self._home.queue.with_suffix(".lock"), timeout=_BUSY_SECONDS, mode=0o600):
            # Only if it is missing: to close a file is to give up the locks that this process's SQLite holds on it.
            if not self._home.queue.exists():
                self._home.queue.touch(mode=0o600)
            db = sqlite3.connect(self._home.queue, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            db.text_factory = lambda text: text.decode(errors="replace")
            try:
                [[found]] = db.execute("PRAGMA user_version")
                if found > FORMAT:
                    raise SetupError(f"{self._home.queue} was written by a newer Decisis. Upgrade this one.")
                db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
                if found == 0:
                    db.executescript(_SCHEMA)
                if not db.execute("SELECT 1 FROM pragma_table_info('items') WHERE name = 'sender'").fetchall():
                    db.execute(_ADD_SENDER)
            except BaseException:
                db.close()
                raise
        return db
