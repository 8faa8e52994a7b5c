"""Gives each repository one workspace, which a home remembers. The first of these rules that applies decides:

1. The committed file names it.
2. A checkout keeps the one that it had.
3. If the store has a workspace with the name of the checkout's folder, and no other repository has it, that is it.
4. Another clone of the repository has one.
5. It is named after the remote, as `owner/name`, or without one after the folder. A name that is taken is made longer.
"""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from decisis.client.repository import Checkout, read_config, repository_root
from decisis.model.errors import DecisisError
from decisis.model.files import replacing_privately
from decisis.model.home import Home

InUse = Callable[[list[str]], Collection[str] | None]
"""Says which of the names are workspaces of the store, or None if that cannot be asked now."""

_GIT_SECONDS = 1
_NAME_LENGTH = 200


class _Known(NamedTuple):
    folder: str
    address: str
    first_commit: str | None
    workspace: str


def repository_workspace(folder: Path, home: Home, in_use: InUse | None = None) -> str:
    """Outside a repository it is the folder's name. Without `in_use`, as for the hook, nothing is remembered."""
    if (root := repository_root(folder)) is None:
        return folder.resolve().name or "default"
    config = read_config(root)
    if config and not in_use:
        return config.workspace
    checkout, known = Checkout.at(root), _read(home)
    place = str(checkout.folder), checkout.address
    own = next((one for one in known if one[:2] == place), None)
    if not in_use:
        # Git is run only if this could be a checkout that has moved.
        may_have_moved = not own and any(one.folder == place[0] or not Path(one.folder).exists() for one in known)
        return own.workspace if own else _chosen(checkout, _first_commit(root) if may_have_moved else None, known, None)
    # It recognizes a repository that has no remote, so it is looked for until there is one.
    is_settled = own and (own.first_commit or checkout.is_hosted)
    first = own.first_commit if own and is_settled else _first_commit(root)
    workspace = config.workspace if config else own.workspace if own else _chosen(checkout, first, known, in_use)
    if own != (now := _Known(*place, first, workspace)):
        # The folder that a checkout has left may be given to another repository.
        left = [one for one in known if one[2:] == now[2:] and not Path(one.folder).exists()]
        _write(home, [*(one for one in _read(home) if one[:2] != place and one not in left), now])
    return workspace


def _chosen(checkout: Checkout, first_commit: str | None, known: list[_Known], in_use: InUse | None) -> str:
    clones = [one.workspace for one in known if one.address == checkout.address]
    for one in reversed(known):
        # It was renamed or got another remote. A first commit alone proves nothing, as a template's copies share it.
        is_in_its_place = one.folder == str(checkout.folder)
        has_left = not Path(one.folder).exists() and (one.folder == one.address or one.workspace in clones)
        if first_commit and one.first_commit == first_commit and (is_in_its_place or has_left):
            return one.workspace
    taken = {one.workspace for one in known} - {*clones}
    parts = checkout.address.split("/")
    longer = ["/".join(parts[-count:])[-_NAME_LENGTH:] for count in range(1 + checkout.is_hosted, len(parts) + 1)]
    new = next((name for name in [*clones, *longer] if name and name not in taken), checkout.address)
    plain = [checkout.folder.name.removesuffix(".git"), *([] if clones else [checkout.name])]
    if not (earlier := [name for name in plain if name and name not in taken]) or earlier[0] == new:
        return new
    if (used := in_use(earlier) if in_use else None) is None:
        # The folder's name may be in use, and its decisions must not go unheard.
        return new if clones else earlier[0]
    return next((name for name in earlier if name in used), new)


def _first_commit(root: Path) -> str | None:
    from decisis.client.git import Git

    with suppress(DecisisError):
        git = Git(root, is_offline=True, seconds=_GIT_SECONDS)
        return git.text("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or None
    return None


def _read(home: Home) -> list[_Known]:
    try:
        return [_Known(**one) for one in json.loads(home.repositories.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _write(home: Home, known: list[_Known]) -> None:
    # A client that only uses DECISIS_URL may have no home to write to.
    with suppress(OSError):
        home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing_privately(home.repositories) as file:
            file.write(json.dumps([one._asdict() for one in known], indent=2).encode())
