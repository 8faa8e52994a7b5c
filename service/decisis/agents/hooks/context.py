"""Decides what to say on one event."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from decisis.agents.hooks import capture, wording
from decisis.agents.hooks.adapters import ADAPTERS, Payload
from decisis.agents.hooks.conversation import Conversation
from decisis.agents.hooks.events import Event, Moment, Reply, Tool
from decisis.agents.hooks.lookup import FINDINGS, Lookup
from decisis.agents.hooks.project import Project
from decisis.agents.hooks.subjects import EDITED, Subject, Topic, subjects_of
from decisis.model.errors import DecisisError
from decisis.model.home import Home, default_home

if TYPE_CHECKING:
    from decisis.client.results import HookReview, Told


def reply_to(payload: Payload, started: float | None = None) -> dict[str, object] | None:
    """`started` is when the hook began, by the monotonic clock. With None there is no deadline."""
    for adapter in ADAPTERS:
        if event := adapter.read(payload):
            return adapter.reply(payload, _reply(event, started)) or None
    return None


def _reply(event: Event, started: float | None) -> Reply:
    home = Home(Path(os.environ.get("DECISIS_HOME") or default_home()).expanduser())
    if not home.folder.exists():
        home.prepare()
    session = Conversation(home.conversations, event.session)
    if event.moment is Moment.END:
        return Reply(capture.request_at_end(session, event))
    if event.prompt.startswith(wording.REQUEST_OPENING):
        return Reply()
    conversation = _conversation(home, event, session)
    try:
        project = Project(event, session)
    except DecisisError as error:
        return _addressed(event, [], [], _on_problem(str(error), conversation if event.takes_context else session))
    commands = []
    if event.command:
        from decisis.agents.hooks.commands import commands_in

        commands = list(commands_in(event.command, event.folder))
    capture.note_event(session, event, commands, project)
    if event.tool is Tool.EDIT:
        session.claim(EDITED)
    if not event.takes_context and not event.plan:
        return Reply()

    # If the start could not bring the briefing, as when the service was not ready, a prompt or a file does.
    is_owed = conversation.has("start") and not conversation.has("briefing")
    briefs = is_owed and event.takes_context and bool(event.moment in (Moment.START, Moment.PROMPT) or event.files)
    lookup = Lookup(home, project.workspaces)
    needs_git = any(command.words[0] == "git" for command in commands)
    lookup.run(lambda: subjects_of(event, commands, project, conversation, session), needs_git, briefs, started)
    return _told(event, lookup, project, conversation, session)


def _conversation(home: Home, event: Event, session: Conversation) -> Conversation:
    """Gemini CLI does not name a subagent, so all that happens while one runs is taken for its doing."""
    if event.tool is Tool.SUBAGENT and event.moment is Moment.BEFORE_TOOL:
        session.keep("subagent", os.urandom(8).hex())
    elif event.tool is Tool.SUBAGENT or event.moment is Moment.PROMPT:
        session.drop("subagent")
    conversation = Conversation(home.conversations, f"{event.session} {event.subagent or session.kept('subagent')}")
    if event.has_lost_context:
        conversation.forget()
    if event.moment in (Moment.START, Moment.COMPACTION):
        conversation.claim("start")
    return conversation


def _told(event: Event, lookup: Lookup, project: Project, conversation: Conversation, session: Conversation) -> Reply:
    problem, for_agent, for_person, gaps = lookup.problem, [], [], []
    if lookup.briefing is not None and conversation.claim("briefing"):
        if lookup.briefing:
            for_agent.append(wording.briefing(lookup.briefing))
        else:
            from decisis.model.text import empty_workspace_note

            for_agent.append(wording.empty_briefing(project.workspace))
            session.claim(_gap_key(empty_workspace_note(project.workspace)))

    for subject, review in list(lookup.reviews):
        findings = [one for one in review["findings"] if one["isStrong"] and not one["isAcknowledged"]]
        if subject.topic is Topic.REVERT:
            capture.note_revert(session, [one["node"]["id"] for one in findings if one["kind"] == "GOVERNS"][:FINDINGS])
            continue
        if subject.topic is Topic.FILES:
            capture.note_dependencies(session, review["dependencies"])
        if subject.topic is Topic.PLAN and (shown := _new(findings[:FINDINGS], session, "shown ")):
            for_person.append(wording.warning(shown))
        if event.takes_context:
            for_agent += _on_findings(subject, findings, review, conversation)
        if notes := _unsaid_gaps(subject, review, session):
            gaps.append(wording.looked_in_part(subject.topic, notes))

    # If the service is not ready at the start, nothing has gone unchecked yet, and the briefing comes later.
    if problem and not (lookup.is_starting and event.moment is Moment.START):
        # A slow start is common, and must not use up the one word on a later failure.
        key = "starting" if lookup.is_starting else "problem"
        gaps += _on_problem(problem, conversation if event.takes_context else session, key)
    return _addressed(event, for_agent, for_person, gaps)


def _addressed(event: Event, for_agent: list[str], for_person: list[str], for_both: list[str]) -> Reply:
    context = "\n\n".join([*for_agent, *for_both]) if event.takes_context else ""
    return Reply(context, "\n".join([*for_person, *for_both]))


def _on_problem(problem: str, conversation: Conversation, key: str = "problem") -> list[str]:
    print(f"decisis hook: {problem}", file=sys.stderr, flush=True)
    return [wording.could_not_look(problem)] if conversation.claim(key) else []


def _on_findings(
    subject: Subject, findings: list["Told"], review: "HookReview", conversation: Conversation
) -> list[str]:
    told = _new(findings, conversation)
    untold = sum(not conversation.has(finding["key"]) for finding in findings)
    if not untold:
        for key in subject.seen:
            conversation.claim(key)
    if not told:
        return []
    # Of a text, the findings past those that were fetched are seldom strong.
    more = untold + (0 if subject.proposal else review["more"])
    advice = [wording.HOW_TO_RESPOND] if conversation.claim("advice") else []
    return ["\n".join([wording.findings(subject.topic, told, more), *advice])]


def _new(findings: list["Told"], conversation: Conversation, prefix: str = "") -> list[str]:
    descriptions: list[str] = []
    for finding in findings:
        if len(descriptions) < FINDINGS and conversation.claim(prefix + finding["key"]):
            descriptions.append(" ".join(filter(None, [finding["description"], finding["origin"]])))
    return descriptions


def _unsaid_gaps(subject: Subject, review: "HookReview", session: Conversation) -> list[str]:
    notes = [*review["notes"], *(["It is too long to be read whole."] if subject.is_cut else [])]
    return [note for note in notes if session.claim(_gap_key(note))]


def _gap_key(note: str) -> str:
    """A note that differs from an earlier one only in its figures is the same."""
    return "gap " + "".join(filter(str.isalpha, note))
