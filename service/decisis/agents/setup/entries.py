"""Adds and removes our entries in a parsed file. An entry that is there already keeps what its user has changed."""

import re
import shlex
from collections.abc import Iterator
from typing import TypeVar

from decisis.agents.hooks.events import Moment
from decisis.agents.setup.agents import Agent
from decisis.agents.setup.json_document import JsonDocument, Steps
from decisis.agents.setup.toml_document import TomlDocument

Document = JsonDocument | TomlDocument
T = TypeVar("T")

_SERVER = "decisis"
_RUNS_HOOK = re.compile(r"""(^|[\s/'"])decisis['"]? hook([\s;]|$)""")
# Only the machine on which it was written can use a full path, so it is replaced by the present one.
_FULL_PATH = re.compile(r"/.*/decisis")
_AS_WRITTEN = re.compile(r"(decisis|/\S*/decisis|'/.*/decisis') hook(; exit 0| \|\| echo \{\})?")


def add_server(document: Document, agent: Agent, program: str) -> None:
    steps = [agent.servers_key, _SERVER]
    server = _get(document, steps, dict)
    if server is None:
        _add(document, steps, agent.server(program))
    elif server.get("command") != program and _FULL_PATH.fullmatch(str(server.get("command"))):
        document.replace([*steps, "command"], program)


def remove_server(document: Document, agent: Agent) -> None:
    if _get(document, [agent.servers_key, _SERVER], dict) is not None:
        document.remove([agent.servers_key, _SERVER])


def add_hooks(document: Document, agent: Agent, program: str, asks: bool | None) -> None:
    """`asks` is whether to subscribe to the end of a turn. With None, an earlier choice stays."""
    for key, value in agent.hooks_file_defaults.items():
        if _get(document, [key], object) is None:
            document.add([key], value)
    if asks is None:
        ours = {moment: list(_our_hooks(document, event)) for event, moment in agent.adapter.events.items()}
        is_set_up = any(runs.endswith(agent.guard) for _, runs in ours[Moment.PROMPT])
        asks = bool(ours[Moment.END]) or not is_set_up
    command = shlex.join([program, "hook"]) + agent.guard
    for event, entry in agent.hooks(command).items():
        if agent.adapter.events[event] is Moment.END and not asks:
            _remove_hooks_of(document, event)
        elif found := list(_our_hooks(document, event)):
            for steps, runs in found:
                _update_hook(document, steps, runs, command, entry.get("matcher"))
        else:
            _add(document, ["hooks", event, -1], entry)


def _update_hook(document: Document, steps: Steps, runs: str, command: str, matcher: object) -> None:
    if runs == command or not (written := _AS_WRITTEN.fullmatch(runs)):
        return
    has_guard = bool(written[2])
    if written[1] != "decisis":
        document.replace([*steps, "command"], command)
    elif not has_guard:
        document.replace([*steps, "command"], f"decisis hook{command.rpartition(' hook')[2]}")
    # An entry without the guard is from before the hook read plans and commands.
    place = [*steps[:3], "matcher"]
    if not has_guard and matcher and _get(document, place, str) and _is_alone(document, steps):
        document.replace(place, str(matcher))


def remove_hooks(document: Document, agent: Agent) -> None:
    removed = [_remove_hooks_of(document, event) for event in agent.adapter.events]
    if any(removed) and document.value == agent.hooks_file_defaults:
        for key in agent.hooks_file_defaults:
            document.remove([key])


def _remove_hooks_of(document: Document, event: str) -> bool:
    ours = list(_our_hooks(document, event))
    for steps, _ in reversed(ours):
        document.remove(steps[:3] if _is_alone(document, steps) else steps)
    return bool(ours)


def _is_alone(document: Document, hook: Steps) -> bool:
    """Whether no other hook shares its entry."""
    return len(hook) == 3 or len(_get(document, hook[:-1], list) or []) == 1


def _our_hooks(document: Document, event: str) -> Iterator[tuple[Steps, str]]:
    """Where each is, and its command."""
    for index in range(len(_get(document, ["hooks", event], list) or [])):
        entry: Steps = ["hooks", event, index]
        group = _get(document, [*entry, "hooks"], list)
        for steps in [entry] if group is None else [[*entry, "hooks", place] for place in range(len(group))]:
            command = _get(document, [*steps, "command"], str) or ""
            words = [command, *(_get(document, [*steps, "args"], list) or [])]
            if _RUNS_HOOK.search(" ".join(map(str, words))):
                yield steps, command


def _get(document: Document, steps: Steps, kind: type[T]) -> T | None:
    """Returns None if a key is missing. Raises ValueError if a value on the way is of the wrong kind."""
    value: object = document.value
    for depth, step in enumerate(steps):
        if isinstance(step, int):
            value = _expect(value, list, steps[:depth])[step]
        elif step in (members := _expect(value, dict, steps[:depth])):
            value = members[step]
        else:
            return None
    return _expect(value, kind, steps)


def _expect(value: object, kind: type[T], steps: Steps) -> T:
    if not isinstance(value, kind):
        name = {"dict": "an object", "list": "a list", "str": "a string"}[kind.__name__]
        raise ValueError(f"{'.'.join(map(str, steps)) or 'its content'} should be {name}")
    return value


def _add(document: Document, steps: Steps, value: object) -> None:
    """Creates the objects and arrays on the way that are missing."""
    if _get(document, steps[:-1], object) is None:
        _add(document, steps[:-1], {steps[-1]: value} if isinstance(steps[-1], str) else [value])
    else:
        document.add(steps, value)
