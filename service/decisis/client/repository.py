"""Reads what a repository says of itself. The hook does so at every event, so this runs no git and imports little."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid

CONFIG_FILE = ".decisis.json"
_REMOTE = re.compile(r'^\s*\[remote "(.*)"\][^[]*?^\s*url\s*=\s*"?(.*?)"?\s*$', re.MULTILINE)
# As in https://me@host:443/owner/name and me@host:owner/name. One letter before a colon is a drive.
_ON_A_HOST = re.compile(r"(?!file:)(?:[\w+]+://(?:.*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:\\]{2,}):)(.*)")
_CLONES_OF_CLONES = 5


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


class Checkout(NamedTuple):
    """A clone, with all of its worktrees."""

    folder: Path
    address: str
    """What it was cloned from, as `host/owner/name` or a path. Without a remote, its own folder."""

    @classmethod
    def at(cls, root: Path) -> "Checkout":
        folder, source = _main_folder(root), root
        for _ in range(_CLONES_OF_CLONES):
            if not (url := _remote_of(source)):
                break
            if found := _ON_A_HOST.match(url):
                names = [found[1] or found[2], *found[3].rstrip("/").removesuffix(".git").split("/")]
                # Azure DevOps has _git in its web addresses only.
                return cls(folder, "/".join(name for name in names if name not in ("", "_git")).lower())
            source = Path(os.path.realpath(_main_folder(source) / url.removeprefix("file://")))
        return cls(folder, _main_folder(source).as_posix().removesuffix(".git"))

    @property
    def name(self) -> str:
        """The repository's name, which is the same in every clone."""
        return self.address.rpartition("/")[2]

    @property
    def is_hosted(self) -> bool:
        return not Path(self.address).is_absolute()


def _git_folder(root: Path) -> Path:
    """A worktree's .git is a file that leads to the main repository. A submodule's leads to no `commondir`."""
    marker = root / ".git"
    if marker.is_file():
        marker = root / _text(marker).removeprefix("gitdir:").strip()
        return Path(os.path.realpath(marker / _text(marker / "commondir").strip()))
    return marker if marker.is_dir() else root


def _main_folder(root: Path) -> Path:
    common = _git_folder(root)
    if common.name.startswith("."):
        return common.parent
    return common if (common / "worktrees").is_dir() else root


def _remote_of(root: Path) -> str | None:
    remotes = dict(_REMOTE.findall(_text(_git_folder(root) / "config")))
    return remotes.get("origin") or next(iter(remotes.values()), None)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").replace("\0", "")
    except OSError:
        return ""
