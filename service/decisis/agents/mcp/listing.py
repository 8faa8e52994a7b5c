"""What the server says of itself and of its tools.

listing.json is written from the tools by scripts/generate. Reading it takes no time, and building it would
take longer than a client waits.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NotRequired, TypedDict

from decisis.model.errors import Invalid

NAME = "decisis"
_CORE = "core"
FILE = Path(__file__).with_name("listing.json")


class Listed(TypedDict):
    name: str
    description: str
    inputSchema: NotRequired[dict[str, object]]
    """Of a tool, and not of a prompt."""


@dataclass(frozen=True)
class Listing:
    instructions: str
    tools: list[Listed]
    prompts: list[Listed]


def read_listing(groups: Iterable[str] | None = None) -> Listing:
    """Lists the given tool groups, or all. Of a tool in two groups, the one with all its parameters is listed."""
    written = json.loads(FILE.read_text(encoding="utf-8"))
    known = written["groups"]
    chosen = (
        [name for name in known if name != _CORE] if groups is None else [group.strip().lower() for group in groups]
    )
    if unknown := [group for group in chosen if group not in known]:
        raise Invalid(f"There is no group of tools named {unknown[0]!r}. Choose from: {', '.join(known)}.")
    offered = [group for name, group in known.items() if name in chosen]
    return Listing(
        " ".join([*(group["instructions"] for group in offered), written["caution"]]),
        list({tool["name"]: tool for group in offered for tool in group["tools"]}.values()),
        list({prompt["name"]: prompt for group in offered for prompt in group["prompts"]}.values()),
    )


def build_listing() -> str:
    """The text of listing.json."""
    from decisis.agents.tools import CAUTION, CORE, GROUPS

    groups = {
        name: {
            "instructions": group.instructions,
            "tools": [
                {
                    "name": tool.name,
                    "description": tool.description,
                    "inputSchema": tool.parameters.input_schema(without=group.unlisted),
                    "annotations": {
                        "readOnlyHint": tool.read_only,
                        "idempotentHint": tool.idempotent,
                        "destructiveHint": tool.destructive,
                        "openWorldHint": False,
                    },
                }
                for tool in group.tools
            ],
            "prompts": [
                {
                    "name": tool.name,
                    "description": tool.description.partition(". ")[0] + ".",
                    "arguments": [
                        {"name": name, "description": member["description"], "required": False}
                        for name, member in tool.parameters.input_schema()["properties"].items()
                    ],
                }
                for tool in group.prompts
            ],
        }
        for name, group in {_CORE: CORE, **GROUPS}.items()
    }
    return json.dumps({"caution": CAUTION, "groups": groups}, indent=1, ensure_ascii=False) + "\n"
