"""The search page."""

from starlette.responses import Response

from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.limits import LABEL_LENGTH, SEARCH_SIZE
from decisis.model.passages import quotes_of
from decisis.server.web.filters import STATUSES, Filters, one_of, page_number
from decisis.server.web.page_context import PageContext
from decisis.server.web.picker import cited_by

_ON_A_PAGE = 20


async def search(ctx: PageContext) -> Response:
    if (text := ctx.get("q")) is None:
        return ctx.go_to("/")
    filters, page = Filters.of(ctx, STATUSES), min(page_number(ctx), SEARCH_SIZE // _ON_A_PAGE)
    wanted = filters.as_node_filter() | {"workspaces": ctx.chosen}
    # A ranking has no cursor, so a later page ranks again, and takes its part.
    first = min(page * _ON_A_PAGE + 1, SEARCH_SIZE)
    if one_of(ctx, "in", ["decisions", "everything"]) == "everything":
        found = (await ctx.ask(operations.SEARCH_EVERYTHING, text=text, filter=wanted, first=first))["search"]
    else:
        wanted.pop("domains", None)
        wanted |= without_none(domain=filters.domain, minSimilarity=0 if ctx.get("nearest") else None)
        found = (await ctx.ask(operations.SEARCH_DECISIONS, text=text, filter=wanted, first=first))["search"]

    matches = found["matches"][(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]
    return ctx.page(
        "search.html",
        text=text,
        found=found,
        named=await cited_by(ctx, text) if page == 1 and len(text) <= LABEL_LENGTH else [],
        matches=[{**match, "quotes": quotes_of(match)} for match in matches],
        start=(page - 1) * _ON_A_PAGE + 1,
        previous=ctx.varied(page=page - 1) if page > 1 else None,
        next=ctx.varied(page=page + 1) if len(found["matches"]) > page * _ON_A_PAGE else None,
        is_at_limit=len(found["matches"]) == page * _ON_A_PAGE == SEARCH_SIZE,
    )
