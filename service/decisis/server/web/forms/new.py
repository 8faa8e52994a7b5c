"""Makes a goal, and logs a decision or a proposal."""

from starlette.responses import Response

from decisis.client import operations
from decisis.client.results import FormSubject, Node
from decisis.model.defaults import without_none
from decisis.model.enums import Role
from decisis.model.errors import Invalid
from decisis.model.limits import LIST_ITEMS, Text, check
from decisis.server.web.findings import findings_of_draft
from decisis.server.web.forms.fields import read_values, typed_values
from decisis.server.web.forms.form import Form, author_of, subject_of
from decisis.server.web.page_context import PageContext
from decisis.server.web.picker import Picker

EVIDENCE_KINDS = ["DECISION", "OBSERVATION", "LEARNING", "OUTCOME", "ACTION"]
_FIELDS = ("label", "context", "rationale", "domain", "tags", "subjects", "paths", "confidence", "revisitAfter")
_INHERITED = ("domain", "tags", "subjects", "paths")
_LABELS = {"label": "What was decided", "supersedes": "The decision that it replaces", "why": "Why it is replaced"}


async def goal(ctx: PageContext) -> Response:
    async def save() -> Response:
        input = without_none(
            **read_values(ctx, ("label", "content", "tags", "subjects")),
            id=ctx.get("new_id"),
            kind="GOAL",
            workspace=ctx.get("into"),
            author=author_of(ctx),
        )
        made = (await ctx.ask(operations.NODE_ADD, input=input))["nodeAdd"]["node"]
        return _go_to(ctx, made, "saved")

    labels = {"label": "What is to be achieved", "content": "Details"}
    return await Form(ctx, "goal.html", initial={"into": ctx.workspace or ""}, labels=labels, makes_node=True).run(save)


async def log(ctx: PageContext) -> Response:
    old = ctx.request.query_params.get("supersedes")
    replaced = await subject_of(ctx, old) if old else None
    parent = Picker("parent", "Goal", ["GOAL"], recent_in=[replaced["workspace"]] if replaced else ctx.chosen)
    evidence = Picker("evidence", "Evidence", EVIDENCE_KINDS, takes_many=True)

    async def save() -> Response:
        goals, sources = parent.settle(ctx), evidence.settle(ctx)
        why = check(Text, ctx.get("why"), "why")
        beside = replaced or next(iter(parent.picked), None)
        input = without_none(
            **read_values(ctx, _FIELDS),
            id=ctx.get("new_id"),
            status="PROPOSED" if ctx.form.get("do") == "propose" else None,
            options=_options(ctx),
            parent=goals[0] if goals else None,
            informedBy=sources,
            supersedes=replaced and [replaced["id"]],
            workspace=ctx.get("into") or (beside["workspace"] if beside else ctx.workspace),
            author=author_of(ctx),
        )
        made = (await ctx.ask(operations.DECISION_LOG, input=input, review=True))["decisionLog"]["decision"]
        if replaced and why:
            await ctx.ask(
                operations.NODE_SUPERSEDE,
                old=replaced["id"],
                new=made["id"],
                rationale=why,
                correctsReason=True,
                author=author_of(ctx),
            )
        return _go_to(ctx, made, "proposed" if made["status"] == "PROPOSED" else "logged")

    rejected = _rejected(ctx) or [("", "")] * 2
    values: dict[str, object] = {
        "rejected": rejected + [("", "")] * (ctx.form.get("do") == "add" and len(rejected) < LIST_ITEMS - 1),
        "review": await findings_of_draft(ctx) if ctx.form.get("do") == "review" else None,
    }
    form = Form(ctx, "log.html", Role.PROPOSE, _initial(ctx, replaced), _LABELS, [parent, evidence], values, replaced)
    form.makes_node = True
    return await form.run(save)


def _initial(ctx: PageContext, replaced: FormSubject | None) -> dict[str, str]:
    if replaced is None:
        return {"parent": ctx.request.query_params.get("parent", "")}
    goals = [edge["from"]["id"] for edge in replaced["causes"]["edges"] if edge["from"]["kind"] == "GOAL"]
    return typed_values(replaced, _INHERITED) | {"parent": goals[-1] if goals else ""}


def _rejected(ctx: PageContext) -> list[tuple[str, str]]:
    """The rows of rejected options, empty ones too."""
    labels, reasons = ([value for key, value in ctx.fields if key == name] for name in ("rejected", "rejected_because"))
    return list(zip(labels, reasons, strict=False))


def _options(ctx: PageContext) -> list[dict[str, object]]:
    rows = [(ctx.form.get("chosen", ""), ctx.form.get("chosen_because", ""), True)]
    rows += [(label, reason, False) for label, reason in _rejected(ctx)]
    if any(reason.strip() and not label.strip() for label, reason, _ in rows):
        raise Invalid("One of the options has a reason and no name. Name it, or empty its reason.")
    return [
        without_none(label=label.strip(), rationale=reason.strip() or None, chosen=is_chosen)
        for label, reason, is_chosen in rows
        if label.strip()
    ]


def _go_to(ctx: PageContext, made: Node, done: str) -> Response:
    return ctx.go_to("/node", id=made["id"], done=done, workspace=ctx.workspace and made["workspace"])
