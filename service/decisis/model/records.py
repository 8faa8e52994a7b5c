"""A record is what a file states about one decision. This is the form in which a client tells the service of it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

from pydantic import Field

from decisis.model.enums import Result, Status
from decisis.model.errors import Invalid
from decisis.model.fields import DEFAULT_IMPORTANCE
from decisis.model.limits import Input, Label, Name, Text
from decisis.model.text import label_and_content

TEXTS = ("context", "content", "rationale")
MARKED = "id:"
"""Begins the key of an outcome whose file holds its id."""


def digest(value: object) -> str:
    """Digests are stored, so this must never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def outcome_digest(result: str | None, notes: str | None) -> str:
    return digest([result, trimmed(notes)])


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
    outcomes: dict[str, str] = Field(default_factory=dict)
    """The `outcome_digest` of each, by its key."""


class Standing(Input):
    """What a record says of the weight and the fate of its decision. The names are those of the decision's fields."""

    sets_precedent: bool | None = None
    importance: int | None = Field(None, ge=1, le=10)
    policy_applied: Label | None = None
    exception_type: Label | None = None
    rejection_reason: Text | None = None
    superseded_reason: Text | None = None

    def stated(self) -> dict[str, str | int]:
        return {name: value for name, value in self.model_dump(by_alias=True).items() if value}


STANDING_FIELDS = frozenset(Standing().model_dump(by_alias=True))


def standing_of(decision: Mapping[str, object]) -> dict[str, str | int]:
    """What a file has to state of a decision's standing, which is all that holds and is not the default."""
    holds = {
        "importance": decision.get("importance") != DEFAULT_IMPORTANCE,
        "exceptionType": decision.get("isException"),
        "rejectionReason": decision.get("status") == Status.REJECTED,
    }
    values = {name: decision.get(name) for name in STANDING_FIELDS if holds.get(name, True)}
    values |= {name: trimmed(value).strip() for name, value in values.items() if isinstance(value, str)}
    return {name: value for name, value in values.items() if value and isinstance(value, str | int)}


class StatedOutcome(Input):
    key: Text
    result: Result | None = None
    notes: Text = ""
    created_at: datetime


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
    standing: Standing = Field(default_factory=Standing)
    outcomes: list[StatedOutcome] = Field(default_factory=list)
    links: list[OutlineLink] = Field(default_factory=list)
    is_asked_for: bool = True


class AbsentFile(Input):
    """AbsentFileInput in server/graphql/sync.py describes the fields."""

    path: Text
    branch: Text | None = None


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
