"""Finds the record that a link or a mention in another record's text stands for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from decisis.client.results import Named
from decisis.server.web.naming import number_of

MENTION = r"\b(?P<series>[A-Za-z]{2,8})[- ]?#?(?P<number>[0-9]{1,6})\b(?![.,]\d)"
_BARE_TARGET = re.compile(r"\]\(([\w-]{1,200})\)")
_MOST_LOOKED_UP = 20


def ids_linked_in(texts: Iterable[str]) -> list[str]:
    """The targets of links such as `[the cache](demo-cache-layers)`, which may be ids."""
    return list(dict.fromkeys(id for text in texts for id in _BARE_TARGET.findall(text)))[:_MOST_LOOKED_UP]


class RecordLinks:
    """An import makes an edge for each link between two records, so `known` need only hold the node's neighbours."""

    def __init__(self, node: Named, known: Iterable[Named], address_of: Callable[[str], str]) -> None:
        self._folder, self._address_of = posixpath.dirname(node.get("source") or ""), address_of
        self._ids: dict[tuple[str, str], set[str]] = defaultdict(set)
        for other in known:
            self._ids["id", other["id"]].add(other["id"])
            if source := other.get("source"):
                self._ids["file", source].add(other["id"])
                self._ids["stem", _stem(source)].add(other["id"])
            if cited := re.fullmatch(MENTION, number_of(other) or ""):
                self._ids[_key_of(cited)].add(other["id"])

    def of_link(self, path: str) -> str | None:
        path = unquote(path)
        file = posixpath.normpath(posixpath.join(self._folder, path))
        return self._only(("id", path)) or self._only(("file", file)) or self._only(("stem", _stem(file)))

    def of_mention(self, mention: re.Match[str]) -> str | None:
        return self._only(_key_of(mention))

    def _only(self, key: tuple[str, str]) -> str | None:
        ids = self._ids.get(key, ())
        return self._address_of(next(iter(ids))) if len(ids) == 1 else None


def _key_of(mention: re.Match[str]) -> tuple[str, str]:
    return "number", f"{mention['series'].upper()} {int(mention['number'])}"


def _stem(file: str) -> str:
    """A site's links have no suffix or another. A record with a folder of its own goes by the folder's name."""
    path = re.sub(r"\.(md|markdown|mdx|html|rst|adoc)$", "", file.lower())
    return posixpath.basename(re.sub(r"/(readme|index)$", "", path))
