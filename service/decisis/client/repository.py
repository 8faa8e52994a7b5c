"""Reads what a repository says of itself. The hook uses this at every event, so it imports little."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid

CONFIG_FILE = ".decisis.json"


class Config(NamedTuple):
    """The file that `decisis setup` writes at a repository's root, to be committed."""

    root: Path
    workspace: str
    records: Path | None
    """The folder of records, which need not exist yet. None if the file names none."""

    def as_bytes(self) -> bytes:
        records = {"records": self.records.relative_to(self.root).as_posix()} if self.records else {}
        return f"{json.dumps({'workspace': self.workspace, **records}, indent=2, ensure_ascii=False)}\n".encode()


def repository_root(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((candidate for candidate in (folder, *folder.parents) if (candidate / ".git").exists()), None)


def read_config(folder: Path) -> Config | None:
    """Returns the configuration of the repository that holds the folder, or None if it was not set up."""
    if (root := repository_root(folder)) is None:
        return None
    path = root / CONFIG_FILE
    try:
        given = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise Invalid(f"{path} cannot be read: {error}. Correct it, or remove it and run `decisis setup`.") from None
    workspace, records = (given.get(key) if isinstance(given, dict) else None for key in ("workspace", "records"))
    if not isinstance(workspace, str) or workspace.strip() in ("", ALL_WORKSPACES):
        raise Invalid(f'{path} must name one workspace, as in {{"workspace": "shop"}}.')
    if records is None:
        return Config(root, workspace, None)
    # Files are written there unasked, and the repository may be a stranger's.
    place = Path(os.path.realpath(root / records)) if isinstance(records, str) and "\0" not in records else root
    if root not in place.parents or ".git" in (name.lower() for name in place.relative_to(root).parts):
        raise Invalid(f'In {path}, "records" must be a folder inside the repository, such as "docs/adr".')
    return Config(root, workspace, place)
