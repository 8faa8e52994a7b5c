"""Reads one page of a named list, with its total and the ways to the pages on either side."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from decisis.client import lists, operations
from decisis.client.documents import Operation
from decisis.client.results import Count, DisputedQueueQuery, DueQueueQuery, Row
from decisis.model.errors import Invalid
from decisis.model.limits import PAGE_SIZE
from decisis.server.web.filters import Filters, page_number
from decisis.server.web.page_context import PageContext

# Counting reads every node that it counts, so a page stops there and shows a plus sign.
_COUNTED_AT_A_GLANCE, _COUNTED = 1_000, 10_000


@dataclass(frozen=True)
class NamedList:
    title: str
    noun: str
    filter: dict[str, object] = field(default_factory=dict)
    queue: Operation[DisputedQueueQuery] | None = None
    """For a list that is no filter on nodes. It is short, so it is read whole and filtered here."""


@dataclass(frozen=True)
class Listing:
    nodes: Sequence[Row]
    total: int
    previous: str | None = None
    next: str | None = None
    is_whole: bool = True
    """False if a queue was too long to read."""
    is_exact: bool = True
    """False if there may be more than `total`."""

    @classmethod
    def of(cls, nodes: Sequence[Row], count: Count, previous: str | None = None, next: str | None = None) -> "Listing":
        return cls(nodes, count["value"], previous, next, is_exact=count["isExact"])

    @property
    def number(self) -> str:
        return f"{self.total:,}{'' if self.is_exact else '+'}"

    def counted(self, noun: str) -> str:
        return f"{self.number} {noun}{'' if self.number == '1' else 's'}"


DECISIONS = {
    "recent": NamedList("Decisions", "decision", lists.RECENT_DECISIONS.filter),
    "waiting": NamedList("Waiting for an outcome", "decision", lists.AWAITING_OUTCOME.filter),
    "due": NamedList("Due for revisit", "decision", queue=operations.DUE_QUEUE),
    "second-look": NamedList("Needs a second look", "decision", queue=operations.SECOND_LOOK_QUEUE),
    "unanswered": NamedList(
        "Unanswered warnings", "decision", {"hasUnansweredWarning": True, "statuses": ["ACTIVE", "COMPLETED"]}
    ),
    "exceptions": NamedList("Exceptions", "exception", lists.EXCEPTIONS.filter),
    "goals": NamedList("Goals", "goal", {"kinds": ["GOAL"]}),
}
ACTIVE_GOALS = NamedList("Active goals", "goal", {"kinds": ["GOAL"], "statuses": ["ACTIVE"]})
PROPOSALS = NamedList("Proposals", "proposal", {"kinds": ["DECISION", "GOAL"], "statuses": ["PROPOSED"]})
LEARNINGS = {
    "active": NamedList("Active", "learning", {"kinds": ["LEARNING"], "statuses": ["ACTIVE"]}),
    "disputed": NamedList("Disputed", "learning", queue=operations.DISPUTED_QUEUE),
    "ended": NamedList(
        "Ended", "learning", {"kinds": ["LEARNING"], "statuses": ["SUPERSEDED", "DEPRECATED", "REJECTED"]}
    ),
}


async def first_of(ctx: PageContext, named: NamedList, size: int) -> Listing:
    wanted = named.filter | {"workspaces": ctx.chosen}
    page = (await ctx.ask(operations.LIST_PAGE, filter=wanted, first=size, upTo=_COUNTED_AT_A_GLANCE))["page"]
    return Listing.of(page["nodes"], page["count"])


async def to_do(ctx: PageContext, size: int) -> dict[str, Listing]:
    """The first decisions of each list that asks for somebody's attention."""

    async def first_in(queue: Operation[DueQueueQuery]) -> Listing:
        page = (await ctx.ask(queue, workspaces=ctx.chosen, first=size, glance=True))["page"]
        return Listing.of(await rows_of(ctx, [node["id"] for node in page["nodes"]]), page["count"])

    second_look, unanswered, due, waiting = await asyncio.gather(
        first_in(operations.SECOND_LOOK_QUEUE),
        first_of(ctx, DECISIONS["unanswered"], size),
        first_in(operations.DUE_QUEUE),
        first_of(ctx, DECISIONS["waiting"], size),
    )
    return {"second-look": second_look, "unanswered": unanswered, "due": due, "waiting": waiting}


async def page_of(ctx: PageContext, named: NamedList, size: int, order: str = "NEWEST") -> Listing:
    filters = Filters.of(ctx)
    if named.queue:
        return await _page_of_queue(ctx, named.queue, filters, size)
    wanted = {"workspaces": ctx.chosen, **named.filter}
    for name, value in filters.as_node_filter().items():
        if isinstance(own := wanted.get(name), list) and isinstance(value, list):
            value = [one for one in value if one in own]
            if not value:
                return Listing([], 0)
        wanted[name] = value
    position = {"before": ctx.get("before")} if ctx.get("before") else {"after": ctx.get("after")}
    page = (await ctx.ask(operations.LIST_PAGE, filter=wanted, order=order, first=size, upTo=_COUNTED, **position))[
        "page"
    ]
    info = page["pageInfo"]
    return Listing.of(
        page["nodes"],
        page["count"],
        ctx.varied(before=info["startCursor"]) if info["hasPreviousPage"] else None,
        ctx.varied(after=info["endCursor"]) if info["hasNextPage"] else None,
    )


async def _page_of_queue(
    ctx: PageContext, queue: Operation[DisputedQueueQuery], filters: Filters, size: int
) -> Listing:
    page = (await ctx.ask(queue, workspaces=ctx.chosen, first=PAGE_SIZE, after=ctx.get("after")))["page"]
    ids, number = [node["id"] for node in page["nodes"] if filters.passes(node)], page_number(ctx)
    if (number - 1) * size >= len(ids) > 0:
        raise Invalid("This list no longer has that many pages. Begin again from its first page.", ["page"])
    has_more = page["pageInfo"]["hasNextPage"]
    onwards = ctx.varied(after=page["pageInfo"]["endCursor"]) if has_more else None
    return Listing(
        await rows_of(ctx, ids[(number - 1) * size : number * size]),
        len(ids),
        ctx.varied(after=ctx.get("after"), page=number - 1) if number > 1 else ctx.get("after") and ctx.varied(),
        ctx.varied(after=ctx.get("after"), page=number + 1) if number * size < len(ids) else onwards,
        is_whole=not (has_more or ctx.get("after")),
    )


async def rows_of(ctx: PageContext, ids: Sequence[str]) -> list[Row]:
    query, variables = operations.LIST_ROW.for_each(ids)
    return list(filter(None, (await ctx.ask(query, **variables)).values())) if ids else []
