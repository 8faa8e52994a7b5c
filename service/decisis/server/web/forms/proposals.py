"""Accepts, rejects, withdraws or reopens a proposal, and rejects or reopens a learning."""

import asyncio
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import FormSubject
from decisis.model.defaults import without_none
from decisis.model.enums import Role
from decisis.model.errors import Conflict
from decisis.model.states import status_of
from decisis.server.web.findings import findings_of_decision
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.history import History, history_of
from decisis.server.web.page_context import FILTERS, PageContext

_REVISIONS, _LINKS = 100, 200


async def accept(ctx: PageContext) -> Response:
    return await _resolve(ctx, await subject_of(ctx, None, "DECISION", "GOAL"), "accepted")


async def reject(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION", "GOAL", "LEARNING")
    if node["kind"] != "LEARNING":
        return await _resolve(ctx, node, "rejected")

    async def save() -> Response:
        changes = without_none(status="REJECTED", rationale=ctx.get("reason"))
        await ctx.ask(operations.NODE_UPDATE, id=node["id"], changes=changes, author=author_of(ctx))
        return ctx.go_to("/node", id=node["id"], done="rejected")

    return await Form(ctx, "reject_learning.html", about=node, labels={"rationale": "Reason"}).run(save)


async def withdraw(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION", "GOAL")

    async def save() -> Response:
        await _set_status(ctx, node, "REJECTED", "withdrawn", node["revision"])
        return ctx.go_to("/node", id=node["id"], done="withdrawn")

    return await Form(ctx, "withdraw.html", Role.PROPOSE, about=node).run(save)


async def reopen(ctx: PageContext) -> Response:
    node = await subject_of(ctx, None, "DECISION", "GOAL", "LEARNING")

    async def save() -> Response:
        await ctx.ask(operations.NODE_REOPEN, id=node["id"], author=author_of(ctx))
        return ctx.go_to("/node", id=node["id"], done="reopened")

    return await Form(ctx, "reopen.html", about=node).run(save)


async def _resolve(ctx: PageContext, node: FormSubject, done: str) -> Response:
    """`revision` is the one that was read. The form shows how a later one differs, and asks for a tick."""
    ctx.require(Role.WRITE)
    seen, inbox = _number(ctx.get("revision")) or node["revision"], _inbox(ctx)
    is_decision = node["kind"] == "DECISION"

    async def save() -> Response:
        revision = _number(ctx.get("read")) or seen
        try:
            if is_decision:
                operation = operations.DECISION_ACCEPT if done == "accepted" else operations.DECISION_REJECT
                said = {"reason": ctx.get("reason"), "author": author_of(ctx)}
                await ctx.ask(operation, id=node["id"], ifRevision=revision, **said)
            else:
                await _set_status(ctx, node, "ACTIVE" if done == "accepted" else "REJECTED", done, revision)
        except Conflict as conflict:
            if conflict.field != ["ifRevision"]:
                raise
            what = "been edited" if node["status"] == "PROPOSED" else f"become {status_of(node)}"
            raise Conflict(f"It was not {done}, because it has {what} since you read it.") from None
        if inbox is None:
            return ctx.go_to("/node", id=node["id"], done=done)
        return ctx.go_to("/inbox", **inbox, done=done)

    form = Form(ctx, "resolve.html", initial={"revision": str(seen)}, about=node)
    form.values = {
        "done": done,
        "back": None if inbox is None else ctx.link("/inbox", **inbox),
        "history": await _changes_since(ctx, node, seen) if seen < node["revision"] else None,
        "review": await findings_of_decision(ctx, node["id"]) if is_decision and ctx.request.method == "GET" else None,
    }
    return await form.run(save)


async def _set_status(ctx: PageContext, node: FormSubject, status: str, done: str, revision: int) -> None:
    """A page that was left open must not undo what has been decided since."""
    if node["status"] == "PROPOSED":
        change = {"changes": {"status": status}, "ifRevision": revision, "author": author_of(ctx)}
        await ctx.ask(operations.NODE_UPDATE, id=node["id"], **change)
    elif node["status"] != status:
        raise Conflict(f"It was not {done}, because it has become {status_of(node)}.")


async def _changes_since(ctx: PageContext, node: FormSubject, seen: int) -> History | None:
    """Its `earlier` is set only if there were more changes than it has."""
    found = (await ctx.ask(operations.HISTORY_PAGE, id=node["id"], revisions=_REVISIONS, links=_LINKS))["node"]
    if found is None:
        return None
    history = await asyncio.to_thread(history_of, found, _REVISIONS, _LINKS, {})
    read_at = next((one["recordedAt"] for one in found["history"] if one["revision"] == seen), "")
    later = [moment for moment in history.moments if moment.at > read_at]
    return replace(history, moments=later, earlier=history.earlier if later == history.moments else None)


def _inbox(ctx: PageContext) -> dict[str, str] | None:
    """The page and the filters of the inbox that the form was sent from, if it was."""
    if not (address := ctx.get("from")):
        return None
    given = parse_qsl(urlsplit(f"?{address.partition('?')[2]}").query)
    names = dict.fromkeys(name for name, _ in given if name in (*FILTERS, "after", "before"))
    return {name: ",".join(value for key, value in given if key == name) for name in names}


def _number(typed: str | None) -> int | None:
    return int(typed) if typed and typed.isdecimal() and len(typed) < 10 else None
