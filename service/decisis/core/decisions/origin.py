"""Where an imported decision came from."""

from decisis.core.graph.nodes import Node

# The values of `record_absence`. The last is followed by the branch's name.
REMOVED, MISSING, ON_BRANCH = "removed", "missing", "branch "


def is_removed(decision: Node) -> bool:
    """Whether the team took its record out of the files, as by a revert."""
    return decision.record_absence == REMOVED


def branch_of(absence: str | None) -> str | None:
    return absence.removeprefix(ON_BRANCH) if absence and absence.startswith(ON_BRANCH) else None
