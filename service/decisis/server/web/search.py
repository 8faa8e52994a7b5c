"""The search page."""

import re
from collections.abc import Mapping

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import Named
from decisis.model.defaults import without_none
from decisis.model.limits import SEARCH_SIZE
from decisis.model.passages import quotes_of
from decisis.server.web.filters import STATUSES, Filters, one_of, page_number
from decisis.server.web.listing import rows_of
from decisis.server.web.page_context import PageContext

_ON_A_PAGE = 20
# A match's badges and notices say these already.
_SHOWN_OTHERWISE = re.compile(r"failed|proposed|withdrawn|rejected|deprecated|superseded by |needs a second look")
_NAMES_OTHERS = re.compile(r"(?:current )?successor of |cited by |builds on ")


async def search(ctx: PageContext) -> Response:
    if (text := ctx.get("q")) is None:
        return ctx.go_to("/")
    filters = Filters.of(ctx, STATUSES)
    wanted = filters.as_node_filter() | {"workspaces": ctx.chosen}
    # The order depends on how many matches are asked for, so every page asks for all and takes its part.
    if one_of(ctx, "in", ["decisions", "everything"]) == "everything":
        found = (await ctx.ask(operations.SEARCH_EVERYTHING, text=text, filter=wanted, first=SEARCH_SIZE))["search"]
    else:
        wanted.pop("domains", None)
        wanted |= without_none(domain=filters.domain, minSimilarity=0 if ctx.get("nearest") else None)
        found = (await ctx.ask(operations.SEARCH_DECISIONS, text=text, filter=wanted, first=SEARCH_SIZE))["search"]

    ranked = {match["node"]["id"]: match["node"] for match in found["matches"]}
    last = max(1, -(-len(ranked) // _ON_A_PAGE))
    page = min(page_number(ctx), last)
    shown = {match["node"]["id"]: match for match in found["matches"][(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]}
    matches = [
        {
            "node": row,
            "similarity": (match := shown[row["id"]])["similarity"],
            "quotes": quotes_of(row, match["passage"]),
            "reasons": [_with_nodes(one, ranked) for one in match["reasons"] if not _SHOWN_OTHERWISE.match(one)],
        }
        for row in await rows_of(ctx, list(shown))
    ]
    # The search finds an id by itself, unless that is of a kind or a state which it was not asked for.
    named = await ctx.nodes([text]) if text.isprintable() and text not in ranked else []
    return ctx.page(
        "search.html",
        text=text,
        found=found,
        named=[node for node in named if ctx.workspace in (None, node["workspace"])],
        matches=matches,
        start=(page - 1) * _ON_A_PAGE + 1,
        previous=ctx.varied(page=page - 1) if page > 1 else None,
        next=ctx.varied(page=page + 1) if page < last else None,
        is_at_limit=page == last and len(ranked) == SEARCH_SIZE,
    )


def _with_nodes(reason: str, ranked: Mapping[str, Named]) -> list[str | Named]:
    """A reason gives other matches by their ids, which mean nothing to a reader."""
    if not (lead := _NAMES_OTHERS.match(reason)):
        return [reason]
    ids = "|".join(map(re.escape, sorted(ranked, key=len, reverse=True)))
    parts = re.split(rf"(?:^|(?<=, ))({ids})(?=, | and \d+ more$|$)", reason[lead.end() :])
    return [lead[0], *(ranked.get(part, part) for part in parts)]
