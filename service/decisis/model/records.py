"""A record is what a file states about one decision. This is the form in which a client tells the service of it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from pydantic import Field

from decisis.model.enums import Status
from decisis.model.errors import Invalid
from decisis.model.limits import Input, Name, Text
from decisis.model.text import label_and_content

TEXTS = ("context", "content", "rationale")


def digest(value: object) -> str:
    """Digests are stored, so this must never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


class Relation(StrEnum):
    """What a record says of another."""

    CITES = "CITES"
    INFORMS = "INFORMS"
    SUPERSEDES = "SUPERSEDES"
    SUPERSEDED_BY = "SUPERSEDED_BY"


class Said(Input):
    """A record's values as digests, which are enough to tell what has changed."""

    digests: dict[str, str] = Field(default_factory=dict)
    """By field. A key of the metadata is `metadata.KEY`, and an empty value is left out."""
    options: dict[str, bool] = Field(default_factory=dict)
    """Whether each was chosen, by the digest of its text."""
    reasons: dict[str, str] = Field(default_factory=dict)
    """The digest of an option's reason, by that of its text."""


class OutlineLink(Input):
    relation: Relation
    target: int
    line: int = 1


class Outline(Input):
    """A record without its texts. RecordInput in server/graphql/sync.py describes the fields."""

    file: Text
    line: int = 1
    source: Text
    collection: Text
    name: Text
    number: Text | None = None
    id: Name | None = None
    label: Text
    status: Status = Status.ACTIVE
    status_text: Text | None = None
    date: Text | None = None
    said: Said
    links: list[OutlineLink] = Field(default_factory=list)
    is_asked_for: bool = True


@dataclass(frozen=True, order=True)
class Fault:
    line: int
    message: str
    file: str = ""
    """This is set when several files are read at once."""


class FileRefused(Invalid):
    def __init__(self, name: str, faults: Sequence[Fault]) -> None:
        count = "1 fault" if len(faults) == 1 else f"{len(faults):,} faults"
        each = [
            Invalid(f"{fault.file or name}, line {fault.line}: {fault.message}", ["line", fault.line])
            for fault in sorted(faults, key=lambda fault: (fault.file, fault))
        ]
        super().__init__(f"{name} has {count}, so nothing was imported.", others=each)


def trimmed(text: str | None) -> str:
    """Returns what a file keeps of a text, which is all but the kind of its line endings and the blanks around it."""
    text = re.sub(r"\r\n?", "\n", text or "").rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


@dataclass(frozen=True)
class Contents:
    """What a decision and its file have in common, in a form in which the two can be compared."""

    texts: dict[str, str]
    lists: dict[str, list[str]]
    options: dict[str, tuple[bool, str]]
    """Whether each was chosen, and its reason."""

    @classmethod
    def of(cls, fields: Mapping[str, object], weighed: Iterable[tuple[str, str | None, bool, str | None]]) -> Self:
        """Each option is its label, its content, whether it was chosen, and its reason."""

        def names(field: str) -> list[str]:
            given = value if isinstance(value := fields.get(field), list) else [value or ""]
            return [name for item in given if (name := str(item).strip())]

        options: dict[str, tuple[bool, str]] = {}
        for label, content, is_chosen, reason in weighed:
            # The content is either the whole of a long name, or a description.
            if content and trimmed(content) and label_and_content(content)["label"] == label:
                label, content = content, None
            was_chosen, earlier = options.get(name := trimmed(label).strip(), (False, ""))
            reasons = filter(None, (earlier, trimmed(content), trimmed(reason)))
            options[name] = is_chosen or was_chosen, "\n\n".join(reasons)
        texts = {name: trimmed(str(fields.get(name) or "")) for name in ("label", *TEXTS)}
        lists = {name: names(name) for name in ("participants", "approvedBy", "tags", "paths")}
        lists["tags"] = list({tag.lower(): tag for tag in reversed(lists["tags"])}.values())[::-1]
        return cls(texts | {"label": texts["label"].strip()}, lists, options)

    def differences(self, other: Self) -> list[str]:
        """Names the fields that differ. The order of a list does not count."""
        return [
            *(name for name, text in self.texts.items() if text != other.texts[name]),
            *(name for name, items in self.lists.items() if set(items) != set(other.lists[name])),
            *(["options"] if self.options != other.options else []),
        ]
