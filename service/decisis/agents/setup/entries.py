"""Adds and removes our entries in a parsed file. An entry that is there already keeps what its user has changed."""

import re
import shlex
from collections.abc import Iterator
from typing import TypeVar

from decisis.agents.setup.agents import Agent
from decisis.agents.setup.json_document import JsonDocument, Steps
from decisis.agents.setup.toml_document import TomlDocument

Document = JsonDocument | TomlDocument
T = TypeVar("T")

_SERVER = "decisis"
_RUNS_HOOK = re.compile(r"""(^|[\s/'"])decisis['"]? hook(\s|$)""")
# Only the machine on which it was written can use a full path, so it is replaced by the present one.
_FULL_PATH = re.compile(r"/.*/decisis")
_HOOK_BY_FULL_PATH = re.compile(r"(/\S*/decisis|'/.*/decisis') hook")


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


def add_hooks(document: Document, agent: Agent, program: str) -> None:
    command = shlex.join([program, "hook"])
    for key, value in agent.hooks_file_defaults.items():
        if _get(document, [key], object) is None:
            document.add([key], value)
    for event, entry in agent.hooks(command).items():
        ours = list(_our_hooks(document, event))
        for steps, runs in ours:
            if runs != command and _HOOK_BY_FULL_PATH.fullmatch(runs):
                document.replace([*steps, "command"], command)
        if not ours:
            _add(document, ["hooks", event, -1], entry)


def remove_hooks(document: Document, agent: Agent) -> None:
    for event in _get(document, ["hooks"], dict) or {}:
        for steps, _ in reversed(list(_our_hooks(document, event)) if event in agent.adapter.events else []):
            is_alone_in_group = len(steps) > 3 and len(_get(document, steps[:-1], list) or []) == 1
            document.remove(steps[:3] if is_alone_in_group else steps)
            if document.value == agent.hooks_file_defaults:
                for key in agent.hooks_file_defaults:
                    document.remove([key])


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
