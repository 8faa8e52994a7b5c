"""Accepts, rejects or withdraws a proposal, and records a decision's outcome or a second look at it."""

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import FormSubject
from decisis.model.defaults import without_none
from decisis.model.enums import Role
from decisis.model.errors import Conflict, Invalid
from decisis.server.web.findings import findings_of_decision
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.page_context import PageContext

_RESULTS = ("successful", "partial", "failed", "unknown")


async def accept(ctx: PageContext) -> Response:
    return await _resolve(ctx, await subject_of(ctx, None, "DECISION"), "accepted")


async def reject(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION", "LEARNING")
    if node["kind"] == "DECISION":
        return await _resolve(ctx, node, "rejected")

    async def save() -> Response:
        changes = without_none(status="REJECTED", rationale=ctx.get("reason"))
        await ctx.ask(operations.NODE_UPDATE, id=node["id"], changes=changes, author=author_of(ctx))
        return ctx.go_to("/node", id=node["id"], done="rejected")

    return await Form(ctx, "reject_learning.html", about=node, labels={"rationale": "Reason"}).run(save)


async def withdraw(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION")

    async def save() -> Response:
        # A page that was left open must not take back what has been accepted since.
        if node["status"] not in ("PROPOSED", "REJECTED"):
            raise Conflict(f"It was not withdrawn, because it has become {node['status'].lower()}.")
        change = {"changes": {"status": "REJECTED"}, "ifRevision": node["revision"], "author": author_of(ctx)}
        await ctx.ask(operations.NODE_UPDATE, id=node["id"], **change)
        return ctx.go_to("/node", id=node["id"], done="withdrawn")

    return await Form(ctx, "withdraw.html", Role.PROPOSE, about=node).run(save)


async def _resolve(ctx: PageContext, node: FormSubject, done: str) -> Response:
    form = Form(ctx, "resolve.html", initial={"revision": str(node["revision"])}, about=node)
    form.values = {"done": done, "review": None}

    async def save() -> Response:
        seen = ctx.get("revision") or ""
        revision = int(seen) if seen.isdecimal() and len(seen) < 10 else None
        operation = operations.DECISION_ACCEPT if done == "accepted" else operations.DECISION_REJECT
        try:
            await ctx.ask(
                operation, id=node["id"], reason=ctx.get("reason"), ifRevision=revision, author=author_of(ctx)
            )
        except Conflict as conflict:
            if conflict.field != ["ifRevision"]:
                raise
            ctx.fill("revision", str(node["revision"]))
            what = "been edited" if node["status"] == "PROPOSED" else f"become {node['status'].lower()}"
            raise Conflict(f"It was not {done}, because it has {what} since you read it. Read it again.") from None
        return ctx.go_to("/inbox", done=done) if ctx.get("from") else ctx.go_to("/node", id=node["id"], done=done)

    if ctx.request.method == "GET" and ctx.may(Role.WRITE):
        form.values["review"] = await findings_of_decision(ctx, node["id"])
    return await form.run(save)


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
