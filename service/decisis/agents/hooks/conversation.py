"""Remembers what a conversation has been told. Hooks run in parallel, so each step is one atomic file operation."""

import contextlib
import hashlib
import os
import shutil
import time
from pathlib import Path

KEPT_DAYS = 14


class Conversation:
    """A folder with one file for each thing that was said or seen, named by its hash."""

    def __init__(self, conversations: Path, id: str) -> None:
        self._folder = conversations / _hash(id)

    def has(self, key: str) -> bool:
        return (self._folder / _hash(key)).exists()

    def claim(self, key: str) -> bool:
        """Returns True to the first caller only."""
        self._create()
        try:
            (self._folder / _hash(key)).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def drop(self, key: str) -> bool:
        """Returns True to the first caller only, and only if the key was there."""
        try:
            (self._folder / _hash(key)).unlink()
        except FileNotFoundError:
            return False
        return True

    def keep(self, key: str, value: str) -> None:
        """For a folder's name or ids, and never for text, which would outlive the deletion of its record."""
        if value != self.kept(key):
            self._create()
            draft = self._folder / f"{time.time_ns()}.draft"
            draft.write_bytes(os.fsencode(value))
            draft.replace(self._folder / _hash(key))

    def kept(self, key: str) -> str:
        try:
            return os.fsdecode((self._folder / _hash(key)).read_bytes())
        except FileNotFoundError:
            return ""

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _create(self) -> None:
        """A conversation that has ended may still be resumed, so old ones are removed by their age."""
        if self._folder.exists():
            return
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        for other in self._folder.parent.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if _is_hash(other.name) and time.time() - other.stat().st_mtime > KEPT_DAYS * 86_400:
                    shutil.rmtree(other, ignore_errors=True)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _is_hash(name: str) -> bool:
    """The home may be a folder that the user also keeps other things in."""
    return len(name) == 32 and set(name) <= set("0123456789abcdef")
