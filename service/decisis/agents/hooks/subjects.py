"""Finds what an event gives to review. Most events give nothing, and cost no request."""

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from decisis.agents.hooks.conversation import Conversation
from decisis.agents.hooks.events import Event, Moment, Tool
from decisis.agents.hooks.project import Project

if TYPE_CHECKING:
    from decisis.agents.hooks.commands import Command
    from decisis.client.changes import ChangeInput

# The service takes no longer proposal. A long prompt is mostly something pasted, with the request at one of its ends.
PLAN_LENGTH, PROMPT_LENGTH = 50_000, 8_000
_FILES = 200
# It is kept in the session from an edit until the change has been looked at.
EDITED = "edited"


class Topic(StrEnum):
    PROMPT = "the user's prompt"
    PLAN = "the plan"
    TASKS = "the task list"
    PACKAGES = "the packages to install"
    CHANGE = "the uncommitted change"
    COMMIT = "this commit, which can still be amended"
    FILES = "the files just used"
    REVERT = "the reverted change"


class Subject(NamedTuple):
    topic: Topic
    proposal: str | None = None
    paths: list[str] | None = None
    packages: list[str] | None = None
    change: Mapping[str, object] | None = None
    seen: tuple[str, ...] = ()
    """The keys that spare a second review of the same thing."""
    is_cut: bool = False


def subjects_of(
    event: Event, commands: list["Command"], project: Project, conversation: Conversation, session: Conversation
) -> list[Subject]:
    found = [
        _prompt(event.prompt.strip()),
        _plan(event),
        _tasks(event, conversation),
        _packages(commands),
        _change(event, commands, project, session),
        _revert(event, commands, project),
        _files(event, project),
    ]
    return [one for one in found if one and not (one.seen and all(map(conversation.has, one.seen)))]


def _prompt(text: str) -> Subject | None:
    if len(text) > PROMPT_LENGTH:
        return Subject(Topic.PROMPT, f"{text[: PROMPT_LENGTH // 2]}\n{text[-PROMPT_LENGTH // 2 :]}", is_cut=True)
    return Subject(Topic.PROMPT, text) if text else None


def _plan(event: Event) -> Subject | None:
    if not (text := event.plan.strip()):
        return None
    return Subject(Topic.PLAN, text[:PLAN_LENGTH], seen=(f"plan {text}",), is_cut=len(text) > PLAN_LENGTH)


def _tasks(event: Event, conversation: Conversation) -> Subject | None:
    """An agent sends its whole list again whenever it ticks one off."""
    if not (tasks := [task for task in event.tasks if task.strip() and not conversation.has(f"task {task}")]):
        return None
    text, seen = "".join(f"\n- {task}" for task in tasks), tuple(f"task {task}" for task in tasks)
    return Subject(Topic.TASKS, text[:PLAN_LENGTH], seen=seen, is_cut=len(text) > PLAN_LENGTH)


def _packages(commands: list["Command"]) -> Subject | None:
    if not commands:
        return None
    from decisis.agents.hooks.commands import packages_of

    names = list(dict.fromkeys(name for command in commands for name in packages_of(command)))
    return Subject(Topic.PACKAGES, packages=names, seen=tuple(f"package {name}" for name in names)) if names else None


def _files(event: Event, project: Project) -> Subject | None:
    paths = {path: file for file in event.files[:_FILES] if (path := project.path_of(file))}
    if not paths:
        return None
    change = _manifest_change(paths, project) if event.tool is Tool.EDIT else None
    return Subject(Topic.FILES, paths=list(paths), change=change)


def _manifest_change(files: dict[str, Path], project: Project) -> "ChangeInput | None":
    from decisis.model.manifests import manifest_format

    roots = {
        path: root for path in files if manifest_format(path) and (root := project.worktree_of(files[path].parent))
    }
    if not roots:
        return None
    from decisis.client.changes import Repository

    patch = "".join(Repository(root).manifest_patch(path) for path, root in roots.items())
    return {"patch": patch, "messages": [], "commits": []} if patch else None


def _change(event: Event, commands: list["Command"], project: Project, session: Conversation) -> Subject | None:
    """An agent reads our words only with a command's result, so the steps that lead up to a commit count too."""
    verbs = _git(commands, project, "commit", "add", *(("status", "diff") if session.has(EDITED) else ()))
    if not verbs:
        return None
    from decisis.agents.hooks.commands import message_of, operands_of
    from decisis.client.changes import Repository

    session.drop(EDITED)
    command, root = verbs.get("commit") or next(iter(verbs.values()))
    repository = Repository(root)
    if "commit" not in verbs:
        change = repository.since("HEAD")
    elif event.moment is Moment.AFTER_TOOL:
        # If the commit failed, the change is still staged.
        change = repository.staged()
        if not change["patch"] and _has_just_committed(root):
            change = repository.since("HEAD~1..HEAD")
    else:
        names_files = operands_of(command.words[2:], "-m --message -F --file -qm -sm")
        takes_all = any(re.fullmatch(r"-[a-ln-z]*a[a-z]*|--all", word) for word in command.words)
        change = repository.since("HEAD") if "add" in verbs or takes_all or names_files else repository.staged()
    if not change["patch"]:
        return None
    if "commit" in verbs and not change["messages"] and (message := message_of(command)):
        change = {"patch": change["patch"], "messages": [message], "commits": [None]}
    return Subject(Topic.COMMIT if "commit" in verbs else Topic.CHANGE, change=change, seen=(f"change {change}",))


def _has_just_committed(root: Path) -> bool:
    """A first commit does not count, since it has nothing to be compared with."""
    from decisis.client.git import Git

    return bool(
        Git(root).text(
            "rev-list", "--ignore-missing", "--no-walk", "--min-parents=1", "--since=5.minutes", "HEAD", "--"
        )
    )


def _revert(event: Event, commands: list["Command"], project: Project) -> Subject | None:
    if not (verbs := _git(commands, project, "revert")):
        return None
    from decisis.agents.hooks.commands import operands_of
    from decisis.client.git import Git

    command, root = verbs["revert"]
    if not (commits := operands_of(command.words[2:], "-m --mainline -X --strategy")):
        return None
    if event.moment is Moment.AFTER_TOOL and not {"-n", "--no-commit"} & set(command.words):
        # By now, HEAD~2 is another commit. The revert itself has the same files.
        commits = ["HEAD" if commit.startswith(("HEAD", "@")) else commit for commit in commits]
    # A name that git does not know, such as a variable of the shell, is passed over.
    options = (
        "-z",
        "--name-only",
        "--format=",
        "--no-show-signature",
        "--diff-merges=first-parent",
        "--ignore-missing",
    )
    names = Git(root).text("show", *options, *commits, "--").split("\0")
    paths = list(filter(None, names))[:_FILES]
    return Subject(Topic.REVERT, paths=paths) if paths else None


def _git(commands: list["Command"], project: Project, *verbs: str) -> dict[str, tuple["Command", Path]]:
    """Those of git's verbs that the commands run on this project, each with the root of its worktree."""
    return {
        command.words[1]: (command, root)
        for command in commands
        if command.words[0] == "git" and command.words[1:] and command.words[1] in verbs
        if (root := project.worktree_of(command.folder))
    }
