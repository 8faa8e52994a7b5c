"""The REST handlers. Each translates its request and response, and delegates to core/policy."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from urllib.parse import quote, unquote

from decisis.core.graph.nodes import SelectionNode
from decisis.core.policy import requests
from decisis.core.policy.evaluator import Evaluation, evaluate_for
from decisis.core.policy.feedback import give_feedback, tally_of
from decisis.core.policy.merged_policy import Merged, touched_paths
from decisis.core.policy.replay import request_of
from decisis.core.policy.select import select
from decisis.core.policy.selections import Run, find_selection, selections_of_run
from decisis.core.secrets.requests import current_screening, screen
from decisis.model.enums import ToolOutcome
from decisis.model.errors import Invalid, NotFound
from decisis.server.rest import responses
from decisis.server.services import Services
from decisis.store import Database

_URI = re.compile(r"decisis://([^/]+)/([^/]+)/decision/([^/]+)")


class Failure(Exception):
    def __init__(self, status: int, code: str, message: str, details: Mapping[str, object] | None = None) -> None:
        self.status, self.answer = status, responses.Error(error=code, message=message)
        if details:
            self.answer["details"] = details


@dataclass(frozen=True)
class Call:
    services: Services
    database: Database
    request_id: str
    idempotency_key: str | None

    def head(self, scope: str) -> responses.Head:
        head = responses.Head(request_id=self.request_id, tenant_id=str(self.database.tenant), scope=scope)
        if redactions := current_screening().redactions:
            head["redactions"] = [{"field": one["field"], "kind": one["kind"]} for one in redactions]
        return head


async def select_tool(call: Call, request: requests.SelectRequest) -> responses.SelectAnswer:
    """Choose among candidates by the active rules. The selection is stored before it is answered."""
    selected = await select(call.database, call.services.rule_cache, request, call.idempotency_key)
    choice, evaluation, decision = selected.node.choice, selected.evaluation, _decision(call, selected.node)
    if refusal := selected.refusal:
        details = {**decision, "candidates": choice["candidates"], "denied": choice["denied"]}
        raise Failure(400, "no_tools_allowed", str(refusal), details)
    rules, state = _rules(evaluation, request.rules_limit), request.execution_state_v1
    return {
        **call.head(request.scope),
        "candidates": choice["candidates"],
        "selection": choice,
        "execution_kernel": {
            "control_profile_origin": request.control_profile()[1],
            "execution_state_v1_present": state is not None,
            "execution_result_summary_present": request.execution_result_summary is not None,
            "execution_artifacts_count": len(request.execution_artifacts or ()),
            "execution_evidence_count": len(request.execution_evidence or ()),
            "current_stage": state.current_stage if state else None,
            "active_role": state.active_role if state else None,
        },
        "rules": rules,
        "decision": decision,
        "selection_summary": {
            "summary_version": "tools_selection_summary_v1",
            "selected_tool": choice["selected"],
            "candidate_count": len(choice["candidates"]),
            "allowed_count": len(choice["allowed"]),
            "denied_count": len(choice["denied"]),
            "preferred_count": len(choice["preferred"]),
            "matched_rules": evaluation.matched,
            "source_rule_count": len(evaluation.applied.rules),
            "fallback_applied": choice["fallback"]["applied"],
            "fallback_reason": choice["fallback"]["reason"],
            "shadow_selected_tool": evaluation.shadow_choice["selected"] if evaluation.shadow_choice else None,
            "tool_conflicts": rules["tool_conflicts_summary"],
        },
    }


async def feedback(call: Call, request: requests.FeedbackRequest) -> responses.FeedbackAnswer:
    """Say how a selection turned out, which credits the rules stored on it."""
    request = request.read(await screen(request.model_dump(exclude_unset=True)))
    node = await _requested_selection(call, request)
    rules = await give_feedback(call.database, node, ToolOutcome(request.outcome.upper()), request.note, request.actor)
    return {
        **call.head(node.workspace),
        "ok": True,
        "decision_id": node.id,
        "decision_uri": _uri(call, node),
        "updated_rules": len(rules),
        "rule_node_ids": rules,
    }


async def decision(call: Call, request: requests.SelectionRequest) -> responses.DecisionAnswer:
    """A stored selection, with its candidates and context."""
    node = await _requested_selection(call, request)
    return {**call.head(node.workspace), "decision": _stored(call, node)}


async def run(call: Call, request: requests.RunRequest) -> responses.RunAnswer:
    """The selections of a run, newest first, and the feedback on all of them."""
    asked = Run(request.run_id, request.scope)
    if not (nodes := (await selections_of_run(call.database, asked, request.decision_limit)).items):
        raise Failure(404, "run_not_found_in_scope", f"The scope {request.scope} has no run {request.run_id}.")
    tally = await tally_of(call.database, asked)
    return {
        **call.head(request.scope),
        "run_id": request.run_id,
        "decisions": [_stored(call, node) for node in nodes],
        "feedback": {"total": tally.total, "by_outcome": asdict(tally)},
    }


async def evaluate_rules(call: Call, request: requests.Situation) -> responses.EvaluateAnswer:
    """What the rules say of a context. Nothing is stored."""
    rule_set = await call.services.rule_cache.current(call.database, request.scope)
    evaluation = await evaluate_for(call.database.tenant, rule_set.rules.values(), request)
    selection: responses.Selected = {"selection": evaluation.choice} if evaluation.choice else {}
    return {**call.head(request.scope), **_rules(evaluation, request.rules_limit), **selection}


async def _requested_selection(call: Call, request: requests.SelectionRequest) -> SelectionNode:
    id, scope = request.decision_id, request.scope
    if id is None and request.decision_uri is None and request.run_id is None:
        raise Invalid("Name the selection with decision_id, decision_uri or run_id.", ["decision_id"])
    try:
        if request.decision_uri is not None:
            if not (parts := _URI.fullmatch(request.decision_uri)) or id not in (None, unquote(parts[3])):
                raise Invalid("decision_uri must be that of the selection, as it was answered.", ["decision_uri"])
            tenant, scope, id = map(unquote, parts.groups())
            if tenant != call.database.tenant or ("scope" in request.model_fields_set and scope != request.scope):
                raise NotFound("That decision_uri is of another scope or tenant.")
        return await find_selection(call.database, id, request.run_id, scope)
    except NotFound as error:
        raise Failure(404, "decision_not_found_in_scope", str(error)) from None


def _rules(evaluation: Evaluation, limit: int) -> responses.Rules:
    merged, is_truncated = evaluation.applied, len(evaluation.applied.rules) > limit
    rules: responses.Rules = {
        "considered": evaluation.considered,
        "matched": evaluation.matched,
        "applied": {
            "policy": merged.policy,
            "conflicts": [{"path": one.path, "winner_rule_node_id": one.winner.id} for one in merged.conflicts],
            "sources": _sources(merged, limit),
            "sources_truncated": is_truncated,
        },
        "sources_truncated": is_truncated,
        "tool_conflicts_summary": merged.tool_conflicts,
    }
    if evaluation.shadow:
        rules["applied"]["shadow_policy"] = evaluation.shadow.policy
        rules["applied"]["shadow_sources"] = _sources(evaluation.shadow, limit)
    if evaluation.shadow_choice:
        rules["shadow_selection"] = evaluation.shadow_choice
    return rules


def _sources(merged: Merged, limit: int) -> list[responses.Source]:
    """Returns the `limit` rules with the highest scores, in ascending order."""
    return [
        {
            "rule_node_id": rule.id,
            "name": rule.name,
            "revision": rule.node.revision,
            "state": rule.state.lower(),
            "touched_paths": touched_paths(rule.policy),
            "rank": {
                "score": rule.score,
                "evidence_score": rule.node.positive - rule.node.negative,
                "priority": rule.node.priority,
                "weight": rule.node.weight,
                "specificity": rule.specificity,
            },
        }
        for rule in reversed(merged.rules[:limit])
    ]


def _uri(call: Call, node: SelectionNode) -> str:
    return f"decisis://{quote(str(call.database.tenant), safe='')}/{quote(node.workspace, safe='')}/decision/{node.id}"


def _decision(call: Call, node: SelectionNode) -> responses.Decision:
    return {
        "decision_id": node.id,
        "decision_uri": _uri(call, node),
        "run_id": node.run_id,
        "selected_tool": node.selected_tool,
        "policy_sha256": node.policy_sha256,
        "source_rule_ids": [state[0] for state in node.applied_rules],
        "created_at": node.created_at.isoformat(),
    }


def _stored(call: Call, node: SelectionNode) -> responses.StoredDecision:
    choice = node.choice
    context = request_of(node).whole_context()
    return {**_decision(call, node), "candidates": choice["candidates"], "context": context, "selection": choice}
