"""Replaces each secret, and each erased string, in a text by a marker that names its kind."""

import re

from decisis.core.secrets.erased import Erased
from decisis.core.secrets.shapes import find_secrets

_CUT = "…"
_TELLING_LENGTH = 8
_LONGEST_HEADLINE = 500


def marker(kind: str) -> str:
    return f"[REDACTED:{kind}]"


def kinds_in(text: str) -> list[str]:
    return re.findall(r"\[REDACTED:([\w-]+)\]", text)


class Redactor:
    """For texts that belong together. A headline may end in the middle of a secret that an earlier text held whole."""

    def __init__(self, erased: Erased | None = None, *, finds_secrets: bool = True) -> None:
        self._erased, self._finds_secrets = erased or Erased(), finds_secrets
        self.kinds: list[str] = []
        """The kind of each secret that was replaced, in order."""
        self._by_start: dict[str, tuple[str, str]] = {}

    def __call__(self, text: str, name: str = "", *, is_name: bool = False) -> str:
        """An erased string stays in an id or a name, since things are found by those."""
        parts, done = [], 0
        secrets = find_secrets(text, name) if self._finds_secrets else []
        for start, end, kind in sorted([*secrets, *(() if is_name else self._erased.spans(text, name))]):
            parts += [text[done:start], marker(kind)] if start >= done else []
            self.kinds.append(kind)
            secret = " ".join(text[start:end].split())
            self._by_start[secret[:_TELLING_LENGTH]] = secret, kind
            done = max(done, end)
        return self._without_cut_secret("".join([*parts, text[done:]]))

    def _without_cut_secret(self, text: str) -> str:
        if self._by_start and text.endswith(_CUT) and len(text) <= _LONGEST_HEADLINE:
            for at in range(len(text) - _TELLING_LENGTH):
                secret, kind = self._by_start.get(text[at : at + _TELLING_LENGTH], ("", ""))
                if secret.startswith(text[at:-1]):
                    self.kinds.append(kind)
                    return text[:at] + marker(kind) + _CUT
        return text
