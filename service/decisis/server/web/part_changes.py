"""Words what a decision's revision did to its options, actions, outcomes, evidence and pending supersessions."""

from collections.abc import Collection, Iterator

from decisis.client.results import RevisionChanges
from decisis.server.web.labels import words_for

PARTS = {
    "options": "an option",
    "actions": "an action",
    "outcomes": "an outcome",
    "evidence": "evidence",
    "pendingSupersedes": "what it would supersede",
}


def part_changes(edit: RevisionChanges, linked: Collection[str]) -> Iterator[tuple[str, RevisionChanges]]:
    """Yields a heading with each change to the part's own fields. The `linked` parts are shown as links already."""
    old, new = (side if isinstance(side, dict) else {} for side in (edit["before"], edit["after"]))
    part, noun = old | new, PARTS[edit["field"]]
    if "chosen" in part:
        noun = "the chosen option" if part["chosen"] else "a rejected option"
    label = part.get("label", "a deleted record")
    if not (old and new):
        if part["id"] not in linked:
            before, after = (label, None) if old else (None, label)
            yield f"{'Removed' if old else 'Added'} {noun}", {"field": "label", "before": before, "after": after}
    elif "label" not in part:
        yield f"Edited {noun}", {"field": "label", "before": None, "after": label}
    else:
        for name in (name for name in part if old.get(name) != new.get(name)):
            about = "" if name == "label" else f", “{label}” ({words_for(name).lower()})"
            yield f"Edited {noun}{about}", {"field": name, "before": old.get(name), "after": new.get(name)}
