"""The review tool, and the text of a review wherever a tool gives one."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from decisis.agents.tools.formatting import count, inline, lines, whole_id
from decisis.agents.tools.parameters import Parameters, SearchWorkspace
from decisis.agents.tools.tool import Caller, Reply, reads, workspaces_to_search
from decisis.client import operations
from decisis.client.documents import Send
from decisis.client.findings import describe
from decisis.model.errors import DecisisError
from decisis.model.limits import REVIEW_SECONDS

_BEFORE_LOGGING = (
    "These are facts of the record, for you to weigh. If you go ahead, tell log_decision how you respond to each that "
    "applies: cite it in memoriesConsidered, replace it with supersedesDecisionId, or log an exception with "
    "isException, exceptionType and its id as policyApplied."
)
_AFTER_LOGGING = (
    "Your decision is stored. Weigh these facts, and respond to each that applies: cite it (link, from its id to "
    "{id}, as informed), replace it (supersede), or log an exception (log_decision with isException, exceptionType, "
    "its id as policyApplied and {id} as supersedesDecisionId). If you withdraw yours, set its status to rejected."
)
_UNREVIEWED = "It was stored unreviewed, because the review failed or took too long. Call review to try again."


class Review(Parameters):
    proposal: str = Field(description="What you are about to do, in a sentence or two")
    limit: int = Field(3, ge=1, le=10)
    workspace: SearchWorkspace = None


@reads
async def review(caller: Caller, given: Review) -> Reply:
    """Before you act on a plan, check it against the record: whether the same was tried and failed, turned down or
    replaced, and which decision stands on the question. For ordinary new work it finds nothing."""
    workspaces = workspaces_to_search(given.workspace)
    found = (await caller.ask(operations.REVIEW, proposal=given.proposal, workspaces=workspaces, first=given.limit))[
        "review"
    ]
    return Reply(_text(found, _BEFORE_LOGGING) or "No earlier decision bears on this.", _facts(found))


def with_review(reply: Reply, id: str, found: Mapping[str, Any] | None) -> Reply:
    """Adds the review of the decision that a tool has just logged. None means that it could not be made."""
    return Reply(lines(reply.text, _after_logging(id, found)), {**reply.facts, "review": found and _facts(found)})


async def review_of_stored(send: Send, id: str) -> Mapping[str, Any] | None:
    """Returns None if the review fails or is slow. The decision is stored by now, so that is no error."""
    try:
        async with asyncio.timeout(REVIEW_SECONDS):
            found: Mapping[str, Any] | None = (await send(operations.DECISION_REVIEW, id=id))["decisionReview"]
    except (DecisisError, TimeoutError):
        return None
    return found or {"findings": [], "more": 0, "unindexed": 0}


def with_earlier_reviews(reply: Reply, reviews: Mapping[str, Mapping[str, Any] | None]) -> Reply:
    """Adds the reviews of decisions that were queued by earlier calls, given by their ids."""
    if not (reviews := {id: found for id, found in reviews.items() if found is None or found["findings"]}):
        return reply
    texts = (
        lines(f"About the decision that you noted earlier [{whole_id(id)}]:", _after_logging(id, found))
        for id, found in reviews.items()
    )
    listed = [{"id": id, "review": found and _facts(found)} for id, found in reviews.items()]
    return Reply(lines(reply.text, *texts), {**reply.facts, "earlierReviews": listed})


def _after_logging(id: str, found: Mapping[str, Any] | None) -> str:
    return _UNREVIEWED if found is None else _text(found, _AFTER_LOGGING.format(id=whole_id(id)))


def _text(found: Mapping[str, Any], advice: str) -> str:
    listed = [f"- {'WARNING: ' if one['isWarning'] else ''}{inline(describe(one))}" for one in found["findings"]]
    return lines(
        "Earlier decisions on this:" if listed else None,
        *listed,
        f"- and {found['more']} more, which review lists with a higher limit" if found["more"] else None,
        advice if listed else None,
        f"{count(found['unindexed'], 'node')} could not be searched yet." if found["unindexed"] else None,
    )


def _facts(found: Mapping[str, Any]) -> dict[str, Any]:
    findings = [
        {"kind": one["kind"].lower(), "id": one["decision"]["id"], "isWarning": one["isWarning"], "text": describe(one)}
        for one in found["findings"]
    ]
    return {"findings": findings, "more": found["more"], "unindexed": found["unindexed"]}
