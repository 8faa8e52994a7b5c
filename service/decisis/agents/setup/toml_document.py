"""Edits TOML through the same methods as JsonDocument. TOML Kit keeps the comments and the layout."""

import os
import re
import tomllib
from collections.abc import Mapping, MutableMapping
from functools import reduce

import tomlkit
from tomlkit.items import InlineTable

from decisis.agents.setup.json_document import Steps

_CLOSING_COMMENTS = re.compile(r"^[ \t]*(?:#.*\n\s*)+\Z", re.MULTILINE)


class TomlDocument:
    """Raises ValueError for a text that is not TOML."""

    def __init__(self, text: str) -> None:
        self._parse(text)

    def add(self, steps: Steps, value: object) -> None:
        """Adds a table at the end. Put beside its siblings, it could take in the keys that follow a dotted one."""
        if isinstance(self._table(tomlkit.parse(self.text), steps[:-1]), InlineTable):
            self.replace(steps, value)
            return
        outer, *inner = map(str, steps)
        nested = {outer: reduce(lambda held, step: {step: held}, reversed(inner), value)}
        gap = "" if not self.text else "\n" if self.text.endswith("\n") else "\n\n"
        self._parse(self.text + gap + tomlkit.dumps(nested))

    def replace(self, steps: Steps, value: object) -> None:
        document = tomlkit.parse(self.text)
        self._table(document, steps[:-1])[str(steps[-1])] = value
        self._parse(document.as_string())

    def remove(self, steps: Steps) -> None:
        document = tomlkit.parse(self.text)
        del self._table(document, steps[:-1])[str(steps[-1])]
        text = document.as_string()
        start = os.path.commonprefix([self.text, text]).rfind("\n") + 1  # noqa: RUF071 (texts, not paths)
        removed = self.text[start : start + len(self.text) - len(text)]
        # TOML Kit counts the comments above a table as the end of the table before it.
        if comments := _CLOSING_COMMENTS.search(removed):
            text = text[:start] + comments[0] + text[start:]
        elif start == len(text) and text.endswith("\n\n"):
            text = text[:-1]
        self._parse(text)

    def _parse(self, text: str) -> None:
        self.text, self.value = text, tomllib.loads(text)

    def _table(self, document: tomlkit.TOMLDocument, steps: Steps) -> MutableMapping[str, object]:
        table: object = document
        for step in steps:
            table = table[step] if isinstance(table, Mapping) else None
        if not isinstance(table, MutableMapping):
            raise ValueError(f"{'.'.join(map(str, steps))} should be a table")
        return table
