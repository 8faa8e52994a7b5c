"""The workspace and the author of a write that names none."""

import getpass
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from decisis.client.repository import read_config
from decisis.client.repository import repository_root as repository_root
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid

if TYPE_CHECKING:
    from decisis.model.settings import Settings


def workspace_for(settings: "Settings", named: str | None = None, place: Path | None = None) -> str:
    """The one named, else DECISIS_WORKSPACE, else the git repository that holds `place`, else that folder."""
    workspace = named if named is not None else settings.workspace
    if workspace == ALL_WORKSPACES:
        raise Invalid("A write goes to one workspace, and * means all of them. Name one as the workspace.")
    if workspace is not None:
        return workspace
    try:
        return workspace_of(place or Path.cwd())
    except FileNotFoundError:
        raise Invalid("This folder has been removed, so it names no workspace. Name one with --workspace.") from None


def workspace_of(folder: Path) -> str:
    """Returns the name of the git repository that holds the folder, or else the folder's own."""
    if config := read_config(folder):
        return config.workspace
    root = repository_root(folder) or folder.resolve()
    return _main_repository_name(root / ".git") or root.name or "default"


def default_workspace(settings: "Settings") -> str:
    """Like workspace_for, but it may mean all workspaces."""
    return settings.workspace or workspace_for(settings)


def policy_workspace(settings: "Settings", named: str | None = None) -> str:
    """Ignores the folder, or changing folder would bypass the rules."""
    return named if named is not None else settings.workspace or "default"


def or_default(settings: "Settings", named: str | None = None) -> bool | None:
    """DECISIS_WORKSPACE may have been set for decisions alone, and must not switch off the rules of `default`."""
    return True if named is None and policy_workspace(settings) != "default" else None


def workspaces_to_list(settings: "Settings", named: Sequence[str] | None) -> list[str] | None:
    """The named workspaces, or else the default one. None means all."""
    workspaces = list(named or [default_workspace(settings)])
    return None if ALL_WORKSPACES in workspaces else workspaces


def author_for(settings: "Settings", named: str | None = None) -> str | None:
    try:
        return named or settings.author or getpass.getuser()
    except (KeyError, OSError):
        return None  # In a container the user may have no name.


def _main_repository_name(marker: Path) -> str | None:
    """A worktree's .git is a file that leads to the main repository. A submodule's leads to no `commondir`."""
    try:
        own = marker.parent / marker.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        common = (own / (own / "commondir").read_text(encoding="utf-8").strip()).resolve()
    except (OSError, ValueError):
        return None
    return common.parent.name if common.name.startswith(".") else common.name.removesuffix(".git")
