"""Reads the `Decision:` trailers by which commits acknowledge what a review finds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from decisis.core.decisions.citation import citation
from decisis.core.graph.nodes import Node
from decisis.store import Runner

_TRAILER = re.compile(r"([\w-]+) ?:(.*)")
_ADDED_BY_GIT = ("Signed-off-by: ", "(cherry picked from commit ")
_CITED = re.compile(r"(?:([a-z]{2,8})\.?[-_ ]?)?(\d{1,12})", re.IGNORECASE)


class Acknowledgements:
    def __init__(self, messages: Iterable[str]) -> None:
        self.names = {name for message in messages for value in _values(message) for name in _names(value)}

    def cover(self, decision: Node) -> bool:
        return decision.id in self.names

    async def resolve_numbers(self, runner: Runner, decisions: Sequence[Node]) -> None:
        """An ADR's id depends on the name of the clone's folder, so a number that only it has counts too."""
        if not (numbers := list(filter(None, map(_CITED.fullmatch, self.names)))):
            return
        records = {one.id: citation(one.record_file or "", one.record_number) for one in decisions}
        for workspace in {one.workspace for one in decisions if one.record_number}:
            for row in await runner.read("sync/in_workspace", workspace=workspace, accepted=False):
                records[row["node"]["id"]] = citation(row["node"]["recordFile"] or "", row["node"]["recordNumber"])
        cited = {id: found for id, name in records.items() if (found := _CITED.fullmatch((name or "").lower()))}
        for number in numbers:
            series = (number[1] or "").lower()
            ids = [id for id, one in cited.items() if int(one[2]) == int(number[2])]
            ids = [id for id in ids if cited[id][1] == series] or (ids if series in ("", "adr") else [])
            self.names.update(ids if len(ids) == 1 else ())


def _names(value: str) -> list[str]:
    """Commas make a list only if every part is a name. Otherwise they are those of a sentence."""
    parts = [part.strip(" []") for part in value.split(",")]
    is_list = all(" " not in part or _CITED.fullmatch(part) for part in parts)
    return [value.strip(" []"), *(parts if is_list else ())]


def _values(message: str) -> Iterator[str]:
    """Trailers end a message, in paragraphs of their own. As in git, an indented line goes on with the last one."""
    _, *paragraphs = re.split(r"\n{2,}", "\n".join(line.rstrip() for line in message.strip().split("\n")))
    for paragraph in reversed(paragraphs):
        lines = re.sub(r"\n[ \t]+", " ", paragraph).split("\n")
        trailers = list(filter(None, map(_TRAILER.match, lines)))
        if len(trailers) < len(lines) and not any(line.startswith(_ADDED_BY_GIT) for line in lines):
            return
        yield from (trailer[2].strip() for trailer in trailers if trailer[1].lower() == "decision")
