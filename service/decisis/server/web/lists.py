"""The pages that list things."""

import asyncio

from starlette.responses import RedirectResponse, Response

from decisis.client import operations
from decisis.client.results import Row
from decisis.model.limits import OPENING_LENGTH
from decisis.server.web import listing
from decisis.server.web.filters import one_of
from decisis.server.web.findings import findings_of_decision
from decisis.server.web.listing import DECISIONS, LEARNINGS, first_of, page_of
from decisis.server.web.page_context import PageContext

_ORDERS = {"newest": "NEWEST", "oldest": "OLDEST", "last changed": "RECENTLY_UPDATED"}


async def home(ctx: PageContext) -> Response:
    recent, goals, proposals, to_do = await asyncio.gather(
        first_of(ctx, DECISIONS["recent"], 8),
        first_of(ctx, listing.ACTIVE_GOALS, 5),
        first_of(ctx, listing.PROPOSALS, 1),
        listing.to_do(ctx, 1),
    )
    return ctx.page("home.html", recent=recent, goals=goals, proposals=proposals, to_do=to_do, lists=DECISIONS)


async def decisions(ctx: PageContext) -> Response:
    name, order = one_of(ctx, "list", list(DECISIONS)), one_of(ctx, "order", list(_ORDERS))
    found = await page_of(ctx, DECISIONS[name], 30, _ORDERS[order])
    return ctx.page(
        "decisions.html", name=name, title=DECISIONS[name].title, found=found, lists=DECISIONS, orders=_ORDERS
    )


async def inbox(ctx: PageContext) -> Response:
    # Each proposal costs a review, so a page has few.
    proposals, to_do = await asyncio.gather(page_of(ctx, listing.PROPOSALS, 5), listing.to_do(ctx, 5))
    if not proposals.nodes and (ctx.get("after") or ctx.get("before")):  # All on this page have been decided on.
        return RedirectResponse(ctx.varied(done=ctx.get("done")), 303)
    quick = [one["id"] for one in proposals.nodes if one["kind"] == "DECISION" and _is_short(one)]
    reviews = {id: await findings_of_decision(ctx, id) for id in quick}
    return ctx.page("inbox.html", proposals=proposals, reviews=reviews, to_do=to_do, lists=DECISIONS)


def _is_short(proposal: Row) -> bool:
    """The inbox fetches the findings of a longer one afterwards."""
    texts = (proposal.get(name) or "" for name in ("label", "content", "context", "rationale"))
    return sum(len(str(text)) for text in texts) <= OPENING_LENGTH


async def learnings(ctx: PageContext) -> Response:
    name = one_of(ctx, "show", list(LEARNINGS))
    found, state = await asyncio.gather(page_of(ctx, LEARNINGS[name], 20), ctx.ask(operations.CONSOLIDATION))
    return ctx.page("learnings.html", name=name, found=found, lists=LEARNINGS, state=state["status"]["consolidation"])


async def rules(ctx: PageContext) -> Response:
    """Rules belong to one workspace, so for all of them there is a section each."""
    having = (await ctx.ask(operations.WORKSPACES, kind="RULE"))["workspaces"]
    sections = {}
    for workspace in ctx.chosen or having[:10]:
        found = await ctx.ask(operations.RULES_PAGE, workspace=workspace)
        trials = {rule["id"]: rule["trial"] for rule in found["shadow"]}
        sections[workspace] = [{**rule, "trial": trials.get(rule["id"])} for rule in found["rules"]]
    return ctx.page(
        "rules.html",
        sections={name: found for name, found in sections.items() if found},
        others=[name for name in having if name not in sections],
    )


async def track_record(ctx: PageContext) -> Response:
    return ctx.page(
        "track_record.html", record=(await ctx.ask(operations.TRACK_RECORD, workspaces=ctx.chosen))["trackRecord"]
    )
