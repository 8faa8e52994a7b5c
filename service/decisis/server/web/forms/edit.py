"""Edits a node. Only the fields that were touched are saved, and never over an edit that was not seen."""

from collections.abc import Sequence

from pydantic.alias_generators import to_snake
from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import Edit, FormSubject, Node
from decisis.model.enums import Role
from decisis.model.errors import Conflict, Invalid
from decisis.model.limits import LABEL_LENGTH, LIST_ITEMS
from decisis.model.text import headline
from decisis.server.web.differences import differences
from decisis.server.web.forms.fields import as_typed, read_values, typed_values
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.forms.new import EVIDENCE_KINDS
from decisis.server.web.page_context import PageContext
from decisis.server.web.picker import Picker

_FIELDS = {
    "DECISION": (
        *("label", "content", "context", "rationale", "paths", "domain", "tags"),
        *("confidence", "revisitAfter", "revisitReason", "status"),
    ),
    "OUTCOME": ("result", "content"),
    "LEARNING": ("content",),
    "OPTION": ("label", "rationale"),
    "REVISIT": ("content",),
}
_OTHER_FIELDS = ("label", "content", "tags", "status")


async def edit(ctx: PageContext) -> Response:
    node = await subject_of(ctx)
    names = [
        name
        for name in _FIELDS.get(node["kind"], _OTHER_FIELDS)
        if name != "status" or node["status"].lower() in _statuses_of(node)
    ]
    has_evidence = node["kind"] == "DECISION" and len(node["informedBy"]) <= LIST_ITEMS
    return await _edit(ctx, node, "edit.html", names, has_evidence)


async def paths(ctx: PageContext) -> Response:
    return await _edit(ctx, await subject_of(ctx, None, "DECISION"), "paths.html", ["paths"], False)


async def _edit(
    ctx: PageContext, node: FormSubject, template: str, names: Sequence[str], has_evidence: bool
) -> Response:
    now = _with_text(node, names)
    evidence = Picker("evidence", "Evidence", EVIDENCE_KINDS, takes_many=True, excluded=node["id"])
    sources = [one["id"] for one in node["informedBy"]] if has_evidence else []
    initial = {**typed_values(now, names), "seen": node["updatedAt"], "evidence": sources, "had": sources}
    is_proposal = (node["kind"], node["status"]) == ("DECISION", "PROPOSED")
    form = Form(ctx, template, Role.PROPOSE if is_proposal else Role.WRITE, initial, about=node)
    form.pickers = [evidence] if has_evidence else []
    form.values = {"names": names, "statuses": _statuses_of(node), "conflict": None}

    async def save() -> Response:
        wanted = evidence.settle(ctx) if has_evidence else None
        seen = _with_text(await _as_seen(ctx, node), names)
        touched = [
            name
            for name in names
            if to_snake(name) in ctx.form and ctx.form[to_snake(name)].strip() != as_typed(seen, name).strip()
        ]
        mine = [name for name in touched if ctx.form[to_snake(name)].strip() != as_typed(now, name).strip()]
        theirs = [name for name in names if as_typed(seen, name) != as_typed(now, name)]
        if mine and theirs:
            raise _conflict(form, node["edits"], now, seen, touched, theirs)
        if mine:
            await _update(ctx, now, read_values(ctx, mine), names)
        if wanted is not None:
            await _set_evidence(ctx, node["id"], wanted)
        owners = [edge["from"]["id"] for edge in node["causes"]["edges"] if edge["from"]["kind"] == "DECISION"]
        is_part = node["kind"] in ("OPTION", "OUTCOME") and len(owners) == 1
        return ctx.go_to("/node", id=owners[0] if is_part else node["id"], done="saved")

    return await form.run(save)


def _statuses_of(node: FormSubject) -> tuple[str, ...]:
    """A proposed decision is accepted or rejected, and a supersession undone, on a page of its own."""
    return ("active", "completed", "deprecated", *(() if node["kind"] == "DECISION" else ("proposed", "rejected")))


def _with_text(node: Node, names: Sequence[str]) -> Node:
    """An outcome or a learning is one text, which a short one may hold in its label alone."""
    is_in_label = "label" not in names and not node["content"] and node["label"].upper() != node.get("result")
    return {**node, "content": node["label"]} if is_in_label else node


async def _as_seen(ctx: PageContext, node: Node) -> Node:
    """The node as it was when the form was opened."""
    if (seen := ctx.get("seen")) in (None, node["updatedAt"]):
        return node
    return (await ctx.ask(operations.NODE, id=node["id"], asOf=seen))["node"] or node


def _conflict(
    form: Form, edits: Sequence[Edit], node: Node, seen: Node, touched: Sequence[str], theirs: Sequence[str]
) -> Conflict:
    """Brings the form up to date with the other edit, so that saving again replaces only what both have changed."""
    for name in theirs:
        if name not in touched:
            form.ctx.fill(to_snake(name), as_typed(node, name))
    form.ctx.fill("seen", node["updatedAt"])
    form.values["conflict"] = {
        "by": next((one for one in edits if any(change["field"] in theirs for change in one["changes"])), None),
        "changes": {form.label(name): differences(as_typed(seen, name), as_typed(node, name)) for name in theirs},
        "both": [form.label(name) for name in theirs if name in touched],
    }
    return Conflict("Nothing was saved, because somebody else has changed this since you opened it.")


async def _update(ctx: PageContext, node: Node, changes: dict[str, object], names: Sequence[str]) -> None:
    if "content" in changes and "label" not in names:
        if not (text := changes["content"] or str(changes.get("result") or node.get("result") or "").title()):
            raise Invalid.of_field(["content"], "must not be blank")
        # A label that was not made from the text is a title of its own, and stays.
        if node["kind"] == "LEARNING" or _is_made_from(node["label"], node["content"]):
            changes["label"] = headline(str(text))
    try:
        await ctx.ask(
            operations.NODE_UPDATE, id=node["id"], changes=changes, ifRevision=node["revision"], author=author_of(ctx)
        )
    except Conflict:
        raise Conflict("Nothing was saved, because it changed just now. Save again to see how.") from None


def _is_made_from(label: str, text: str | None) -> bool:
    return not text or " ".join(text[: 4 * LABEL_LENGTH].split()).startswith(label.removesuffix("…"))


async def _set_evidence(ctx: PageContext, id: str, wanted: Sequence[str]) -> None:
    """Goes by what the form began with, so evidence that somebody else has added meanwhile stays."""
    had, author = ctx.get_all("had"), author_of(ctx)
    if added := [{"from": one, "to": id, "type": "INFORMED", "author": author} for one in wanted if one not in had]:
        await ctx.ask(operations.GRAPH_ADD, edges=added)
    for gone in await ctx.nodes([one for one in had if one not in wanted]):
        await ctx.ask(operations.EDGE_REMOVE, source=gone["id"], target=id, type="INFORMED", author=author)
