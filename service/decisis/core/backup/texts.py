"""Which stored properties hold a user's text, and what becomes of them under a function that rewrites text."""

import json
from collections.abc import Callable, Mapping

from pydantic import JsonValue

from decisis.core.graph.properties import JSON_PROPERTIES
from decisis.core.secrets.requests import LONG_NUMBER, unused
from decisis.model.fields import BY_KEY
from decisis.model.limits import json_text

Rewrite = Callable[[str, str], str]
"""Takes a text and the name under which it stands. A second pass must change nothing. An empty item is dropped."""

# Other things are found by these, so they are reported and never rewritten.
NAMES = ("id", "workspace", "runId", "name")
# Likewise for a rule as it is now, whose meaning would change. Its past revisions are rewritten.
DEFINITION = ("if", "then", "exceptions", "agentId", "teamId")

_OURS = {
    "keyId",
    "proposer",
    "resolvedDigest",
    "resolutionKeyId",
    "policySha256",
    "appliedRules",
    "shadowRules",
    "shownFindings",
}
_OF_NODES = [
    key
    for key, field in BY_KEY.items()
    if field.type.is_json or (field.type.python in ("str", "list[str]") and "ID" not in field.type.graphql)
]
# The label is last, since it may have been cut from another text.
TEXTS = [*(key for key in _OF_NODES if key not in {*NAMES, *_OURS, "label"}), "reason", "removedBy", "label"]
# How many levels of keys in a JSON value are ours, and not the user's.
_OUR_LEVELS = {"request": 1, "recordState": 1, "then": 1, "choice": 9, "shadowChoice": 9}
_LOWER_CASE_COPIES = {"action": "actionKey", "policyApplied": "policyKey"}


def rewritten(properties: Mapping[str, object], rewrite: Rewrite, keys: list[str] = TEXTS) -> dict[str, JsonValue]:
    """The properties that change, with their new values. It takes those of a node, revision, edge, vote or event."""
    changes: dict[str, JsonValue] = {}
    for key in keys:
        value = properties.get(key)
        if isinstance(value, str) and key in JSON_PROPERTIES and (parsed := _parsed(value)) is not None:
            if (new := _json(parsed, key, rewrite, _OUR_LEVELS.get(key, 0))) != parsed:
                changes[key] = json_text(new)
        elif isinstance(value, str) and (text := rewrite(value, key)) != value:
            changes[key] = text
        elif isinstance(value, list) and (items := [_json(item, key, rewrite, 0) for item in value]) != value:
            changes[key] = [item for at, item in enumerate(items) if item and item not in items[:at]] or None
    return changes


def with_copies(changes: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    return {
        **changes,
        **{copy: str(changes[key]).lower() for key, copy in _LOWER_CASE_COPIES.items() if key in changes},
    }


def _parsed(text: str) -> JsonValue:
    """None for what an edit in Neo4j has damaged, which is then rewritten as plain text."""
    try:
        value: JsonValue = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value


def _json(value: JsonValue, name: str, rewrite: Rewrite, our_levels: int) -> JsonValue:
    if isinstance(value, str):
        return rewrite(value, name)
    if isinstance(value, list):
        return [_json(item, name, rewrite, our_levels) for item in value]
    if isinstance(value, dict):
        new: dict[str, JsonValue] = {}
        for key, item in value.items():
            new[key if our_levels > 0 else unused(rewrite(key, ""), new)] = _json(item, key, rewrite, our_levels - 1)
        return new
    if type(value) is int and value >= LONG_NUMBER and (text := rewrite(str(value), name)) != str(value):
        return text
    return value
