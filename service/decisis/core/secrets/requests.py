"""Takes the secrets out of a request before anything is made of it, such as a headline or a fingerprint."""

import asyncio
import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, is_dataclass
from functools import lru_cache

from pydantic.alias_generators import to_camel

from decisis.core.secrets.erased import ERASED, Erased, erased_in
from decisis.core.secrets.redactor import Redactor
from decisis.core.secrets.shapes import are_rules_loaded
from decisis.model.errors import FieldPath, Invalid, Refusal
from decisis.model.limits import JSON_LEVELS
from decisis.model.redactions import Redaction
from decisis.store import Database

# With a marker in it, a name could become that of something else, and a rule or a glob would match other things.
EXACT = frozenset(
    {"id", "workspace", "scope", "name", "runId", "agentId", "teamId", "candidates", "paths"}
    | {"condition", "then", "exceptions"}
)
_ID = "id"
_REFERENCES = frozenset(
    {"from", "to", "old", "new", "parent", "parentId", "informedBy", "supersedes", "goalId", "learningId", "decisionId"}
)
# A number with fewer digits is too short to be a secret or an erased string.
LONG_NUMBER = 10_000
# About a millisecond's work. Beyond that, it moves to a thread.
_CHARACTERS_ON_THE_LOOP = 10_000
# Anything deeper is refused by the limits.
_LEVELS = 2 * JSON_LEVELS


@dataclass
class Screening:
    """What was taken out of the request that is being answered. It lives in memory only."""

    database: Database | None = None
    erased: Erased = field(default_factory=Erased)
    redactions: list[Redaction] = field(default_factory=list)
    originals: dict[str, str | int] = field(default_factory=dict)
    """What was sent, by what became of it."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """The fingerprint of what was sent, by that of what became of it."""

    def without_erased(self, subjects: object) -> list[str] | None:
        """None if no subject is left."""
        return [
            one
            for one in (subjects if isinstance(subjects, list) else ())
            if not any(self.erased.matching("subject", str(form)) for form in (one, self.originals.get(one, one)))
        ] or None

    def is_about_erased(self, subjects: object) -> bool:
        return bool(subjects) and not self.without_erased(subjects)


_current: ContextVar[Screening] = ContextVar("screening")


@contextmanager
def screening(database: Database) -> Iterator[Screening]:
    """Wrap each request in this, to learn what its answer has to say."""
    token = _current.set(begun := Screening(database))
    try:
        yield begun
    finally:
        _current.reset(token)


def current_screening() -> Screening:
    return _current.get(None) or Screening()


async def screen(arguments: Mapping[str, object], *path: str | int) -> dict[str, object]:
    """Returns the arguments with a marker for each secret, at any depth. One in an `EXACT` field is refused."""
    if (report := current_screening()).database:
        report.erased = await erased_in(report.database)
    walk = _Walk(_CHARACTERS_ON_THE_LOOP if are_rules_loaded() else -1, report.erased)
    try:
        clean = walk.request(arguments, path)
    except _TooLong:
        walk = _Walk(float("inf"), report.erased)
        clean = await asyncio.to_thread(walk.request, arguments, path)
    report.redactions += [{"field": list(where), "kind": kind} for where, kind in walk.found]
    report.originals |= walk.originals
    return clean


async def screen_each(items: Sequence[object], name: str) -> list[object]:
    """For a batch in which one item holds up no other. A Refusal takes the place of an item that is refused."""

    async def screened(item: object, at: int) -> object:
        try:
            return (await screen({str(at): item}, name))[str(at)]
        except Refusal as refusal:
            return refusal

    return [await screened(item, at) for at, item in enumerate(items)]


class _TooLong(Exception):
    pass


class _Walk:
    def __init__(self, budget: float, erased: Erased) -> None:
        self._budget, self._redact = budget, Redactor(erased)
        self.found: dict[tuple[tuple[str, ...], str], None] = {}
        self.originals: dict[str, str | int] = {}

    def request(self, arguments: Mapping[str, object], path: FieldPath) -> dict[str, object]:
        clean = self._fields(arguments, tuple(map(str, path)))
        # A headline may come before the text from which it was cut.
        return self._fields(arguments, tuple(map(str, path))) if self.found else clean

    def _fields(self, fields: Mapping[str, object], path: tuple[str, ...]) -> dict[str, object]:
        """The names are those of the API, so only they are told in an answer."""
        # Only in a note is `decision` a text.
        roles = {} if "alternatives" in fields else {"decision": _ID}
        return {
            name: value if value is None else self._value(value, (*path, name), roles.get(name, name), 0)
            for name, value in fields.items()
        }

    def _value(self, value: object, path: tuple[str, ...], name: str, level: int) -> object:
        if isinstance(value, str):
            return self._text(value, path, name)
        if level > _LEVELS:
            return value
        if isinstance(value, list):
            return [
                self._value(item, (*path, str(at)) if is_dataclass(item) else path, name, level + 1)
                for at, item in enumerate(value)
            ]
        if isinstance(value, dict):
            clean: dict[str, object] = {}
            for key, item in value.items():
                clean[unused(self._text(key, path, ""), clean)] = self._value(item, path, key, level + 1)
            return clean
        if is_dataclass(value):
            vars(copied := copy.copy(value)).update(self._fields(vars(value), path))
            return copied
        if type(value) is int and value >= LONG_NUMBER and (text := self._text(str(value), path, name)) != str(value):
            self.originals[text] = value
            return text
        return value

    def _text(self, text: str, path: tuple[str, ...], name: str) -> str:
        self._budget -= len(text) + 20
        if self._budget < 0:
            raise _TooLong
        before = len(self._redact.kinds)
        last = _api_name(path[-1])
        # A record's name may be its title, and serves as well with a marker in it.
        is_exact = last in EXACT and not (last == "name" and "records" in path)
        is_name = (is_exact and last != "paths") or last in _REFERENCES or (last, name) == ("decision", _ID)
        clean = self._redact(text, name, is_name=is_name)
        if not (kinds := self._redact.kinds[before:]):
            # It may be a member of an enum, which has to stay one.
            return text
        where = tuple(map(_api_name, path))
        if is_exact and set(kinds) != {ERASED}:
            raise Invalid(
                f"{'.'.join(where)} holds a secret ({kinds[0]}), and a marker in its place would change its meaning. "
                "Leave the secret out.",
                where,
            )
        self.found |= {(where, kind): None for kind in kinds}
        self.originals[clean] = text
        return clean


@lru_cache(maxsize=1024)
def _api_name(step: str) -> str:
    return to_camel(step.rstrip("_"))


def unused(key: str, taken: Mapping[str, object]) -> str:
    """Two keys that differed only in their secrets stay two keys."""
    return f"{key} {len(taken) + 1}" if key in taken else key
