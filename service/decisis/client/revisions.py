"""Puts a node's revisions into words, alike for the command line, the tools and the pages."""

import json
from collections.abc import Callable, Iterator, Sequence

from decisis.client.results import Revision, RevisionChanges
from decisis.model.text import headline

PARTS = {
    "options": "an option",
    "actions": "an action",
    "outcomes": "an outcome",
    "evidence": "evidence",
    "pendingSupersedes": "what it would supersede",
}
ENUMS = ("status", "outcome", "result", "state")
_SHOWN_LENGTH = 100
# How much of their common start two long texts keep, so that what differs is in view.
_LEAD = 20


def part_changes(edit: RevisionChanges, name_of: Callable[[str], str] = str) -> Iterator[tuple[str, RevisionChanges]]:
    """Takes a change to one of the PARTS. Yields a heading with each change to the part's own fields."""
    old, new = (side if isinstance(side, dict) else {} for side in (edit["before"], edit["after"]))
    part, noun = old | new, PARTS[edit["field"]]
    if "chosen" in part:
        noun = "the chosen option" if part["chosen"] else "a rejected option"
    label = part.get("label", "a deleted record")
    if not (old and new):
        before, after = (label, None) if old else (None, label)
        yield f"{'Removed' if old else 'Added'} {noun}", {"field": "label", "before": before, "after": after}
    elif "label" not in part:
        yield f"Edited {noun}", {"field": "label", "before": None, "after": label}
    else:
        for name in (name for name in part if old.get(name) != new.get(name)):
            about = "" if name == "label" else f", “{label}” ({name_of(name).lower()})"
            yield f"Edited {noun}{about}", {"field": name, "before": old.get(name), "after": new.get(name)}


def changes_of(revision: Revision) -> Sequence[RevisionChanges]:
    """A withdrawal is stored as a status with a mark, and told as a status of its own."""
    mark = next((edit for edit in revision["changes"] if edit["field"] == "isWithdrawn"), None)
    if mark is None:
        return revision["changes"]
    status = next((edit for edit in revision["changes"] if edit["field"] == "status"), None)
    before, after = (status["before"], status["after"]) if status else ("REJECTED", "REJECTED")
    told: RevisionChanges = {
        "field": "status",
        "before": "WITHDRAWN" if mark["before"] else before,
        "after": "WITHDRAWN" if mark["after"] else after,
    }
    return [told, *(edit for edit in revision["changes"] if edit not in (mark, status))]


def revision_heading(revision: Revision) -> str:
    who = f" by {revision['author']}" if revision["author"] else ""
    key = f" with the key {revision['keyName']}" if revision["keyName"] and revision["keyId"] != "owner" else ""
    return f"Revision {revision['revision']}, {revision['recordedAt'][:16].replace('T', ' ')} UTC{who}{key}"


def revision_lines(revision: Revision) -> Iterator[str]:
    """One line for each change. A long text is shortened, around where it first differs."""
    if revision["revision"] == 1:
        yield "Recorded"
        return
    for edit in changes_of(revision):
        for heading, one in part_changes(edit) if edit["field"] in PARTS else [(edit["field"], edit)]:
            sides = [_as_text(one["field"], side) for side in (one["before"], one["after"])]
            if edit["field"] in PARTS and one["field"] == "label":
                sides = list(filter(None, sides))
            yield f"{heading}: {' → '.join(side or '(none)' for side in _shortened(sides))}"


def _as_text(field: str, value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.lower() if field in ENUMS else " ".join(text.split())


def _shortened(sides: list[str]) -> list[str]:
    start = 0
    if len(sides) > 1 and max(map(len, sides)) > _SHOWN_LENGTH:
        common = next(
            (at for at, (old, new) in enumerate(zip(*sides, strict=False)) if old != new), min(map(len, sides))
        )
        start = sides[0].rfind(" ", 0, max(0, common - _LEAD)) + 1
    return [side and headline(("…" if start else "") + side[start:], _SHOWN_LENGTH) for side in sides]
