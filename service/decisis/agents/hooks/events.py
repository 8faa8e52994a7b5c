"""An agent's event in our terms."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import NamedTuple


class Moment(Enum):
    START = auto()
    COMPACTION = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    END = auto()
    """Of a turn."""


class Tool(Enum):
    READ = auto()
    EDIT = auto()
    SHELL = auto()
    PLAN = auto()
    TASKS = auto()
    QUESTION = auto()
    SUBAGENT = auto()
    LOG = auto()


class Sign(StrEnum):
    """What bears on whether to ask for a record at the end of a turn."""

    APPROVAL = auto()
    """It counts once an edit follows, which makes it PLAN."""
    PLAN = auto()
    ANSWER = auto()
    DEPENDENCY = auto()
    LOGGED = auto()


class Event(NamedTuple):
    moment: Moment
    session: str
    subagent: str
    folder: Path
    """Where the agent's shell is."""
    project: Path | None = None
    """Where the agent was started, if it tells."""
    tool: Tool | None = None
    prompt: str = ""
    plan: str = ""
    tasks: Sequence[str] = ()
    command: str = ""
    files: Sequence[Path] = ()
    sign: Sign | None = None
    has_lost_context: bool = False
    """The agent has forgotten what it was told, or is about to."""
    takes_context: bool = True
    """The agent reads context from the reply to this event."""
    is_planning: bool = False
    may_go_on: bool = False
    """The turn has ended by itself, and no hook has prolonged it yet."""


class Reply(NamedTuple):
    for_agent: str = ""
    for_person: str = ""
