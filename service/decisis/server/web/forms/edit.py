"""Edits a node. Only the fields that were touched are saved, and never over an edit that was not seen."""

import uuid
from collections.abc import Sequence
from typing import NamedTuple

from pydantic.alias_generators import to_snake
from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import Edit, FormSubject, Node
from decisis.model.enums import PROPOSED_KINDS, Role
from decisis.model.errors import Conflict, Invalid
from decisis.model.limits import LABEL_LENGTH, LIST_ITEMS, Label, Section, check
from decisis.model.text import headline
from decisis.server.web.differences import differences
from decisis.server.web.forms.fields import as_typed, read_values, typed_values
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.forms.new import EVIDENCE_KINDS
from decisis.server.web.page_context import PageContext
from decisis.server.web.picker import Picker

_FIELDS = {
    "DECISION": (
        *("label", "content", "context", "rationale", "paths", "domain", "tags", "subjects"),
        *("confidence", "revisitAfter", "revisitReason", "status"),
    ),
    "OUTCOME": ("result", "content"),
    "LEARNING": ("content",),
    "OPTION": ("label", "rationale"),
    "REVISIT": ("content",),
}
_OTHER_FIELDS = ("label", "content", "tags", "subjects", "status")
_OF_GOAL = ("LEADS_TO", "GOAL")


class _Sources(NamedTuple):
    """The records that have an edge of one type to a decision, and the field in which they are picked."""

    picker: Picker
    type: str
    ids: list[str]


async def edit(ctx: PageContext) -> Response:
    node = await subject_of(ctx)
    names = [
        name
        for name in _FIELDS.get(node["kind"], _OTHER_FIELDS)
        if name != "status" or node["status"].lower() in _statuses_of(node)
    ]
    return await _edit(ctx, node, "edit.html", names, _sources_of(node) if node["kind"] == "DECISION" else [])


def _sources_of(decision: FormSubject) -> list[_Sources]:
    goals = [one["from"]["id"] for one in decision["causes"]["edges"] if (one["type"], one["from"]["kind"]) == _OF_GOAL]
    evidence = [one["id"] for one in decision["informedBy"]]
    goal_picker = Picker("parent", "Goal", ["GOAL"], takes_many=len(goals) > 1, recent_in=[decision["workspace"]])
    evidence_picker = Picker("evidence", "Evidence", EVIDENCE_KINDS, takes_many=True, excluded=decision["id"])
    found = [_Sources(goal_picker, "LEADS_TO", goals), _Sources(evidence_picker, "INFORMED", evidence)]
    return [one for one in found if len(one.ids) <= LIST_ITEMS]


async def paths(ctx: PageContext) -> Response:
    return await _edit(ctx, await subject_of(ctx, None, "DECISION"), "paths.html", ["paths"], [])


async def _edit(
    ctx: PageContext, node: FormSubject, template: str, names: Sequence[str], sources: Sequence[_Sources]
) -> Response:
    now = _with_text(node, names)
    picked = {prefix + one.picker.name: one.ids for one in sources for prefix in ("", "had_")}
    initial = {**typed_values(now, names), "seen": node["updatedAt"], **picked}
    owners = [edge["from"] for edge in node["causes"]["edges"] if edge["from"]["kind"] == "DECISION"]
    is_proposal = ({one["status"] for one in owners} if node["kind"] == "OPTION" else {node["status"]}) == {"PROPOSED"}
    form = Form(ctx, template, Role.PROPOSE if is_proposal else Role.WRITE, initial, about=node)
    form.pickers = [one.picker for one in sources]
    form.values = {"names": names, "statuses": _statuses_of(node), "conflict": None}

    async def save() -> Response:
        wanted, option = [one.picker.settle(ctx) for one in sources], _new_option(ctx, node)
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
        if option:
            await ctx.ask(operations.GRAPH_ADD, **option)
        for one, ids in zip(sources, wanted, strict=True):
            await _set_sources(ctx, node["id"], one, ids)
        is_part = node["kind"] in ("OPTION", "OUTCOME") and len(owners) == 1
        return ctx.go_to("/node", id=owners[0]["id"] if is_part else node["id"], done="saved")

    return await form.run(save)


def _statuses_of(node: FormSubject) -> tuple[str, ...]:
    """A proposal is accepted, rejected or reopened, and a supersession undone, on a page of its own."""
    return ("active", "completed", "deprecated", *(() if node["kind"] in PROPOSED_KINDS else ("proposed", "rejected")))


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


def _new_option(ctx: PageContext, decision: Node) -> dict[str, object] | None:
    """The variables that add it. It is checked before anything is saved."""
    label, reason = ctx.get("option"), check(Section, ctx.get("option_because"), "option")
    if not (label or reason):
        return None
    if not label:
        raise Invalid("The new option has a reason and no name. Name it, or empty its reason.")
    is_chosen = bool(ctx.get("option_is_chosen"))
    # Sending the form twice adds it once, and Back and another text add another.
    id = str(uuid.uuid5(uuid.NAMESPACE_OID, repr((ctx.get("new_id"), label, reason, is_chosen, author_of(ctx)))))
    option = {"id": id, "kind": "OPTION", "label": check(Label, label, "option"), "rationale": reason}
    option |= {"status": "ACTIVE" if is_chosen else "REJECTED", "workspace": decision["workspace"]}
    edge = {"from": decision["id"], "to": id, "type": "CHOSEN" if is_chosen else "REJECTED"}
    return {"nodes": [option | {"author": author_of(ctx)}], "edges": [edge | {"author": author_of(ctx)}]}


async def _set_sources(ctx: PageContext, id: str, sources: _Sources, wanted: Sequence[str]) -> None:
    """Goes by what the form began with, so what somebody else has added meanwhile stays."""
    had, author = ctx.get_all(f"had_{sources.picker.name}"), author_of(ctx)
    if added := [{"from": one, "to": id, "type": sources.type, "author": author} for one in wanted if one not in had]:
        await ctx.ask(operations.GRAPH_ADD, edges=added)
    for gone in await ctx.nodes([one for one in had if one not in wanted]):
        await ctx.ask(operations.EDGE_REMOVE, source=gone["id"], target=id, type=sources.type, author=author)
