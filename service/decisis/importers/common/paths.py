"""Reads a list of paths as people write it. Under a label such as Scope there may be prose instead."""

import re
from collections.abc import Iterable

from decisis.importers.common.records import Reading, Record
from decisis.model.errors import Refusal
from decisis.model.limits import Globs, check

PATH_LABELS = ("paths", "files", "affected files", "affected paths")
_ITEM = re.compile(r"(?:\{[^{}\n]{0,500}\}|[^,;\n])+")
_CODE = re.compile(r"`([^`\n]+)`")
_NO_PATH = re.compile(r"n/?a|none|all|any|various|tbd|todo|[-?]+|.*://.*|.*\]\(.*", re.IGNORECASE)
# A wildcard, a folder's final slash, a file's extension, three names, or a folder that code is usually kept in.
_SURELY_PATH = re.compile(
    r"\*\*|.*(?:\*[./].*|/\*+|/|/.*\.[a-z]\w*)|[a-z_.][\w.-]*\.[a-z]\w*|[a-z][^/]*/[^/]+/.+"
    r"|(?:\.\w*|src|lib|apps?|packages|services?|modules|crates|cmd|pkg|internal|docs|tests?|infra|scripts)/.+"
)


def place_paths(reading: Reading, record: Record, lines: Iterable[str], *, line: int, is_scope: bool = False) -> None:
    """Adds to the record's paths, but only if every value is one."""
    values = [value for text in lines for value in _values(text)]
    are_paths = [_is_path(value, is_quoted, is_scope) for value, is_quoted in values]
    if not any(are_paths):
        return
    if not all(are_paths):
        if not is_scope:
            odd, _ = values[are_paths.index(False)]
            reading.warn(record, f"{odd[:60]!r} is not a path, so its list is kept as text only", line)
        return
    # In CODEOWNERS and .gitignore, a first slash stands for the root.
    globs = [*record.fields.get("paths", ()), *(value.removeprefix("/") for value, _ in values)]
    try:
        record.fields["paths"] = check(Globs, globs, "paths")
    except Refusal as refusal:
        reading.warn(record, f"the list is kept as text only: {str(refusal).rstrip('.')}", line)


def _values(text: str) -> list[tuple[str, bool]]:
    """Returns each value, and whether it was in quotes. Words beside a value in backticks are a remark."""
    text = re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+|\s#\s.*", "", text).strip()
    if text.startswith("`"):
        listed = re.split(r"(?<=`)(?::|\s[-\u2013\u2014(])", text)[0]
        return [(value, True) for value in _CODE.findall(listed)]
    items = [item.strip() for item in _ITEM.findall(text)]
    return [(bare, bare != item) for item in items if (bare := item.strip("\"'`"))]


def _is_path(value: str, is_quoted: bool, is_scope: bool) -> bool:
    if _NO_PATH.fullmatch(value) or (" " in value and not (is_quoted and "/" in value)):
        return False
    return not is_scope or _SURELY_PATH.fullmatch(value[:500]) is not None
