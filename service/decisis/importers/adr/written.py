"""Reads a record that `decisis adr write` made. Its layout is known, so no text in it is taken for anything else."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

import yaml

from decisis.importers.adr.escaping import unescape_block, unescape_line
from decisis.importers.adr.links import Mention
from decisis.importers.adr.markdown import Page
from decisis.importers.adr.record import Adr, Setting, read_adr
from decisis.importers.common.records import Reading, Record
from decisis.model.limits import NAME_LENGTH
from decisis.model.records import Relation

MARKER = "<!-- decisis-id: {} -->"
LABELS = {
    "participants": "Deciders",
    "approvedBy": "Approved by",
    "tags": "Tags",
    "paths": "Paths",
    "subjects": "Subjects",
}
KEYS = {
    "participants": "decision-makers",
    "approvedBy": "approved-by",
    "tags": "tags",
    "paths": "paths",
    "subjects": "subjects",
}
VERBS = {Relation.SUPERSEDES: "Supersedes", Relation.CITES: "Informed by", Relation.INFORMS: "Informs"}
NO_FILE = "(in Decisis only)"
TITLE_NUMBER = r"(?:(?i:ADR)[-_ ]?)?\d+(?:[.:]| [-\u2013\u2014]) "
CHOICE = "Chosen option: "

_TITLE = ("# ", "#\u00a0")
_MARKER = re.compile(MARKER.format(r"(\S+)"))
_LABELLED = re.compile(rf"(?:[*-] )?({'|'.join(LABELS.values())}): (.+)")
_STATUS_OR_DATE = re.compile(r"(?:[*-] )?(?:Status|Date):.*|\|.*")
_LINK = re.compile(rf"(?:[*-] )?({'|'.join(VERBS.values())}) (?:\[(?:\\.|[^\\\]])*\]\((\S+)\)|.* {re.escape(NO_FILE)})")
_CHOICE = re.compile(rf'{CHOICE}"(.+?)"(?:, because\s+(.+)|\.?)', re.DOTALL)
_PARTS = {
    "Status": "status",
    "Context": "context",
    "Context and Problem Statement": "context",
    "Decision": "decision",
    "Decision Outcome": "decision",
    "Rationale": "rationale",
    "Considered Options": "options",
    "Pros and Cons of the Options": "options",
    "Links": "links",
    "More Information": "links",
}


def written_id(lines: list[str]) -> str | None:
    """Returns the id in the comment that stands between the title and the first section."""
    has_title = False
    for line in lines:
        if line.startswith(("## ", "```")):
            break
        has_title = has_title or line.startswith(_TITLE)
        if has_title and (found := _MARKER.fullmatch(line.strip())):
            id = unquote(found[1])
            return id if len(id) <= NAME_LENGTH and not re.search("[\x00-\x1f\x7f-\x9f]", id) else None
    return None


def read_written(reading: Reading, record: Record, page: Page, setting: Setting) -> Adr | str:
    """The general reader gets the rest of the page: the status, the date and whatever people added."""
    parts = _Parts(list(page.lines))
    parts.take()
    adr = read_adr(reading, record, Page(parts.rest, page.origins), setting)
    if isinstance(adr, Adr):
        record.id = written_id(page.lines)
        record.fields |= {"context": "", "rationale": "", **parts.fields, "content": "\n\n".join(parts.content)}
        record.chosen, *record.also_chosen = parts.chosen or [""]
        record.rejected = [name for name in parts.options if name not in parts.chosen]
        record.reasons = {name: reason for name, reason in parts.options.items() if reason}
        adr.mentions += parts.mentions
    return adr


@dataclass
class _Parts:
    rest: list[str]
    """The page's lines. Each that is taken is left blank, so that the others keep their numbers."""
    fields: dict[str, str | list[str]] = field(default_factory=dict)
    content: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    chosen: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def take(self) -> None:
        marker = next(at for at, line in enumerate(self.rest) if _MARKER.fullmatch(line.strip()))
        title = max((at for at in range(marker) if self.rest[at].startswith(_TITLE)), default=0)
        self.fields["label"] = unescape_line(re.sub(f"^{TITLE_NUMBER}", "", self.rest[title][2:].strip()))
        self.rest[title], self.rest[marker] = "# Written by Decisis", ""
        self._front_matter(title)
        starts = [at for at in range(marker, len(self.rest)) if self.rest[at].startswith("## ")]
        ends = [*starts, len(self.rest)]
        self._header(range(title + 1, ends[0]))
        for start, end in zip(starts, ends[1:], strict=True):
            self._section(start, range(start + 1, end))

    def _cut(self, span: range) -> list[str]:
        lines = self.rest[span.start : span.stop]
        self.rest[span.start : span.stop] = [""] * len(span)
        return lines

    def _keep(self, lines: list[str]) -> None:
        if text := "\n".join(lines).strip():
            self.content.append(text)

    def _front_matter(self, end: int) -> None:
        starts = [at for at in range(end) if re.match(r"\w|---", self.rest[at])]
        names = {key: name for name, key in KEYS.items()}
        for span in map(range, starts, starts[1:]):
            key = self.rest[span.start].partition(":")[0]
            try:
                value = key in names and yaml.load("\n".join(self.rest[span.start : span.stop]), yaml.BaseLoader)[key]
            except (yaml.YAMLError, RecursionError, TypeError, KeyError):
                continue
            if key == KEYS["approvedBy"]:
                if isinstance(value, str):
                    self.fields["approvedBy"] = unescape_line(value)
                    self._cut(span)
            elif isinstance(value, list) and all(isinstance(item, str) for item in value):
                self.fields[names[key]] = [unescape_line(item) for item in value]
                self._cut(span)

    def _header(self, span: range) -> None:
        names = {label: name for name, label in LABELS.items()}
        for at in span:
            if found := _LABELLED.fullmatch(self.rest[at].rstrip()):
                name = names[found[1]]
                items = re.findall("`([^`]+)`", found[2]) if name == "paths" else re.split(r",\s*", found[2])
                if values := [unescape_line(item) for item in items if item]:
                    self.fields[name] = unescape_line(found[2]) if name == "approvedBy" else values
                    self.rest[at] = ""
        self._keep([line for line in self._without_links(span) if not _STATUS_OR_DATE.fullmatch(line)])

    def _without_links(self, span: range) -> list[str]:
        relations = {verb: relation for relation, verb in VERBS.items()}
        for at in span:
            if found := _LINK.fullmatch(self.rest[at].rstrip()):
                self.mentions += [Mention(relations[found[1]], at + 1, found[2], None)] if found[2] else []
                self.rest[at] = ""
        return self.rest[span.start : span.stop]

    def _section(self, heading: int, span: range) -> None:
        match part := _PARTS.get(self.rest[heading][3:].strip()):
            case "context" | "rationale":
                texts = (str(self.fields.get(part, "")), unescape_block(self._cut(span)))
                self.fields[part] = "\n\n".join(filter(None, texts))
            case "decision":
                self._decision(self._cut(span))
            case "options":
                self._options(self._cut(range(heading, span.stop))[1:])
            case "status":
                self._keep([line for line in self._without_links(span) if line.strip()][1:])
            case "links":
                if any(line.strip() for line in self._without_links(span)):
                    self._keep(self.rest[heading : span.stop])
            case _:
                self._keep(self.rest[heading : span.stop])

    def _decision(self, lines: list[str]) -> None:
        while (start := next((at for at, line in enumerate(lines) if line.strip()), None)) is not None:
            end = next((at for at in range(start, len(lines)) if not lines[at].strip()), len(lines))
            if not (found := _CHOICE.fullmatch("\n".join(lines[start:end]).rstrip())):
                break
            self.chosen.append(unescape_line(found[1]))
            if found[2]:
                self.fields["rationale"] = unescape_line(found[2])
            lines = lines[end:]
        self.content += filter(None, [unescape_block(lines)])

    def _options(self, lines: list[str]) -> None:
        starts = [at for at, line in enumerate(lines) if line.startswith("### ")]
        ends = [*starts, len(lines)]
        items = [line for line in lines[: ends[0]] if re.match(r"[*+-] +\S", line)]
        self.options = {unescape_line(item[2:].strip()): "" for item in items} | self.options
        self._keep([line for line in lines[: ends[0]] if line not in items])
        for start, end in zip(starts, ends[1:], strict=True):
            self.options[unescape_line(lines[start][4:].strip())] = unescape_block(lines[start + 1 : end], 2)
