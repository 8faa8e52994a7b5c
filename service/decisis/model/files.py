"""Writes a file whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Self


class StagedFile:
    """Holds new content in a hidden file beside its place, until `commit` puts it there in one step."""

    def __init__(self, path: Path) -> None:
        self.path, self._staged = path, path.with_name(f".decisis-{os.urandom(8).hex()}.tmp")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._staged.unlink()

    @contextmanager
    def opened(self, *, is_private: bool = False) -> Iterator[IO[bytes]]:
        """Unless it is private, it gets the owner and the permissions of the file that it replaces."""
        self._staged.touch(0o600 if is_private else 0o666, exist_ok=False)
        with self._staged.open("wb") as file:
            if not is_private and self.path.exists():
                shutil.copymode(self.path, self._staged)
                # Windows has no owners of this kind, and only root may give a file away.
                with suppress(AttributeError, PermissionError):
                    os.chown(self._staged, self.path.stat().st_uid, self.path.stat().st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())

    def commit(self, *, is_new: bool = False) -> None:
        """With `is_new`, it raises FileExistsError if the name is taken."""
        if is_new:
            try:
                return os.link(self._staged, self.path)  # Unlike a rename, this fails if the name is taken.
            except OSError:
                self.path.touch(exist_ok=False)  # The file system may have no hard links.
        self._staged.replace(self.path)
        return None


@contextmanager
def replacing_privately(path: Path) -> Iterator[IO[bytes]]:
    """Only the owner can read the file, and it is on disk when this ends."""
    with StagedFile(path) as staged:
        with staged.opened(is_private=True) as file:
            yield file
        staged.commit()
    with suppress(PermissionError):  # A folder may be writable and not readable.
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Makes the files just added to or removed from `folder` stay so after a power cut."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
