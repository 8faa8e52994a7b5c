"""Lays out a decision as a Markdown record, in the form that adr/written.py reads."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

import yaml

from decisis.importers.adr.escaping import escape_block, escape_line
from decisis.importers.adr.written import CHOICE, KEYS, LABELS, MARKER, NO_FILE, TITLE_NUMBER, VERBS
from decisis.importers.writing.additions import day_of, time_comment
from decisis.importers.writing.style import Style
from decisis.model.records import Contents, Relation


@dataclass(frozen=True)
class Related:
    relation: Relation
    label: str
    address: str | None
    """None if it has no file in the folder."""

    def __str__(self) -> str:
        words = re.sub(r"([\\\[\]<>`*_&])", r"\\\1", " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", self.label).split()))
        target = f"[{words}]({self.address})" if self.address else f"\u201c{words}\u201d {NO_FILE}"
        return f"{VERBS[self.relation]} {target}"


@dataclass(frozen=True)
class Page:
    id: str
    number: int | None
    status: str
    """In the words to be written."""
    created_at: str
    contents: Contents
    links: list[Related]
    style: Style
    subjects: list[str]
    """They often name people, so a file has them only if somebody asked, and they are not among its `contents`."""

    @property
    def _lists(self) -> dict[str, list[str]]:
        return {**self.contents.lists, "subjects": self.subjects}

    @property
    def date(self) -> str:
        return day_of(self.created_at)

    def lines(self) -> list[str]:
        return "\n\n".join(filter(None, self._paragraphs())).split("\n")

    def _paragraphs(self) -> Iterator[str]:
        style, texts, options = self.style, self.contents.texts, self.contents.options
        if style.header == "front matter":
            yield self._front_matter()
        yield self._title()
        yield "\n".join([MARKER.format(quote(self.id, safe=":/@")), *time_comment(self.created_at)])
        if style.header != "front matter":
            yield from self._header()
        # adr-tools changes a status only if another section follows it.
        if texts["context"] or style.header == "section":
            yield from (
                "## Context and Problem Statement" if style.is_madr else "## Context",
                escape_block(texts["context"]),
            )

        reasons = [
            f"### {_option(name)}\n\n{escape_block(reason, 2)}".rstrip()
            for name, (_, reason) in options.items()
            if reason or not style.is_madr
        ]
        if style.is_madr and options:
            yield from ("## Considered Options", self._list(list(map(_option, options))))
        yield from self._decision()
        if reasons:
            yield from ("## Pros and Cons of the Options" if style.is_madr else "## Considered Options", *reasons)
        if self.links and style.header != "section":
            yield from ("## More Information" if style.is_madr else "## Links", self._list(list(map(str, self.links))))

    def _list(self, items: list[str]) -> str:
        return "\n".join(f"{self.style.bullet} {item}" for item in items)

    def _title(self) -> str:
        title = escape_line(self.contents.texts["label"])
        if self.style.title_number and self.number is not None:
            before, width, after = self.style.title_number
            return f"# {before}{self.number:0{width}}{after}{title}"
        return f"# &#{ord(title[0])};{title[1:]}" if re.match(TITLE_NUMBER, title) else f"# {title}"

    def _front_matter(self) -> str:
        lines = ["---", f"status: {self.status}", f"date: {self.date}"]
        for name, key in KEYS.items():
            if values := [escape_line(value) for value in self._lists[name]]:
                value = values[0] if name == "approvedBy" else values
                lines.append(yaml.safe_dump({key: value}, allow_unicode=True, width=math.inf).rstrip("\n"))
        return "\n".join([*lines, "---"])

    def _header(self) -> Iterator[str]:
        facts = []
        for name, label in LABELS.items():
            values = self._lists[name]
            items = [f"`{escape_line(one, '`')}`" if name == "paths" else escape_line(one, ",") for one in values]
            facts += [f"{label}: {', '.join(items)}"] if items else []
        status, date = f"Status: {self.status}", f"Date: {self.date}"
        match self.style.header:
            case "section":
                # That is where adr-tools looks for links.
                yield from (date, *facts, "## Status", self.status, *map(str, self.links))
            case "list":
                yield self._list([status, date, *facts])
            case "lines":
                yield from (status, date, *facts)
            case "table":
                yield from (f"| Status | Date |\n|:--|:--|\n| {self.status} | {self.date} |", self._list(facts))

    def _decision(self) -> Iterator[str]:
        content, rationale = self.contents.texts["content"], self.contents.texts["rationale"]
        chosen = [name for name, (is_chosen, _) in self.contents.options.items() if is_chosen]
        is_clause = len(chosen) == 1 and rationale[:1].islower() and "\n" not in rationale
        if chosen or content:
            yield "## Decision Outcome" if self.style.is_madr else "## Decision"
        for name in chosen:
            yield f'{CHOICE}"{_option(name)}"' + (f", because {escape_line(rationale)}" if is_clause else ".")
        yield re.sub(rf"\A{CHOICE}", CHOICE.replace(":", "&#58;"), escape_block(content))
        if rationale and not is_clause:
            yield from ("## Rationale", escape_block(rationale))


def _option(name: str) -> str:
    return escape_line(name, '"(?=, because)')
