"""Lists learnings."""

from datetime import UTC, datetime

from decisis.core.graph.listing import latest_at, named_workspaces, newest_first
from decisis.core.graph.nodes import Node
from decisis.core.graph.pagination import Page, decode_cursor
from decisis.core.learnings.confidence import HALF_LIFE_DAYS
from decisis.model.enums import Status
from decisis.model.errors import Invalid
from decisis.model.generated.inputs import LearningFilter
from decisis.model.limits import PageSize, check
from decisis.store import Runner


async def list_learnings(runner: Runner, wanted: LearningFilter, first: int, after: str | None) -> Page[Node]:
    """Newest first, and by default only active ones."""
    check(PageSize, first, "first")
    low, high = wanted.min_confidence or 0, 1 if wanted.max_confidence is None else wanted.max_confidence
    if low > high:
        raise Invalid.of_field(["filter", "minConfidence"], f"is {low}, which is above the maximum, {high}. Swap them")
    position = decode_cursor(after, datetime, str)
    [row] = await runner.read(
        "learnings/list",
        workspaces=named_workspaces(wanted.workspaces),
        filter=wanted.model_dump(mode="json", include={"category", "disputed", "tags", "subject"}),
        statuses=[status.value for status in wanted.statuses or [Status.ACTIVE]],
        confidence=[low, high],
        now=datetime.now(UTC).timestamp(),
        halfLifeDays=HALF_LIFE_DAYS,
        latest=latest_at(position),
        after=position,
        limit=first + 1,
    )
    return newest_first(row["nodes"], first, Node)
