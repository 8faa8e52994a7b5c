"""Deletes a node, and detaches a note from a learning. Each asks first."""

from starlette.responses import Response

from decisis.client import operations
from decisis.model.enums import Role
from decisis.model.errors import NotFound
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.node import NO_SUCH_RECORD
from decisis.server.web.page_context import PageContext


async def delete(ctx: PageContext) -> Response:
    node = await subject_of(ctx)

    async def save() -> Response:
        await ctx.ask(operations.NODE_DELETE, id=node["id"], author=author_of(ctx))
        return ctx.go_to("/", done="deleted")

    return await Form(ctx, "delete.html", Role.ADMIN, about=node).run(save)


async def detach(ctx: PageContext) -> Response:
    learning = await subject_of(ctx, None, "LEARNING")
    if not (id := ctx.request.query_params.get("note")):
        raise NotFound(NO_SUCH_RECORD)
    note = await subject_of(ctx, id)

    async def save() -> Response:
        await ctx.ask(operations.LEARNING_DETACH, learning=learning["id"], note=note["id"], author=author_of(ctx))
        return ctx.go_to("/node", id=learning["id"], done="detached")

    return await Form(ctx, "detach.html", values={"note": note}, about=learning).run(save)
