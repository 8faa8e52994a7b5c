"""Logs a decision, records an outcome and supersedes. A refused form comes back as it was filled in."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.responses import Response

from decisis.asking import USER_ERRORS, without_blanks
from decisis.errors import Invalid, NotFound, Refusal
from decisis.ids import new_id
from decisis.vocabulary import Role
from decisis.web.lists import ROW
from decisis.web.node import id_of
from decisis.web.visit import Visit

_LOG = f"mutation($input: DecisionInput!) {{ decisionLog(input: $input) {{ decision {{ id }} {USER_ERRORS} }} }}"
_OUTCOME = f"mutation($input: OutcomeInput!) {{ decisionRecordOutcome(input: $input) {{ {USER_ERRORS} }} }}"
_SUPERSEDE = f"""mutation($old: ID!, $new: ID!, $why: String, $split: Boolean!, $author: String) {{
  nodeSupersede(old: $old, new: $new, rationale: $why, split: $split, author: $author) {{ {USER_ERRORS} }}
}}"""
_GOALS = "query($workspaces: [String!]) { activeGoals(workspaces: $workspaces, first: 100) { nodes { id label } } }"
_SUCCESSORS = f"""query($kind: Kind!, $workspace: String!) {{
  nodes(filter: {{kinds: [$kind], workspaces: [$workspace], statuses: [ACTIVE, PROPOSED, COMPLETED]}}) {{
    nodes {{ ...row }}
  }}
}} {ROW}"""


async def log(visit: Visit) -> Response:
    old = visit.request.query_params.get("supersedes")
    replaced = await _node(visit, old) if old else None

    async def send() -> str:
        texts = {name: visit.get(name) for name in ("context", "rationale", "chosen", "domain")}
        input = without_blanks(
            **texts,
            id=visit.get("new_id"),
            label=visit.get("label") or "",
            alternatives=[line.strip() for line in (visit.get("alternatives") or "").splitlines() if line.strip()],
            parent=visit.form.get("parent"),
            supersedes=replaced and [replaced["id"]],
            confidence=_confidence(visit.get("confidence")),
            revisitAfter=visit.get("revisit_after"),
            workspace=visit.get("into"),
            author=_author(visit),
        )
        return str((await visit.ask(_LOG, input=input))["decisionLog"]["decision"]["id"])

    goals = (await visit.ask(_GOALS, workspaces=visit.chosen))["activeGoals"]["nodes"]
    return await _form(visit, "log.html", send, replaced=replaced, goals=goals)


async def outcome(visit: Visit) -> Response:
    node = await _node(visit, id_of(visit))

    async def send() -> str:
        if (result := visit.get("result")) is None:
            raise Invalid("Say how it turned out.")
        said = {"result": result.upper(), "notes": visit.get("notes"), "author": _author(visit)}
        await visit.ask(_OUTCOME, input=without_blanks(id=visit.get("new_id"), decision=node["id"], **said))
        return str(node["id"])

    return await _form(visit, "outcome.html", send, node=node)


async def supersede(visit: Visit) -> Response:
    node = await _node(visit, id_of(visit))

    async def send() -> str:
        if (new := visit.get("new")) is None:
            raise Invalid("Name what replaces it.")
        split = visit.get("split") is not None
        await visit.ask(_SUPERSEDE, old=node["id"], new=new, why=visit.get("why"), split=split, author=_author(visit))
        return str(node["id"])

    recent = (await visit.ask(_SUCCESSORS, kind=node["kind"], workspace=node["workspace"]))["nodes"]["nodes"]
    return await _form(
        visit, "supersede.html", send, node=node, recent=[one for one in recent if one["id"] != node["id"]]
    )


async def _form(visit: Visit, template: str, send: Callable[[], Awaitable[str]], **values: Any) -> Response:
    """The form carries the id of what it makes, so sending it twice stores it once."""
    assert visit.admitted is not None
    visit.admitted.require(Role.WRITE, "This")
    if visit.request.method != "POST":
        return visit.page(template, errors=[], new_id=new_id(), **values)
    try:
        return visit.go_to("/node", id=await send())
    except Refusal as refusal:
        return visit.page(template, 400, errors=list(map(str, refusal.faults)), new_id=new_id(), **values)


async def _node(visit: Visit, id: str) -> Any:
    if (node := (await visit.ask(f"query($id: ID!) {{ node(id: $id) {{ ...row }} }} {ROW}", id=id))["node"]) is None:
        raise NotFound("No node has this id. It may have been deleted.")
    return node


def _author(visit: Visit) -> str | None:
    return visit.get("author") or (visit.admitted.key.name if visit.admitted and visit.admitted.key else None)


def _confidence(percent: str | None) -> float | None:
    if percent is not None and not (percent.isdecimal() and len(percent) <= 3 and int(percent) <= 100):
        raise Invalid("The confidence must be a whole number from 0 to 100.")
    return None if percent is None else int(percent) / 100
