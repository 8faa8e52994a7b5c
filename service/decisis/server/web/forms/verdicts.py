"""Records a decision's outcome, a second look at it, or its answer to a warning."""

from starlette.responses import Response

from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.enums import Role
from decisis.model.errors import Invalid
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.page_context import PageContext

_RESULTS = ("successful", "partial", "failed", "unknown")


async def outcome(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION")

    async def save() -> Response:
        if (result := (ctx.get("result") or "").lower()) not in _RESULTS:
            raise Invalid("Say how it turned out.")
        said = without_none(id=ctx.get("new_id"), notes=ctx.get("notes"), author=author_of(ctx))
        await ctx.ask(
            operations.DECISION_RECORD_OUTCOME, input=said | {"decision": node["id"], "result": result.upper()}
        )
        return ctx.go_to("/node", id=node["id"], done="saved")

    labels, values = {"notes": "What happened"}, dict[str, object](results=_RESULTS)
    return await Form(ctx, "outcome.html", Role.PROPOSE, labels=labels, values=values, about=node, makes_node=True).run(
        save
    )


async def revisit(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION")

    async def save() -> Response:
        said = {"notes": ctx.get("notes") or "", "author": author_of(ctx)}
        await ctx.ask(operations.DECISION_REVISIT, decision=node["id"], id=ctx.get("new_id"), **said)
        return ctx.go_to("/node", id=node["id"], done="saved")

    return await Form(ctx, "revisit.html", labels={"notes": "What you found"}, about=node, makes_node=True).run(save)


async def cite(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION")
    if not (id := ctx.request.query_params.get("earlier")):
        raise Invalid("This address names nothing to cite. Go back to the decision's page.")
    earlier = await subject_of(ctx, id)

    async def save() -> Response:
        edge = {"from": earlier["id"], "to": node["id"], "type": "INFORMED", "author": author_of(ctx)}
        await ctx.ask(operations.GRAPH_ADD, edges=[edge])
        return ctx.go_to("/node", id=node["id"], done="saved")

    return await Form(ctx, "cite.html", values={"earlier": earlier}, about=node).run(save)
