"""The folder that holds a user's data, and how processes find the one service that runs on it."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from decisis.model.errors import SetupError
from decisis.model.files import replacing_privately

ADDRESS_FORMAT = 1
_OWN_NAMES = ("service.", "neo4j", "queue.", "conversations", "repositories.")
_WATCH_SECONDS = 0.5


class AlreadyRunning(SetupError):
    OPENING = "Decisis is already running"
    exit_code = 3


class Address(NamedTuple):
    url: str
    pid: int


def default_home() -> Path:
    return platformdirs.user_data_path("decisis", appauthor=False)


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.neo4j = folder / "neo4j"
        self.log = folder / "service.log"
        self.queue = folder / "queue.sqlite"
        self.conversations = folder / "conversations"
        self.repositories = folder / "repositories.json"
        self.last_start = folder / "service.starting"
        self._address = folder / "service.json"
        self.metrics = folder / "service.metrics"
        self._token = folder / "service.token"
        self._lock = folder / "service.lock"

    def prepare(self) -> None:
        """Creates the folder, private to its owner. One that also holds other files keeps its permissions."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if all(entry.name.startswith(_OWN_NAMES) for entry in self.folder.iterdir()):
                self.folder.chmod(0o700)
            self._lock.touch(mode=0o600)
        except OSError as error:
            raise self._unusable(error) from None

    def has_been_used(self) -> bool:
        try:
            return any(path.exists() for path in (self._lock, self._token, self.neo4j, self.log))
        except OSError as error:
            raise self._unusable(error) from None

    def has_queue(self) -> bool:
        """Also returns False if the home cannot be read, as may be so for a client that only uses DECISIS_URL."""
        return os.access(self.queue, os.F_OK)

    @contextmanager
    def held(self, wait: float = 0) -> Iterator[bool]:
        """Tries to take the home's lock, and yields whether it did. The system frees the lock of a dead process."""
        import filelock  # It loads asyncio, for which a hook has no time.

        with ExitStack() as stack:
            try:
                stack.enter_context(filelock.FileLock(self._lock, timeout=wait, mode=0o600))
                is_held = stack.enter_context(_folder_locked(self.folder, wait))
            except filelock.Timeout:
                is_held = False
            except OSError as error:
                raise self._unusable(error) from None
            if is_held:
                self._address.unlink(missing_ok=True)
                stack.callback(self._address.unlink, missing_ok=True)
            yield is_held

    def is_running(self) -> bool:
        if not self.has_been_used():
            return False
        with self.held() as is_free:
            return not is_free

    def announce(self, url: str) -> None:
        with replacing_privately(self._address) as file:
            file.write(json.dumps({"format": ADDRESS_FORMAT, "url": url, "pid": os.getpid()}).encode())

    @contextmanager
    def announced(self, url: str) -> Iterator[None]:
        """Announces the address, and does so again whenever its file is removed or damaged."""
        ended, folder = threading.Event(), self.folder.stat()

        def watch() -> None:
            while not ended.wait(_WATCH_SECONDS):
                with suppress(OSError):
                    # A folder that was made anew at the same path is another home.
                    if self.address() is None and os.path.samestat(folder, self.folder.stat()):
                        self.announce(url)

        self.announce(url)
        (watcher := threading.Thread(target=watch, name="decisis-address", daemon=True)).start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()

    def make_owner_token(self) -> str:
        """Whoever can read it owns the home, and needs no key. Remove the file and restart to get another."""
        import secrets

        if not (token := self.owner_token()):
            self.prepare()
            self._token.touch(mode=0o600)
            self._token.write_text(token := f"do_{secrets.token_hex(20)}")
        return token

    def owner_token(self) -> str | None:
        try:
            return self._token.read_text().strip() or None
        except (OSError, ValueError):
            return None

    def serves(self, url: str) -> bool:
        address, base = self.address(), url.removesuffix("/graphql")
        return address is not None and address.url == base.replace("//localhost:", "//127.0.0.1:")

    def address(self) -> Address | None:
        """Returns the service's address, or None if it is not listening yet."""
        try:
            written = json.loads(self._address.read_text())
            return Address(written["url"], written["pid"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def _unusable(self, error: OSError) -> SetupError:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        return SetupError(f"{self.folder} cannot hold the data: {reason}. Set DECISIS_HOME to a folder of your own.")


@contextmanager
def _folder_locked(folder: Path, wait: float) -> Iterator[bool]:
    """A lock file can be removed while it is held, except on Windows, so the folder itself is locked as well."""
    if sys.platform == "win32":
        yield True
        return
    import fcntl

    def try_lock() -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some file systems, such as NFS, cannot lock a folder. There the lock file has to do.
            return not isinstance(error, BlockingIOError)
        return True

    descriptor, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + wait
    try:
        while not (is_locked := try_lock()) and time.monotonic() < deadline:
            time.sleep(0.05)
        yield is_locked
    finally:
        os.close(descriptor)
