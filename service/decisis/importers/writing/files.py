"""Writes files whole or not at all, and never over what somebody else put there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from decisis.model.errors import Conflict, Invalid
from decisis.model.files import StagedFile
from decisis.model.progress import Progress

_QUICK = 20


@dataclass(frozen=True)
class FileChange:
    path: Path
    content: bytes
    before: bytes | None = None
    """None for a new file."""


def obstacle(path: Path, folder: Path) -> str | None:
    """Says why a file must not be written."""
    if path.is_symlink() or not path.resolve().is_relative_to(folder.resolve()):
        return "it is a symbolic link"
    if not path.exists():
        return None
    status = path.stat()
    if status.st_nlink > 1:
        return "it has a hard link elsewhere"
    if not (status.st_mode & 0o200 and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        return "it is read-only"
    return None


def remove_leftovers(folder: Path) -> None:
    """Of a write that was killed. The caller holds the lock, so no other is under way."""
    for file in folder.rglob(".decisis-*.tmp"):
        with suppress(OSError):
            file.unlink()


@contextmanager
def staged(changes: Sequence[FileChange], progress: Progress) -> Iterator[None]:
    """Prepares every file, and puts them in their places if the block ends without an error."""
    with ExitStack() as cleanup:
        files = [cleanup.enter_context(StagedFile(change.path)) for change in changes]
        for done, (change, file) in enumerate(zip(changes, files, strict=True), 1):
            try:
                change.path.parent.mkdir(parents=True, exist_ok=True)
                with file.opened() as opened:
                    opened.write(change.content)
            except OSError as error:
                raise Invalid(f"{change.path} cannot be written: {error.strerror}. No file was changed.") from None
            if len(files) > _QUICK:
                progress("Writing", done, len(files))
        yield
        for change, file in zip(changes, files, strict=True):
            path = change.path
            try:
                if change.before is not None and (path.is_symlink() or path.read_bytes() != change.before):
                    raise FileExistsError
                file.commit(is_new=change.before is None)
            except (FileExistsError, FileNotFoundError):
                raise Conflict(f"{path} has just been changed, and is left alone. Run the command again.") from None
            except OSError as error:
                raise Invalid(f"{path} cannot be written: {error.strerror}. Run the command again.") from None
