"""Writes the MCP listing, and the references of the commands and the tools."""

import json
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, get_args

from pydantic.json_schema import JsonSchemaValue
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption
from typer.main import get_command

from decisis.agents.mcp.listing import FILE, build_listing
from decisis.agents.tools import GROUPS
from decisis.cli import app

MARK = "<!-- Written by scripts/generate from here on. -->\n"


class _Parameter(NamedTuple):
    name: str
    form: str
    """The name, with the values that it takes."""
    notes: str

    def __str__(self) -> str:
        return f"- {self.form}: {self.notes}\n"


def _reference(opening: str, sections: dict[str, tuple[str, list[_Parameter]]]) -> str:
    """Takes each heading's text and parameters. What several have alike is described once, after the opening."""
    shared: dict[str, _Parameter] = {}
    for one, uses in Counter(one for _, listed in sections.values() for one in listed).most_common():
        if uses > 1 and one.notes and one.name:
            shared.setdefault(one.name, one)
    parts = [f"{opening}\n", "".join(map(str, shared.values()))]
    for heading, (text, listed) in sections.items():
        own = [one for one in listed if one.notes and one not in shared.values()]
        others = ", ".join(f"`{one.name}`" if one.notes else one.form for one in listed if one not in own)
        takes = f"{'Also' if own else 'Takes'} {others}.\n" if others else ""
        parts += [f"{heading}\n\n{text}\n", "".join(map(str, own)), takes]
    return "\n".join(filter(None, parts))


def commands() -> str:
    sections = {
        f"### {name}": (
            " ".join((command.help or "").split()),
            [_flag(one) for one in command.params if isinstance(one, TyperArgument | TyperOption)],
        )
        for name, command in _leaves(get_command(app))
    }
    opening = (
        "Arguments are in capitals, in their order, and optional ones in brackets. Every command takes `--help`. "
        "These options mean the same wherever a command only names them:"
    )
    return _reference(opening, sections)


def _leaves(command: object, name: str = "") -> Iterator[tuple[str, TyperCommand]]:
    if isinstance(command, TyperCommand):
        yield name.strip(), command
    elif isinstance(command, TyperGroup):
        for word, inner in command.commands.items():
            yield from _leaves(inner, f"{name} {word}")


def _flag(one: TyperArgument | TyperOption) -> _Parameter:
    annotation = one.type_descriptor.annotation
    [type] = get_args(annotation) or [annotation]
    choices = "|".join(type).lower() if issubclass(type, StrEnum) else ""
    notes = [one.help]
    if isinstance(one, TyperArgument):
        word = (choices or str(one.name).upper()) + "..." * (one.nargs < 0)
        return _Parameter("", f"`{word}`" if one.required else f"`[{word}]`", one.help or "")
    if one.required:
        notes.append("Required.")
    elif one.secondary_opts and one.default is not None:
        notes.append(f"Default: `{(one.opts if one.default else one.secondary_opts)[0]}`.")
    elif one.default:
        notes.append(f"Default: {str(one.default).lower()}.")
    plain = {int: "N", float: "NUMBER", Path: "PATH"}.get(type, "TEXT")
    value = one.metavar or choices or (plain if one.min is None else f"{one.min}..{one.max or ''}")
    names = "/".join(sorted([*one.opts, *one.secondary_opts], key=len))
    return _Parameter(one.opts[0], f"`{names}`" if one.is_flag else f"`{names}={value}`", " ".join(filter(None, notes)))


def tools() -> str:
    sections = {
        f"### {tool.name}": (
            f"*{'Reads' if tool.read_only else 'Writes'}; group `{name}`.* {tool.description}",
            list(_parameters(tool.parameters.input_schema())),
        )
        for name, group in GROUPS.items()
        for tool in group.tools
    }
    opening = (
        "A parameter takes text unless it says otherwise, and those in bold are required. "
        "These mean the same wherever a tool only names them:"
    )
    return _reference(opening, sections)


def _parameters(schema: JsonSchemaValue, prefix: str = "") -> Iterator[_Parameter]:
    for name, member in schema["properties"].items():
        form = f"**`{prefix}{name}`**" if name in schema.get("required", ()) else f"`{prefix}{name}`"
        default = f"default {json.dumps(member['default'])}" if "default" in member else ""
        facts = ", ".join(filter(None, (_takes(member), default)))
        yield _Parameter(prefix + name, f"{form} ({facts})" if facts else form, member.get("description", ""))
        if "properties" in (inner := member.get("items", member)):
            yield from _parameters(inner, f"{name}.")


def _takes(member: JsonSchemaValue) -> str:
    if "enum" in member:
        return f"`{'|'.join(member['enum'])}`"
    if "maximum" in member:
        return f"{member['minimum']}..{member['maximum']}"
    if "maxLength" in member:
        return f"{member.get('minLength', 1)}..{member['maxLength']:,} characters"
    is_plain = member["type"] == "string" or (member["type"] == "boolean" and "default" in member)
    return "" if is_plain else str(member["type"]).replace("array", "list")


def files() -> dict[Path, str]:
    """Each file as it should be. A page keeps what stands above the mark."""
    pages = {Path("docs/cli.md"): commands(), Path("docs/agents.md"): tools()}
    return {FILE: build_listing()} | {
        page: f"{page.read_text(encoding='utf-8').partition(MARK)[0]}{MARK}\n{reference}"
        for page, reference in pages.items()
    }
