"""Reads a review's findings for the pages that show them."""

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import ShownReview
from decisis.server.web.page_context import PageContext


async def findings_of_decision(ctx: PageContext, id: str) -> ShownReview | None:
    return (await ctx.ask(operations.FINDINGS_OF_DECISION, id=id))["review"]


async def findings_of_draft(ctx: PageContext) -> ShownReview | None:
    """Reviews what has been typed into the form so far. The decision that it replaces is no news."""
    if not (proposal := "\n".join(filter(None, (ctx.get("label"), ctx.get("chosen"))))):
        return None
    replaced = ctx.request.query_params.get("supersedes")
    answer = await ctx.ask(operations.FINDINGS_OF_DRAFT, proposal=proposal, answered=[replaced] if replaced else [])
    return answer["review"]


async def findings_fragment(ctx: PageContext) -> Response:
    """For the script, which shows those of a long proposal, and of a form while it is being filled in."""
    id = ctx.request.query_params.get("id")
    review = await (findings_of_decision(ctx, id) if id else findings_of_draft(ctx))
    return ctx.page("fragments/findings.html", review=review)
