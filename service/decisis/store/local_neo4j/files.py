"""Writes that only the owner can read, and that a crash cannot leave half done."""

import os
from pathlib import Path

from decisis.model.files import replacing_privately


def make_private_folder(folder: Path) -> None:
    if not folder.parent.exists():
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(path, flags, 0o600)


def write_private(path: Path, text: str) -> None:
    make_private_folder(path.parent)
    with replacing_privately(path) as file:
        file.write(text.encode())
