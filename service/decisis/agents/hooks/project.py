"""The repository that a conversation is about, wherever the agent's shell has gone since."""

import os
from pathlib import Path

from decisis.agents.hooks.conversation import Conversation
from decisis.agents.hooks.events import Event, Moment
from decisis.client.defaults import workspace_of
from decisis.client.repository import repository_root
from decisis.model.defaults import ALL_WORKSPACES


class Project:
    def __init__(self, event: Event, session: Conversation) -> None:
        if not event.project and event.moment in (Moment.START, Moment.PROMPT):
            session.keep("project", str(event.folder.resolve()))
        started = event.project or Path(session.kept("project") or event.folder)
        # An agent that was started above several repositories is at work in the one that its shell is in.
        self.root = repository_root(started) or repository_root(event.folder) or started.resolve()
        self.workspace = os.environ.get("DECISIS_WORKSPACE") or workspace_of(self.root)
        self.workspaces = None if self.workspace == ALL_WORKSPACES else [self.workspace]

    def worktree_of(self, folder: Path) -> Path | None:
        """Returns None for a folder of a submodule, of another repository or of none."""
        root = repository_root(folder)
        return root if root and (root == self.root or workspace_of(root) == workspace_of(self.root)) else None

    def path_of(self, file: Path) -> str | None:
        """From the root of the project, or of another worktree of it. None if it is outside."""
        folder = file.parent.resolve()
        root = self.worktree_of(folder) or self.root
        return (folder.relative_to(root) / file.name).as_posix() if folder.is_relative_to(root) else None
