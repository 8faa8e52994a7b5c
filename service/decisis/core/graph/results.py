"""Which of a node's outcomes give it its result. graph/counted_outcome.cypher has the same rule."""

from collections.abc import Iterable

from decisis.core.graph.nodes import Node
from decisis.model.enums import VERDICTS


def that_count(outcomes: Iterable[Node]) -> list[Node]:
    """Oldest first. A proposer's do not count once a writer has recorded a verdict."""
    ordered = sorted(outcomes, key=lambda outcome: (outcome.created_at, outcome.recorded_at, outcome.id))
    by_writers = [outcome for outcome in ordered if not outcome.by_proposer]
    return by_writers if any(outcome.result in VERDICTS for outcome in by_writers) else ordered
