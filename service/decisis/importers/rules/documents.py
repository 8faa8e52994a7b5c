"""Reads YAML or JSON as JSON's values, with the line of each. What YAML readers disagree on is refused."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import yaml

from decisis.model.errors import Invalid, spell
from decisis.model.limits import JSON_LEVELS

KeyPath = tuple[str | int, ...]

# Aliases can make a small file hold any number of values.
_VALUES = 500_000
_WORDS = {"true": True, "false": False, "null": None, "~": None}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_YES_OR_NO = re.compile(r"yes|no|on|off", re.IGNORECASE)
_OTHER_NUMBER = re.compile(
    r"[-+]?(0[0-9_]+|0[xob][0-9a-f_]+|[0-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*\.?[0-9_]*|\.[0-9]+|\.inf)|\.nan",
    re.IGNORECASE,
)
_LIKE_A_VERSION = re.compile(r"[0-9]+\.[0-9]+0|[0-9]+[eE][0-9]+")
_TAKE_NUMBERS = ("weight", "$gt", "$gte", "$lt", "$lte")


@dataclass
class Document:
    name: str
    value: object = None
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    unquoted: set[KeyPath] = field(default_factory=set)
    """The paths of unquoted text with a space or a comma, which may have been meant as several values."""

    def error(self, path: Sequence[str | int], message: str) -> Invalid:
        """Returns an error at the line of that path, or of its nearest ancestor."""
        steps = tuple(map(str, path))
        line = next(self.lines[steps[:end]] for end in range(len(steps), -1, -1) if steps[:end] in self.lines)
        return Invalid(f"{self.name}, line {line}: {message}", path)


def read_document(name: str, text: str) -> Document:
    try:
        json.loads(text)
        # JSON may be indented with tabs, which YAML forbids, and has none inside a string.
        text, is_json = text.replace("\t", " "), True
    except (ValueError, RecursionError):
        is_json = False
    reader = _Reader(Document(name, lines={(): 1}), yaml.parse(text, yaml.BaseLoader), is_json)
    try:
        return reader.read()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        advice = " Indent with spaces." if mark and text.startswith("\t", mark.index) else ""
        raise Invalid(
            f"{name}, line {mark.line + 1 if mark else 1}: this is not YAML or JSON: {error.problem}.{advice}"
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Invalid(f"{name}, line {line}: it holds a control character. Take that out.") from None


class _Reader:
    def __init__(self, document: Document, events: Iterator[yaml.Event], is_json: bool) -> None:
        self._document, self._events, self._is_json = document, events, is_json
        self._anchors: dict[str, tuple[object, int]] = {}
        self._count = 0

    def read(self) -> Document:
        has_value = False
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and not _is_empty(event):
                if has_value:
                    self._document.lines[()] = _line(event)
                    raise self._document.error((), "a second document begins here. Join the two, or split the file.")
                self._document.value, has_value = self._value(event, ()), True
        return self._document

    def _value(self, event: yaml.Event, path: KeyPath) -> object:
        self._document.lines.setdefault(tuple(map(str, path)), _line(event))
        counted = self._count
        if isinstance(event, yaml.AliasEvent):
            if not event.anchor or event.anchor not in self._anchors:
                raise self._error(path, f"is *{event.anchor}, and no such anchor comes before it. Put text in quotes")
            value, size = self._anchors[event.anchor]
            self._count += size
        else:
            self._count += 1
            value = self._literal(event, path)
            if isinstance(event, yaml.NodeEvent) and event.anchor:
                self._anchors[event.anchor] = value, self._count - counted
        if self._count > _VALUES:
            raise self._error(path, f"takes the file past {_VALUES:,} values")
        return value

    def _literal(self, event: yaml.Event, path: KeyPath) -> object:
        if len(path) > JSON_LEVELS + 3:
            raise self._error(path[:4], f"is nested more than {JSON_LEVELS} levels deep")
        tag = event.tag if isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent) else None
        if tag == "tag:yaml.org,2002:str" and isinstance(event, yaml.ScalarEvent):
            return event.value
        if tag is not None:
            raise self._error(path, f"has the YAML tag {tag}. Put text that begins with ! in quotes")
        if isinstance(event, yaml.ScalarEvent):
            if not event.style and re.search(r"[\s,]", event.value):
                self._document.unquoted.add(path)
                if event.end_mark and event.end_mark.line >= _line(event) and re.search(r" -( |$)", event.value):
                    raise self._error(path, "runs on into the next line. Indent the items of a list alike")
            return self._text(event, path) if event.style else self._plain(event.value, path)
        if isinstance(event, yaml.SequenceStartEvent):
            return [
                self._value(inner, (*path, index)) for index, inner in enumerate(self._until(yaml.SequenceEndEvent))
            ]
        mapping: dict[str, object] = {}
        for key in self._until(yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or key.tag or key.anchor:
                raise self._error(path, "has a key that is not plain text")
            name = self._text(key, path)
            self._document.lines[tuple(map(str, (*path, name)))] = _line(key)
            if name in mapping:
                raise self._error((*path, name), "is given twice, and one would be lost. Join them")
            if name == "<<" and not key.style:
                raise self._error(path, "merges another mapping with <<. Write its keys out")
            mapping[name] = self._value(next(self._events), (*path, name))
        return mapping

    def _until(self, end: type) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _text(self, event: yaml.ScalarEvent, path: KeyPath) -> str:
        """JSON writes an emoji as two escapes, which YAML leaves apart."""
        try:
            return str(event.value).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise self._error(path, "holds half of a surrogate pair, which is not text") from None

    def _plain(self, text: str, path: KeyPath) -> object:
        """A date stays text, since a context has no dates."""
        if not text:
            raise self._error(path, "has no value. Give it one, with a space after the colon, or take it out")
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        if _YES_OR_NO.fullmatch(text):
            raise self._error(path, f'is {text}, which YAML may read as text or not. Write true, false or "{text}"')
        is_clear = self._is_json or not _LIKE_A_VERSION.fullmatch(text) or (path and path[-1] in _TAKE_NUMBERS)
        if _NUMBER.fullmatch(text) and is_clear:
            return json.loads(text)
        if _NUMBER.fullmatch(text) or _OTHER_NUMBER.fullmatch(text) or self._is_json:
            raise self._error(
                path, f'is {text[:50]}, which may be text or a number. Write a plain number, or "{text[:50]}"'
            )
        return text

    def _error(self, path: KeyPath, reason: str) -> Invalid:
        return self._document.error(path, f"{spell(path) or 'the file'} {reason}.")


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _is_empty(event: yaml.Event) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.value and not event.style
