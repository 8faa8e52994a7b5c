"""How much a learning's evidence weighs. Pure functions."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from decisis.core.graph.nodes import LearningNode, Node
from decisis.model.enums import NoteType

HALF_LIFE_DAYS = 180
# The weight of warnings and stated learnings, which are more reliable.
HEAVY = 1.5


def weight(notes: Iterable[Node], at: datetime) -> float:
    """An author's heaviest note counts in full, the next by a half, the next by a third."""
    by_author = defaultdict(list)
    for note in notes:
        own = HEAVY if note.warning or note.note_type is NoteType.LEARNING else 1
        by_author[note.author].append(own * _decay((at - noted_at(note)) / timedelta(days=1)))
    return sum(
        one / rank for weights in by_author.values() for rank, one in enumerate(sorted(weights, reverse=True), 1)
    )


def noted_at(note: Node) -> datetime:
    """Caps a future date, which would outweigh all others."""
    return min(note.created_at, note.recorded_at)


def confidence(support: float, opposition: float) -> float:
    return round(support / (support + opposition + 1), 4)


def faded_confidence(learning: LearningNode) -> float:
    """The confidence after decay, by whole days as in learnings/list.cypher."""
    left = _decay(max(0, ((learning.view.as_of or datetime.now(UTC)) - learning.last_evidence_at).days))
    return confidence(learning.support * left, learning.opposition * left)


def _decay(days: float) -> float:
    return float(0.5 ** (days / HALF_LIFE_DAYS))
