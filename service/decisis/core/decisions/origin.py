"""Where an imported decision came from."""

from typing import NamedTuple

from decisis.core.graph.nodes import Node


class Origin(NamedTuple):
    file: str | None = None
    number: str | None = None


def origin_of(decision: Node) -> Origin:
    return Origin(decision.record_file, decision.record_number)
