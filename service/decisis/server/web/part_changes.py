"""Words what a decision's revision did to its parts."""

from collections.abc import Collection, Iterator

from decisis.client import revisions
from decisis.client.results import RevisionChanges
from decisis.client.revisions import PARTS as PARTS
from decisis.server.web.labels import words_for


def part_changes(edit: RevisionChanges, linked: Collection[str]) -> Iterator[tuple[str, RevisionChanges]]:
    """The `linked` parts came or went as links, which are shown already."""
    sides = [side for side in (edit["before"], edit["after"]) if isinstance(side, dict)]
    if len(sides) > 1 or sides[0]["id"] not in linked:
        yield from revisions.part_changes(edit, words_for)
