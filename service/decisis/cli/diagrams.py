"""Renders a diagram as Mermaid or DOT, escaping stored text."""

import re
import textwrap

from decisis.client.lineage import Diagram, Node, caption_of

_SHAPES = {
    "GOAL": ('(["', '"])', "ellipse"),
    "DECISION": ('["', '"]', "box"),
    "OPTION": ('[/"', '"/]', "parallelogram"),
    "ACTION": ('>"', '"]', "cds"),
    "OUTCOME": ('{{"', '"}}', "hexagon"),
    "LEARNING": ('[["', '"]]', "folder"),
}
_OTHER_SHAPE = '("', '")', "note"
_DOTTED = ("INFORMED", "REJECTED", "CONTRADICTS", "BLOCKS", "WOULD_SUPERSEDE")


def as_mermaid(diagram: Diagram) -> str:
    names, lines = _names(diagram), ["flowchart LR"]
    for id, node in diagram.nodes.items():
        opening, closing, _ = _SHAPES.get(node["kind"], _OTHER_SHAPE)
        text = "<br>".join(re.sub(r"[^\w ,.·…-]|_", lambda sign: f"#{ord(sign[0])};", line) for line in _lines(node))
        lines.append(f"  {names[id]}{opening}{text}{closing}")
    for link in diagram.links:
        arrow = "==>" if link.type == "SUPERSEDES" else "-.->" if link.type in _DOTTED else "-->"
        cause, effect = link.cause_and_effect
        lines.append(f"  {names[cause]} {arrow}|{link.verb}| {names[effect]}")
    for index, fold in enumerate(diagram.folds):
        ends = [names[fold.of], f'more{index}("{fold.label}")'][:: 1 if fold.layer > 0 else -1]
        lines.append("  " + " -.- ".join(ends))
    return "\n".join([*lines, f"  style {names[diagram.centre]} stroke-width:3px"])


def as_dot(diagram: Diagram) -> str:
    names, lines = _names(diagram), ["digraph lineage {", "  rankdir=LR"]
    for id, node in diagram.nodes.items():
        text = "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in _lines(node))
        shape, bold = _SHAPES.get(node["kind"], _OTHER_SHAPE)[2], " penwidth=3" if id == diagram.centre else ""
        lines.append(f'  {names[id]} [label="{text}" shape={shape}{bold}]')
    for link in diagram.links:
        cause, effect = link.cause_and_effect
        style = "bold" if link.type == "SUPERSEDES" else "dashed" if link.type in _DOTTED else "solid"
        lines.append(f'  {names[cause]} -> {names[effect]} [label="{link.verb}" style={style}]')
    for index, fold in enumerate(diagram.folds):
        ends = [names[fold.of], f"more{index}"][:: 1 if fold.layer > 0 else -1]
        lines += [f'  more{index} [label="{fold.label}" shape=plain]', f"  {' -> '.join(ends)} [style=dotted dir=none]"]
    return "\n".join([*lines, "}"])


def _names(diagram: Diagram) -> dict[str, str]:
    return {id: f"n{index}" for index, id in enumerate(diagram.nodes)}


def _lines(node: Node) -> list[str]:
    label = "".join(letter if letter.isprintable() else " " for letter in node["title"])
    return [caption_of(node), *textwrap.wrap(label, 30, max_lines=3, placeholder=" …")]
