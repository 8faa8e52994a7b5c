"""Prints a node and the trees of its ancestors and descendants."""

import json
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text
from rich.tree import Tree

from decisis.cli.common import plain

# What an edge says of the node above it in the tree: when followed against its direction, and when along it.
_VERBS = {
    "LEADS_TO": ("follows from", "led to"),
    "CHOSEN": ("chosen by", "chose"),
    "REJECTED": ("rejected by", "rejected"),
    "REQUIRES": ("required by", "requires"),
    "BLOCKS": ("blocked by", "blocks"),
    "ENABLES": ("enabled by", "enables"),
    "SUPERSEDES": ("superseded by", "supersedes"),
    "INFORMED": ("informed by", "informed"),
    "CONTRADICTS": ("contradicted by", "contradicts"),
}


def print_story(node: dict[str, Any], ancestors: dict[str, Any], descendants: dict[str, Any]) -> None:
    console = Console()
    console.print(Text.assemble((plain(node["id"]), "cyan"), "  ", (plain(node["label"]), "bold")), soft_wrap=True)
    facts = [*_state(node), node["createdAt"][:10], node["workspace"], node["author"], node.get("domain")]
    console.print(Text(plain(" · ".join(filter(None, facts))), "dim"))
    for heading, text in _sections(node).items():
        if text:
            console.print(Text(f"\n{heading}", "bold"))
            lines = Text("\n".join(plain(line) for line in text.splitlines()))
            console.print(Padding(lines, (0, 0, 0, 2), expand=False))
    for heading, lineage, along in (("Ancestors", ancestors, False), ("Descendants", descendants, True)):
        if lineage["relatives"]:
            console.print()
            console.print(_tree(heading, node["id"], lineage, along))


def _state(node: dict[str, Any]) -> list[str]:
    result = node.get("outcome") or node.get("result")
    return [value.lower() for value in (node["kind"], node["status"], result) if value]


def _sections(node: dict[str, Any]) -> dict[str, str | None]:
    current = [f"{one['id']}  {one['label']}" for one in node["current"] if one["id"] != node["id"]]
    revisit = node.get("revisitAfter") and f"After {node['revisitAfter'][:10]}. {node['revisitReason'] or ''}"
    return {
        "Now current": "\n".join(map(plain, current)),
        "Superseded because": node["supersededReason"],
        "Context": node.get("context"),
        "Content": node["content"],
        "Rationale": node["rationale"],
        "Exception": node.get("exceptionType"),
        "Policy": node.get("policyApplied"),
        "Metrics": node.get("metrics") and json.dumps(node["metrics"], ensure_ascii=False),
        "Revisit": revisit,
        "Tags": ", ".join(node["tags"]),
    }


def _tree(heading: str, start: str, lineage: dict[str, Any], along: bool) -> Tree:
    """A node that is reached in several ways hangs under one of its nearest, so that it is printed once."""
    root = Tree(Text(heading, "bold"), guide_style="dim")
    branches = {start: (0, root)}
    near, far = ("from", "to") if along else ("to", "from")
    for relative in lineage["relatives"]:
        node, depth = relative["node"], relative["depth"]
        ways = [
            edge
            for edge in lineage["edges"]
            if edge[far]["id"] == node["id"] and branches.get(edge[near]["id"], (None,))[0] == depth - 1
        ]
        way = max(ways, key=lambda edge: edge["type"] == "SUPERSEDES", default=None)
        verb = _VERBS[way["type"]][along] if way else "reaches"
        state = ", ".join(word for word in _state(node) if word not in ("active", "pending"))
        line = Text.assemble(
            (f"{verb} ", "yellow"), (plain(node["id"]), "cyan"), f"  {plain(node['label'])} ", (f"({state})", "dim")
        )
        branches[node["id"]] = (depth, (branches[way[near]["id"]][1] if way else root).add(line))
    if lineage["pageInfo"]["hasNextPage"]:
        root.add(Text("and more: raise --first to see them", "dim"))
    return root
