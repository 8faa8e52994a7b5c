"""Makes a selection, and commits it before returning it."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from neo4j import Record

from decisis.core.graph.change import Change, NewNode, run_change
from decisis.core.graph.nodes import SelectionNode
from decisis.core.graph.refusals import id_deleted, not_found
from decisis.core.policy.cache import RuleCache, RuleSet, version_name
from decisis.core.policy.evaluator import Evaluation, evaluate_for
from decisis.core.policy.merged_policy import Merged
from decisis.core.policy.replay import replays_of
from decisis.core.policy.requests import SelectRequest
from decisis.core.secrets.fingerprints import fingerprint_of, is_retry
from decisis.core.secrets.requests import screen
from decisis.model.defaults import without_none
from decisis.model.enums import Kind, Status
from decisis.model.errors import Conflict, NoToolsAllowed, TooLarge
from decisis.model.limits import Name, check, json_text
from decisis.model.text import headline
from decisis.store import Database

# Stored ids are made from it, so it must never change.
NAMESPACE = uuid.UUID("6f1d3c52-8b0e-4b7a-9a55-0d3c1e7b2f41")


@dataclass(frozen=True)
class Selected:
    node: SelectionNode
    evaluation: Evaluation

    @property
    def refusal(self) -> NoToolsAllowed | None:
        """A strict request that is left with no tool is refused, though it is stored."""
        choice = self.node.choice
        if choice["selected"] is not None or choice["fallback"]["applied"]:
            return None
        denied = ", ".join(f"{one['name']} ({one['reason']})" for one in choice["denied"][:10])
        return NoToolsAllowed(
            f"The rules allow none of the candidates: {denied}. Offer other tools. The selection is {self.node.id}.",
            ["candidates"],
        )


async def select(
    database: Database,
    rule_cache: RuleCache,
    request: SelectRequest,
    key: str | None = None,
    author: str | None = None,
    *,
    or_default: bool = False,
) -> Selected:
    """Idempotent by `key`. Usually one statement, which also checks that the rules are current.

    With `or_default`, it is stored in the workspace whose rules made it.
    """
    check(Name, key, "idempotencyKey")
    check(Name, author, "author")
    known = rule_cache.last_known(database, request.scope)
    if or_default:
        scope, known = await rule_cache.own_or_default(database, request.scope)
        request = request.model_copy(update={"scope": scope})
    id = str(uuid.uuid4() if key is None else uuid.uuid5(NAMESPACE, json.dumps([request.scope, key])))
    # The rules see the request as it was sent, since one may deny a tool because of a secret in the context.
    arguments = await screen(without_none(**request.model_dump(exclude={"tenant_id"})))
    fingerprint = fingerprint_of(arguments)
    own = {"id": id, "fingerprint": fingerprint, "subjects": arguments.pop("subjects", None)}
    own |= {"request": json_text(arguments), **await screen({"author": author})}

    async def store(rule_set: RuleSet, *, is_fresh: bool) -> tuple[Any, SelectionNode, Evaluation]:
        evaluation = await evaluate_for(database.tenant, rule_set.rules.values(), request)
        new = NewNode(Kind.SELECTION, own | _properties(request, evaluation))
        new.require_unerased()
        properties = new.properties
        parameters = {
            "properties": properties,
            "rules": sorted(rule.id for rule in evaluation.applied.rules),
            "parent": request.parent_id,
            "versionName": version_name(request.scope),
            "known": None if is_fresh else [rule_set.epoch, rule_set.version],
        }

        async def with_subjects(change: Change) -> Sequence[Record]:
            change.effects.subjects.add(id)
            return await change.transaction.write("policy/store_selection", **parameters)

        [row] = await (
            run_change(database, with_subjects)
            if "subjects" in properties
            else database.write("policy/store_selection", **parameters)
        )
        times = dict.fromkeys(("createdAt", "recordedAt", "updatedAt"), row["now"])
        return row, SelectionNode(row["earlier"] or properties | times), evaluation

    try:
        row, node, evaluation = await store(known, is_fresh=or_default)
        is_stale = row["verdict"] == "stale"
    except TooLarge:
        # The rule that took too long may have been changed since.
        if not (is_stale := await rule_cache.current(database, request.scope) is not known):
            raise
    if is_stale:
        # Rules that were read during this request are current enough, so a stream of feedback cannot starve it.
        row, node, evaluation = await store(await rule_cache.current(database, request.scope), is_fresh=True)

    match row["verdict"]:
        case "no parent":
            raise not_found(request.parent_id or "", ["parent_id"])
        case "deleted":
            raise id_deleted(id, ["idempotencyKey"])
        case "there" if not is_retry(node.properties.get("fingerprint"), fingerprint):
            raise Conflict("This idempotency key was used for another request. Choose a new one.", ["idempotencyKey"])
        case "there":
            [evaluation] = await replays_of(database, [node])
    return Selected(node, evaluation)


def _properties(request: SelectRequest, evaluation: Evaluation) -> dict[str, Any]:
    assert evaluation.choice is not None
    selected = evaluation.choice["selected"]
    return {
        "label": headline(f"Selected {selected}" if selected else "No tool allowed"),
        "status": Status.COMPLETED.value,
        "workspace": request.scope,
        "runId": request.run_id,
        "selectedTool": selected,
        "choice": json_text(evaluation.choice),
        "shadowChoice": evaluation.shadow_choice and json_text(evaluation.shadow_choice),
        "policySha256": evaluation.applied.sha256,
        "considered": evaluation.considered,
        "appliedRules": _states(evaluation.applied),
        "shadowRules": evaluation.shadow and _states(evaluation.shadow),
    }


def _states(merged: Merged) -> str:
    """Feedback moves a rule's score without a revision, so the counts are kept too. Lowest score first."""
    return json_text(
        [[rule.id, rule.node.revision, rule.node.positive, rule.node.negative] for rule in merged.rules[::-1]]
    )
