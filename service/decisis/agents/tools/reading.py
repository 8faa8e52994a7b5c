"""Gives an agent the whole text of a node, a page at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Final

from decisis.agents.tools.formatting import inline, lines, notes_of, whole_id
from decisis.agents.tools.tool import Caller, Reply
from decisis.client import operations, results
from decisis.client.revisions import revision_heading, revision_lines
from decisis.model.errors import Invalid, NotFound
from decisis.model.limits import json_text
from decisis.model.states import result_of
from decisis.model.text import headline

# Codex cuts a tool's answer at about 10,000 bytes.
_PAGE_BYTES = 7_000
_LINE = re.compile(r".{1,1000}(?:\s|$)|.{1,1000}")
_HEADING = re.compile(r" {0,3}(#{1,6}) (.{1,500})")
_NAMED_SECTIONS = 30
_REVISIONS = 100
_DETAILS: Final = (
    "query",
    "expected",
    "actual",
    "impact",
    "participants",
    "approvedBy",
    "subjects",
    "tags",
    "supersededReason",
    "rejectionReason",
    "revisitReason",
    "metrics",
)


@dataclass(frozen=True)
class _Line:
    text: str
    heading: str = ""
    level: int = 0
    """Our own headings have level 1, and those in the stored text are below them."""


async def read_page(caller: Caller, id: str, section: str | None, number: int) -> Reply:
    node = (await caller.ask(operations.WHOLE_TEXT, id=id))["node"]
    if node is None:
        raise NotFound(f"No node has the id {id}. Take one from find_precedent or recall.")
    whole = list(_lines_of(node))
    if section and _plain(section) == "revisions":
        whole += await _revisions(caller, id)
    headings = list(dict.fromkeys(headline(line.heading, 60) for line in whole if line.heading))
    named = " | ".join(headings[:_NAMED_SECTIONS]) + (" | and more" if len(headings) > _NAMED_SECTIONS else "")
    shown = _section(whole, section) if section else whole
    if section and not shown:
        raise Invalid(f"{id} has no section {section[:100]!r}. Pass page=1, or one of: {named}.")
    pages = _pages(shown)
    if number > len(pages):
        raise Invalid(f"There is no page {number}. The last is {len(pages)}.")

    text = lines(
        f"# {inline(node['label'])}",
        f"ID: {whole_id(id)}",
        f"Sections: {inline(named)}" if number == 1 and len(pages) > 1 and not section else None,
        *pages[number - 1],
        f"Page {number} of {len(pages)}."
        + (f" Repeat this call with page={number + 1}." if number < len(pages) else ""),
    )
    return Reply(text, {"id": id, "page": number, "pages": len(pages), "sections": headings[:_NAMED_SECTIONS]})


def _lines_of(node: results.WholeText) -> Iterator[_Line]:
    parts = {
        "Context": _quoted(node.get("context")),
        "Decided" if node["kind"] == "DECISION" else "Text": _quoted(node["content"]),
        "Rationale": _quoted(node["rationale"]),
        "Options": [line for weighed in node.get("options", ()) for line in _option(weighed)],
        "Outcomes": [line for outcome in node.get("outcomes", ()) for line in _outcome(outcome)],
        "Details": [line for name in _DETAILS if name in node for line in _detail(name, node[name])],
    }
    for heading, body in parts.items():
        if body:
            yield _Line(f"## {heading}", heading, 1)
            yield from body


async def _revisions(caller: Caller, id: str) -> list[_Line]:
    node = (await caller.ask(operations.HISTORY, id=id, first=_REVISIONS))["node"]
    history, shown = node["history"] if node else [], [_Line("## Revisions", "Revisions", 1)]
    for revision in history:
        shown.append(_Line(f"### {inline(revision_heading(revision))}", level=2))
        shown += [_Line(f"> {inline(line)}") for line in revision_lines(revision)]
    if history and history[-1]["revision"] > 1:
        shown.append(_Line("`decisis history` lists the earlier ones."))
    return shown


def _option(weighed: results.WholeTextOptions) -> list[_Line]:
    option, verdict = weighed["option"], "Chosen" if weighed["chosen"] else "Rejected"
    heading = _Line(f"### {verdict}: {inline(option['label'])}", option["label"], 2)
    return [heading, *_quoted(option["content"], 2), *_quoted(option["rationale"], 2)]


def _outcome(outcome: results.Node) -> list[_Line]:
    heading = _Line(f"### {outcome['createdAt'][:10]} {result_of(outcome)}".rstrip(), level=2)
    return [
        heading,
        *_quoted(notes_of(outcome), 2),
        *_quoted(outcome["rationale"], 2),
        *_detail("metrics", outcome["metrics"]),
    ]


def _detail(name: str, value: object) -> list[_Line]:
    if value in (None, "", []):
        return []
    return _quoted(f"{name}: {value if isinstance(value, str) else json_text(value)}", 2)


def _quoted(text: str | None, level: int = 1) -> list[_Line]:
    """Keeps the lines and their indentation. A line that is too long for a page is continued on the next line."""
    quoted, in_code = [], False
    for line in (text or "").splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if not in_code and (heading := _HEADING.fullmatch(line.rstrip())):
            quoted.append(_Line(f"> {inline(line)}", heading[2].strip(), level + len(heading[1])))
        elif line.strip():
            indent = " " * min(40, len(line) - len(line.lstrip()))
            quoted += [_Line(f"> {indent}{inline(piece)}") for piece in _LINE.findall(line.strip())]
    return quoted


def _section(whole: list[_Line], name: str) -> list[_Line]:
    """Returns what stands under every heading of that name, or else under the first that holds the name."""
    wanted = _plain(name)
    starts = [index for index, line in enumerate(whole) if line.heading and _plain(line.heading) == wanted]
    starts = starts or [index for index, line in enumerate(whole) if wanted and wanted in _plain(line.heading)][:1]
    return [whole[index] for index in sorted({index for start in starts for index in _span(whole, start)})]


def _span(whole: list[_Line], start: int) -> list[int]:
    later = range(start + 1, len(whole))
    return [start, *takewhile(lambda index: not 0 < whole[index].level <= whole[start].level, later)]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def _pages(shown: list[_Line]) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    room = _PAGE_BYTES
    for line in shown:
        size = len(line.text.encode()) + 1
        if size > room:
            pages.append([])
            room = _PAGE_BYTES
        pages[-1].append(line.text)
        room -= size
    return pages
