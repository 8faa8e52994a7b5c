"""Tells a model what went wrong, in the names of the tools and not of GraphQL."""

from collections.abc import Container, Mapping

from decisis.agents.tools.formatting import inline, lines, shortened, whole_id
from decisis.agents.tools.tool import Reply, Tool
from decisis.model.errors import DecisisError, NotFound, Reason, Refusal, Unavailable, spell
from decisis.model.text import count, listed

_MESSAGE_LENGTH = 2_000
_NAMED_REFUSALS = 5
# A field of GraphQL, and the parameters that stand for it.
_PARAMETERS = {
    "informedBy": "memoriesConsidered",
    "alternatives": "alternativesConsidered",
    "supersedes": "supersedesDecisionId",
    "parent": "parentId",
    "metrics": "outcomeMetrics",
    "revisitAfter": "revisit_after",
    "author": "userId",
    "label": "action",
    "goalId": "goal_id",
    "learningId": "learning_id",
    "filePatterns": "file_patterns",
    "minConfidence": "min_confidence",
}
# The arguments that wrap a mutation's fields. A tool's parameters are flat.
_WRAPPERS = {"input": 1, "changes": 1, "filter": 1, "nodes": 2, "edges": 2}


def explain(error: DecisisError, tool: Tool | None) -> str:
    parameters = tool.parameters.input_schema()["properties"] if tool else {}
    messages = [_for_model(fault, parameters) for fault in error.faults] if isinstance(error, Refusal) else [str(error)]
    message = " ".join(dict.fromkeys(messages))
    if isinstance(error, NotFound) and error.field:
        message += " Nothing was changed. Searches and lists give the right ids."
    if isinstance(error, Unavailable) and tool and not tool.idempotent:
        # Each call chooses a new id, so a retry could write twice.
        message += " If the service went away during this call, it may have been stored: look with recall first."
    return inline(shortened(message, _MESSAGE_LENGTH))


def _for_model(refusal: Refusal, parameters: Container[str]) -> str:
    """The service's message names GraphQL's fields and mutations, which a model cannot use."""
    match refusal.details:
        case {"reason": Reason.FIELD, "problem": problem} if refusal.field:
            name, *inner = refusal.field[_WRAPPERS.get(refusal.field[0], 0) :] or refusal.field
            name = _PARAMETERS[name] if name not in parameters and _PARAMETERS.get(name, "") in parameters else name
            return f"{spell([name, *(int(step) if step.isdecimal() else step for step in inner)])} {problem}."
        case {"reason": Reason.NOT_A_DECISION, "id": id, "kind": kind}:
            return f"{id} is a node of kind {kind}, not a decision. Use add_node with kind outcome."
        case {"reason": Reason.STATUS_OF_SUPERSEDED, "id": id, "successors": list(successors)}:
            return f"{id} is superseded by {listed(successors)}. To change its status, ask a person to undo that."
        case {"reason": Reason.HAS_SUCCESSOR, "id": id, "successors": list(successors)}:
            named = listed(successors)
            return (
                f"{id} is already superseded by {named}. Supersede {named} instead, "
                "or call supersede with split if it is replaced by several."
            )
    return str(refusal)


def with_refusals(reply: Reply, refusals: Mapping[str, str]) -> Reply:
    """Adds the refusals, by id, of notes that were queued earlier."""
    if not refusals:
        return reply
    listed = [{"id": id, "message": shortened(refusals[id], 300)} for id in list(refusals)[:_NAMED_REFUSALS]]
    text = lines(
        reply.text,
        f"Set aside, and not stored: {count(len(refusals), 'earlier note')}. `decisis queue list` shows them.",
        *(f"- [{whole_id(one['id'] or '')}] {inline(one['message'])}" for one in listed),
    )
    return Reply(text, {**reply.facts, "set_aside": listed})
