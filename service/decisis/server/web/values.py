"""Words free-form JSON, such as metrics and metadata, for a person to read."""

import contextlib
import re
from datetime import UTC, datetime, time

from pydantic import JsonValue

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)")


def facts_of(value: JsonValue, *path: str) -> list[tuple[str, str]]:
    """A name and a text for each value, however deep it lies."""
    if isinstance(value, dict) and value:
        return [fact for key, inner in value.items() for fact in facts_of(inner, *path, key.replace("_", " "))]
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        return [fact for number, item in enumerate(value, 1) for fact in facts_of(item, *path, str(number))]
    return [(" / ".join(path), _worded(value))]


def as_text(value: JsonValue) -> str:
    return "" if value in (None, [], {}) else "\n".join(": ".join(filter(None, fact)) for fact in facts_of(value))


def _worded(value: JsonValue) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.15g}"
        case [_, *_]:
            return ", ".join(map(_worded, value))
        case str() if _TIMESTAMP.fullmatch(value):
            with contextlib.suppress(ValueError, OverflowError):
                at = datetime.fromisoformat(value).astimezone(UTC)
                return str(at.date()) if at.time() == time.min else f"{at:%Y-%m-%d %H:%M:%S} UTC"
    return str(value) if isinstance(value, str | int) else "none"
