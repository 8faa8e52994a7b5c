"""Reads what a proposal would replace, alike for the command line and the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from decisis.client.results import Named, Replacements


class Replacement(NamedTuple):
    old: Named
    reason: str | None
    rivals: Sequence[Named]
    """Those that have replaced `old` meanwhile, and keep the proposal from being accepted."""


def replacements_of(proposal: Replacements) -> list[Replacement]:
    found = []
    for edge in proposal["replacements"]["edges"]:
        terms = edge["metadata"] if isinstance(edge["metadata"], dict) else {}
        rivals = [] if terms.get("split") else edge["to"]["supersededBy"]
        found.append(Replacement(edge["to"], str(terms["reason"]) if terms.get("reason") else None, rivals))
    return found
