"""Syncs a folder of records both ways: first the store takes in the files, and then they get what they lack."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.client.syncing import Stamp, syncs
from decisis.model.errors import Conflict
from decisis.model.home import Home
from decisis.model.progress import Progress

if TYPE_CHECKING:
    from decisis.importers.sync.records import SyncSummary
    from decisis.importers.writing.writer import WriteSummary

_LOCK_SECONDS = 300
_ATTEMPTS = 3


@contextmanager
def taking_turns(home: Home) -> Iterator[None]:
    """Two writes at once would each take the next number, even in two worktrees."""
    import filelock

    with ExitStack() as stack:
        try:
            with suppress(PermissionError, NotADirectoryError):  # With DECISIS_URL there may be no home to write to.
                home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(syncs(home) / "lock", timeout=_LOCK_SECONDS, mode=0o600))
        except filelock.Timeout:
            raise Conflict("Another sync is still running on this machine. Try again when it has ended.") from None
        yield


@dataclass
class Synced:
    imported: "SyncSummary | None" = None
    written: "WriteSummary | None" = None
    warnings: tuple[str, ...] = ()
    """Those that stand, if there was nothing to do."""


@dataclass(frozen=True)
class Sync:
    connection: Connection
    home: Home
    folder: Path
    workspace: str
    author: str | None
    date_order: str | None = None
    encoding: str | None = None

    def run(self, progress: Progress, *, writes: bool = True, is_asked: bool = True, dry_run: bool = False) -> Synced:
        """Unasked, it writes nothing that a file has had before, since somebody may have taken that out."""
        with ExitStack() if dry_run else taking_turns(self.home):
            stamp = Stamp(self.home, self.folder, self.workspace)
            if not (self.date_order or self.encoding) and (kept := stamp.kept()):
                if not writes:
                    return Synced()
                tasks = self.connection.execute(operations.RECORDS_TO_WRITE, **json.loads(kept), again=is_asked)
                if (told := tasks["recordsToWrite"])["isImported"] and not (told["files"] or told["changes"]):
                    return Synced(warnings=tuple(told["warnings"]))
            return self._run(stamp, progress, writes=writes, is_asked=is_asked, dry_run=dry_run)

    def _run(self, stamp: Stamp, progress: Progress, *, writes: bool, is_asked: bool, dry_run: bool) -> Synced:
        # The readers take longer to load than a sync with nothing to do takes.
        from decisis.importers.sync.records import import_records
        from decisis.importers.writing.draft import Source
        from decisis.importers.writing.writer import Writer, question

        source = Source(self.folder, self.date_order, self.encoding)
        reading, synced = source.read({}), Synced()
        synced.imported = import_records(
            self.connection, reading, self.workspace, self.author, progress, dry_run=dry_run, waits=is_asked
        )
        if not dry_run:
            stamp.keep(json.dumps(question(reading, self.workspace)).encode())
        for attempt in range(1, _ATTEMPTS + 1) if writes else ():
            writer = Writer(self.connection, source, self.workspace, is_shared=True, again=is_asked, reading=reading)
            synced.written = writer.summary
            try:
                if not dry_run:
                    written = writer.write(self.author, progress)
                    if written and stamp.follow(written):
                        stamp.keep(json.dumps(question(writer.after, self.workspace)).encode())
                break
            except Conflict:  # An agent often records an outcome right after its decision.
                if attempt == _ATTEMPTS:
                    raise
                reading = source.read({})
        return synced
