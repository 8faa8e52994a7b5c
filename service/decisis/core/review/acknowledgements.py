"""Reads the `Decision:` trailers by which commits acknowledge what a review finds."""

import re
from collections.abc import Iterable, Iterator

from decisis.core.decisions.citation import citation_of, number_of
from decisis.core.graph.nodes import Node

_TRAILER = re.compile(r"([\w-]+) ?:(.*)")
_ADDED_BY_GIT = ("Signed-off-by: ", "(cherry picked from commit ")
_CITED = re.compile(r"(?:([a-z]{2,8})\.?[-_ ]?)?(\d{1,12})", re.IGNORECASE)


class Acknowledgements:
    def __init__(self, messages: Iterable[str]) -> None:
        values = [value for message in messages for value in _values(message)]
        self.names = {name.strip(" []") for value in values for name in (value, *value.split(","))}
        cited = filter(None, map(_CITED.fullmatch, self.names))
        self._numbers = {((one[1] or "adr").lower(), int(one[2])) for one in cited}

    def cover(self, decision: Node) -> bool:
        """An ADR's id depends on the name of the clone's folder, so its number counts too."""
        number, series = number_of(decision), (citation_of(decision) or "").partition(" ")[0].rstrip(".").lower()
        return decision.id in self.names or not self._numbers.isdisjoint([("adr", number), (series, number)])


def _values(message: str) -> Iterator[str]:
    """Trailers end a message, in paragraphs of their own. As in git, an indented line goes on with the last one."""
    _, *paragraphs = re.split(r"\n{2,}", "\n".join(line.rstrip() for line in message.strip().split("\n")))
    for paragraph in reversed(paragraphs):
        lines = re.sub(r"\n[ \t]+", " ", paragraph).split("\n")
        trailers = list(filter(None, map(_TRAILER.match, lines)))
        if len(trailers) < len(lines) and not any(line.startswith(_ADDED_BY_GIT) for line in lines):
            return
        yield from (trailer[2].strip() for trailer in trailers if trailer[1].lower() == "decision")
