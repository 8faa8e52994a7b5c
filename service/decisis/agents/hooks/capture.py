"""Notes the signs that a turn made a choice, and at its end asks once for the record."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from decisis.agents.hooks import wording
from decisis.agents.hooks.conversation import Conversation
from decisis.agents.hooks.events import Event, Moment, Sign, Tool
from decisis.agents.hooks.project import Project

if TYPE_CHECKING:
    from decisis.agents.hooks.commands import Command

_CHOICES = (Sign.PLAN, Sign.ANSWER, Sign.DEPENDENCY)
_ASKED, _REVERTED = "asked", "reverted"


def note_event(session: Conversation, event: Event, commands: list["Command"], project: Project) -> None:
    if event.moment is Moment.PROMPT:
        # A turn that the user cut short has had no end.
        _end_turn(session)
    if event.sign:
        session.claim(event.sign)
    if event.tool is Tool.EDIT:
        from decisis.model.record_files import is_record_path

        if session.drop(Sign.APPROVAL):
            session.claim(Sign.PLAN)
        if any(is_record_path(project.path_of(file) or "") for file in event.files):
            session.claim(Sign.LOGGED)
    for command in commands:
        if command.words[:2] in (["decisis", "log"], ["decisis", "outcome"]):
            session.claim(Sign.LOGGED)
        note_dependencies(session, _new_packages(command, has_run=event.moment is Moment.AFTER_TOOL))


def note_dependencies(session: Conversation, names: Iterable[str]) -> None:
    if [name for name in names if session.claim(f"dependency {name}")]:
        session.claim(Sign.DEPENDENCY)


def note_revert(session: Conversation, governing_ids: Iterable[str]) -> None:
    session.keep(_REVERTED, "\n".join(dict.fromkeys([*session.kept(_REVERTED).splitlines(), *governing_ids])))


def request_at_end(session: Conversation, event: Event) -> str:
    """Returns nothing if the turn before this one was asked."""
    choices, reverted, is_logged = _end_turn(session)
    if not event.may_go_on or session.drop(_ASKED) or is_logged or event.is_planning or not (choices or reverted):
        return ""
    return wording.request(choices, reverted) if session.claim(_ASKED) else ""


def _end_turn(session: Conversation) -> tuple[list[Sign], list[str], bool]:
    reverted = session.kept(_REVERTED).splitlines()
    session.drop(_REVERTED)
    if is_logged := session.drop(Sign.LOGGED):
        session.drop(Sign.APPROVAL)
    return [sign for sign in _CHOICES if session.drop(sign)], reverted, is_logged


def _new_packages(command: "Command", has_run: bool) -> list[str]:
    """An upgrade is no choice, and neither is a package that is only installed on this machine."""
    from decisis.agents.hooks.commands import manifests_of, packages_of

    if not (names := packages_of(command)) or (manifests := manifests_of(command)) is None:
        return []
    listed = "" if has_run else "".join(file.read_text("utf-8", "replace") for file in manifests)
    return [name for name in names if not re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])", listed)]
