"""The workspace and the author of a write that names none."""

import getpass
import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from decisis.client import operations
from decisis.client.workspaces import repository_workspace
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import DecisisError, Invalid
from decisis.model.home import Home, default_home

if TYPE_CHECKING:
    from decisis.model.settings import Settings

# A service that hangs must not hold up an agent's start, or a note that is only to be queued.
_ASKING_SECONDS = 2


def workspace_for(
    settings: "Settings", named: str | None = None, place: Path | None = None, *, may_start: bool = False
) -> str:
    """The one named, else DECISIS_WORKSPACE, else that of the git repository that holds `place`, else that folder.

    The store is asked about a checkout that is new to this home. With `may_start`, the service is started for that.
    """
    workspace = named if named is not None else settings.workspace
    if workspace == ALL_WORKSPACES:
        raise Invalid("A write goes to one workspace, and * means all of them. Name one as the workspace.")
    if workspace is not None:
        return workspace
    try:
        return repository_workspace(place or Path.cwd(), Home(settings.home), partial(_in_use, settings, may_start))
    except FileNotFoundError:
        raise Invalid("This folder has been removed, so it names no workspace. Name one with --workspace.") from None


def workspace_of(folder: Path) -> str:
    """For the hook, which has no time to read the settings or to ask the store."""
    return repository_workspace(folder, Home(Path(os.environ.get("DECISIS_HOME") or default_home()).expanduser()))


def _in_use(settings: "Settings", may_start: bool, names: list[str]) -> list[str] | None:
    from decisis.client.connection import Connection
    from decisis.client.local_service import service_url
    from decisis.client.transport import TIMEOUT

    home = Home(settings.home)
    address = None if settings.url else home.address()
    if not (settings.url or address or settings.neo4j_uri or home.neo4j.exists() or home.has_queue()):
        return []
    if not (settings.url or address or may_start):
        return None

    def locate() -> str:
        return address.url if address and not may_start else service_url(settings, lambda step: None, start=may_start)

    try:
        timeout = TIMEOUT if may_start else _ASKING_SECONDS
        with closing(Connection(locate, settings, retries=may_start, timeout=timeout)) as connection:
            ask = partial(connection.execute, operations.NODES, first=1, brief=True)
            return [name for name in names if ask(filter={"workspaces": [name]})["page"]["nodes"]]
    except DecisisError:
        if may_start:
            raise
        return None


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
