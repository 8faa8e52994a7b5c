"""Tells whether a repository's records have changed since their last sync, and starts one in the background.

The hook asks at every event, so this imports little.
"""

import os
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

from decisis.client.repository import Config, read_config
from decisis.model.errors import DecisisError
from decisis.model.files import replacing_privately
from decisis.model.home import Home

# While one of these is there, the files are not as anybody means to leave them.
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply")
_RETRY_SECONDS = 60


def shared_by(folder: Path, workspace: str | None) -> Config | None:
    """The configuration of the repository, if it syncs unasked now. `workspace` is one that the environment names."""
    with suppress(DecisisError, OSError):
        if (config := read_config(folder)) and config.records and workspace in (None, config.workspace):
            git = config.root / ".git"
            own = config.root / git.read_text("utf-8").removeprefix("gitdir:").strip() if git.is_file() else git
            return None if any((own / name).exists() for name in _UNFINISHED) else config
    return None


def syncs(home: Home) -> Path:
    return home.folder / "service.syncs"


class Stamp:
    """The sizes and times of a folder's files when a store last had them, and what was read from them then."""

    def __init__(self, home: Home, folder: Path, workspace: str) -> None:
        self._folder = folder.resolve()
        self._where = f"{self._folder} {workspace} {os.environ.get('DECISIS_URL', '')}"
        self._file = syncs(home) / f"{zlib.crc32(os.fsencode(self._where)):08x}"
        self._look()

    def _look(self) -> None:
        found = (f"{parent}{os.sep}{name}" for parent, _, names in os.walk(self._folder) for name in names)
        # This module stands for the release, since the next one may read the records differently.
        self._files = {_status(file) for file in (__file__, *found) if not file.endswith(".tmp")}
        listing = os.fsencode(repr([self._where, *sorted(self._files)]))
        self._now = f"{len(self._files)} {zlib.crc32(listing)} {zlib.adler32(listing)}\n".encode()

    def follow(self, written: list[Path]) -> bool:
        """Looks again, and says whether only these files have changed."""
        before = self._files
        self._look()
        return {Path(status[0]) for status in before ^ self._files} <= {file.resolve() for file in written}

    def is_current(self) -> bool:
        with suppress(OSError), self._file.open("rb") as file:
            return file.readline() == self._now
        return False

    def kept(self) -> bytes:
        """Empty if the files have changed since."""
        with suppress(OSError), self._file.open("rb") as file:
            return file.read() if file.readline() == self._now else b""
        return b""

    def keep(self, content: bytes) -> None:
        # A client that only uses DECISIS_URL may have no home to write to.
        with suppress(OSError), replacing_privately(self._file) as file:
            file.write(self._now + content)

    def is_worth_trying(self) -> bool:
        """False for a while after a try on the same files, so that one which fails is not repeated at every event."""
        tried = self._file.with_suffix(".tried")
        with suppress(OSError):
            if tried.read_bytes() == self._now and 0 <= time.time() - tried.stat().st_mtime < _RETRY_SECONDS:
                return False
        tried.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        tried.write_bytes(self._now)
        return True


def _status(file: str) -> tuple[str, int, int, int]:
    with suppress(OSError):
        status = os.lstat(file)
        return file, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return file, 0, 0, 0


def catch_up_in_background(folder: Path, home: Home) -> None:
    """Has the store take in what a pull or a checkout changed. It neither waits nor fails."""
    if (config := shared_by(folder, os.environ.get("DECISIS_WORKSPACE") or None)) and config.records:
        with suppress(OSError):
            stamp = Stamp(home, config.records, config.workspace)
            if not stamp.is_current() and stamp.is_worth_trying():
                _start(config, "import", {})


def write_in_background(folder: Path, workspace: str | None, environment: dict[str, str]) -> None:
    """Gives the files what was just recorded. It neither waits nor fails."""
    if config := shared_by(folder, workspace):
        with suppress(OSError):
            _start(config, "write", environment)


def _start(config: Config, step: str, environment: dict[str, str]) -> None:
    """The process holds none of the agent's pipes open, and outlives its caller."""
    import subprocess
    import threading

    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "decisis", "sync", "--unasked", step],
        cwd=config.root,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()
