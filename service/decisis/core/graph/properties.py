"""Converts between Python values and the properties that Neo4j stores."""

import json
from collections.abc import Callable, Mapping
from copy import copy
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Generic, TypeVar, cast

from neo4j.time import DateTime

from decisis.model.enums import Kind
from decisis.model.fields import BY_KEY
from decisis.model.limits import json_text, trimmed_tags

T = TypeVar("T")
from_json = json.loads
JSON_PROPERTIES = {key for key, field in BY_KEY.items() if field.type.is_json}


class Properties:
    properties: Mapping[str, Any]
    """As the driver gives them. `Stored` gives each its declared type."""


class Stored(Generic[T]):
    """An attribute that is read from a node's properties. It is converted only when it is asked for."""

    def __init__(self, key: str, convert: Callable[[Any], T] | None, default: T | None) -> None:
        self.key, self._convert, self._default = key, convert, default

    def __get__(self, node: Properties, owner: type) -> T:
        if (value := node.properties.get(self.key)) is None:
            return cast(T, self._default if self._default is None else copy(self._default))
        return cast(T, value) if self._convert is None else self._convert(value)


def native_time(stored: DateTime | datetime | str) -> datetime:
    """Uses one UTC object throughout, because Neo4j tells the offset Z from the zone UTC when it compares.

    Queries that return many nodes give their times as text, since the driver takes 65 µs to build each of its own.
    """
    if isinstance(stored, str):
        stored = datetime.fromisoformat(stored.partition("[")[0])
    return (stored.to_native() if isinstance(stored, DateTime) else stored).astimezone(UTC)


def stored_kind(stored: object) -> Kind:
    """A node whose kind was damaged in Neo4j Browser can still be locked, and so checked or deleted."""
    return Kind.__members__.get(str(stored), Kind.OBSERVATION)


def as_properties(fields: Mapping[str, object]) -> dict[str, object]:
    """Returns plain values for Neo4j. What is empty becomes null, which Neo4j does not store."""

    def plain(key: str, value: object) -> object:
        if key in JSON_PROPERTIES:
            return None if value is None or (key == "metadata" and value == {}) else json_text(value)
        if key == "tags" and isinstance(value, list):
            # Not in validation, since the fingerprints that are stored are of the tags as they were given.
            return trimmed_tags(value) or None
        if isinstance(value, list):
            return [plain(key, item) for item in value] or None
        return value.value if isinstance(value, StrEnum) else value

    return {key: plain(key, value) for key, value in fields.items()}
