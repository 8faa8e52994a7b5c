"""The setup and hook commands."""

import os
import shutil
import sys
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from decisis.cli.common import clear_errors
from decisis.cli.imports import import_reading
from decisis.cli.terminal import plain
from decisis.client.defaults import workspace_for
from decisis.client.repository import CONFIG_FILE, Config, read_config, repository_root
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import Invalid

if TYPE_CHECKING:
    from decisis.agents.setup.agents import Agent
    from decisis.agents.setup.changes import FileChange
    from decisis.importers.common.records import Reading


_SHARING = """\
Each decision of this workspace, earlier ones too, will get a file in the folder of records, for you to commit.
Your own ADRs there will get their statuses and outcomes. What a pull or a checkout changes will be imported unasked."""


class AgentName(StrEnum):
    """Each is also the name of the agent's program, and with a dot that of its folder."""

    CLAUDE = auto()
    CODEX = auto()
    GEMINI = auto()
    CURSOR = auto()


def hook() -> None:
    """Read a coding agent's event on stdin, and print the decisions that bear on it. It always exits 0."""
    from decisis.agents.hooks import run

    run()


def setup(
    agent: Annotated[
        AgentName | None, typer.Argument(help="Default: those that the repository uses, or else those installed.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Make the changes without asking.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take Decisis out of the agent's configuration.")] = False,
    ask: Annotated[
        bool | None,
        typer.Option("--ask/--no-ask", help="Have the hook ask the agent to log a choice. Default: as it is, or yes."),
    ] = None,
    local: Annotated[
        bool, typer.Option("--local", help="Put Claude Code's hooks in your own settings, which a subfolder loads too.")
    ] = False,
) -> None:
    """Import this repository's ADRs, and give a coding agent the MCP server and the hooks."""
    from decisis.agents.setup.changes import apply, plan

    with clear_errors():
        if (root := repository_root(Path.cwd())) is None:
            raise Invalid("This folder is in no git repository. Run `decisis setup` in one, or `git init` first.")
        agents = _agents(root, agent, remove)
        program = None if remove else _program()
        changes = plan(root, agents, program, ask, local)
        readings = {} if remove else _read_adrs(root)
        if not (remove and agent):
            changes += _config_changes(root, readings, remove)
        titles = " and ".join(agent.title for agent in agents)
        for line in (line for change in changes for line in change.diff(root)):
            text = line[1:].lstrip(" \t")
            print(line[: len(line) - len(text)] + plain(text))
        if not changes:
            print("There is nothing to remove." if remove else f"The configuration of {titles} needs no change.")
        if any(change.path.name == CONFIG_FILE for change in changes) and not remove:
            print(_SHARING)
        if (changes or readings) and not yes:
            _confirm()
        apply(root, changes)
        if changes:
            print("Removed Decisis from these files. Its decisions are kept." if remove else f"Configured {titles}.")
    for folder, reading in readings.items():
        import_reading(folder, reading, workspace=None, author=None, dry_run=False, as_json=False)
    if changes and program:
        if program != "decisis":
            print("The files name decisis by its full path, as it is not installed on your PATH. Do not commit them.")
        if any(change.path.name == CONFIG_FILE for change in changes):
            print(f"Commit {CONFIG_FILE}, so that every clone has the same workspace and folder of records.")
        print(*(agent.next_step for agent in agents), sep="\n")


def _agents(root: Path, named: AgentName | None, remove: bool) -> list["Agent"]:
    from decisis.agents.setup.agents import AGENTS

    if named:
        return [AGENTS[named]]
    if remove:
        return list(AGENTS.values())
    used = [name for name in AGENTS if (root / f".{name}").is_dir() or (root / f"{name.upper()}.md").is_file()]
    if names := used or [name for name in AGENTS if shutil.which(name)]:
        return [AGENTS[name] for name in names]
    raise Invalid(f"No agent was found. Name one of {', '.join(AGENTS)}, as in `decisis setup claude`.")


def _program() -> str:
    """A virtual environment is on the PATH only while it is active, so the agent needs another way to our command."""
    if sys.prefix == sys.base_prefix:
        return "decisis"
    script = Path(sys.executable).with_name("decisis")
    elsewhere = os.pathsep.join(folder for folder in os.get_exec_path() if Path(folder) != script.parent)
    found = shutil.which("decisis", path=elsewhere)
    return "decisis" if found and Path(found).resolve() == script.resolve() else str(script)


def _read_adrs(root: Path) -> dict[Path, "Reading"]:
    from decisis.importers.adr.discovery import find_adr_folders
    from decisis.importers.adr.folder import read_adrs

    readings = {}
    for folder in find_adr_folders(root):
        try:
            readings[folder] = reading = read_adrs(folder)
        except Invalid as error:
            print(plain(f"Not imported: {error}"))
        else:
            print(plain(f"ADRs to import from {folder.relative_to(root)}: {len(reading.records):,}"))
    if not readings:
        print("Found no ADRs. If you have some, load them with `decisis import FOLDER`.")
        print("`decisis suggest` lists the likely decisions in the commits and the rules for agents.")
    return readings


def _config_changes(root: Path, readings: dict[Path, "Reading"], remove: bool) -> list["FileChange"]:
    """A file that is there is the team's, and stays as it is."""
    from decisis.agents.setup.changes import FileChange
    from decisis.model.settings import read_settings

    path = root / CONFIG_FILE
    if remove:
        return [FileChange(path, path.read_bytes(), None)] if path.is_file() else []
    if read_config(root):
        return []
    settings = read_settings()
    if settings.workspace == ALL_WORKSPACES:
        settings = settings.model_copy(update={"workspace": None})
    folders = [folder for folder in readings if folder.is_dir() and root in folder.parents]
    records = max(folders, key=lambda folder: len(readings[folder].records), default=root / "docs" / "adr")
    return [
        FileChange(path, None, Config(root, workspace_for(settings, None, root, may_start=True), records).as_bytes())
    ]


def _confirm() -> None:
    try:
        if typer.confirm("Go ahead?"):
            return
    except typer.Abort:
        print()
    raise Invalid("Nothing was changed. Answer y, or pass --yes, to go ahead.")
