"""The review tool, and the text of a review wherever a tool gives one."""

import asyncio
from collections.abc import Mapping

from pydantic import Field, JsonValue

from decisis.agents.tools.formatting import inline, lines, whole_id
from decisis.agents.tools.parameters import Parameters, Texts
from decisis.agents.tools.tool import Caller, Reply, reads, workspaces_to_search
from decisis.client import operations, results
from decisis.client.documents import Send
from decisis.model.errors import DecisisError, Invalid, NotFound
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
_NOTHING: results.Review = {
    "findings": [],
    "more": 0,
    "unindexed": 0,
    "open": {"warning": 0, "governed": 0},
    "isComplete": True,
    "isSampled": False,
    "notes": [],
    "gaps": [],
    "summary": None,
}


class Review(Parameters):
    proposal: str | None = Field(None, description="What you are about to do, in a sentence or two")
    subjects: Texts | None = None
    paths: list[str] | None = Field(None, description="Files you will change, from the repository's root")
    patch: str | None = Field(None, description="A change, as git diff prints it")
    limit: int = Field(3, ge=1, le=10)
    workspace: str | None = Field(None, description="Default: all, or with paths or a patch the current project")


@reads
async def review(caller: Caller, given: Review) -> Reply:
    """Before you act on a plan or commit a change, check it against the record: whether the same was tried and
    failed, turned down or replaced, and which decisions stand or govern the files. Mostly it finds nothing."""
    is_about_files = given.paths is not None or given.patch is not None
    if given.proposal is None and not is_about_files:
        raise Invalid("There is nothing to review. Give proposal, paths or patch.")
    answer = await caller.ask(
        operations.REVIEW,
        proposal=given.proposal,
        subjects=given.subjects,
        paths=given.paths,
        change=None if given.patch is None else {"patch": given.patch},
        # A glob starts at the root of its own repository, and says nothing about another's files.
        workspaces=(caller.workspaces_to_list if is_about_files else workspaces_to_search)(given.workspace),
        first=given.limit,
    )
    found = answer["review"]
    return Reply(lines(found["summary"], _text(caller, found, _BEFORE_LOGGING)), _facts(found))


def with_review(caller: Caller, reply: Reply, id: str, found: results.Review | None) -> Reply:
    """Adds the review of the decision that a tool has just logged. None means that it could not be made."""
    return Reply(
        lines(reply.text, _after_logging(caller, id, found)),
        {**reply.facts, "review": _facts(found) if found else None},
    )


async def review_of_stored(send: Send, id: str) -> results.Review | None:
    """Returns None if the review fails or is slow. The decision is stored by now, so that is no error."""
    try:
        async with asyncio.timeout(REVIEW_SECONDS):
            return (await send(operations.DECISION_SHOW, id=id))["decisionShow"]["review"]
    except NotFound:
        return _NOTHING
    except (DecisisError, TimeoutError):
        return None


def with_earlier_reviews(caller: Caller, reply: Reply, reviews: Mapping[str, results.Review | None]) -> Reply:
    """Adds the reviews of decisions that were queued by earlier calls, given by their ids."""
    if not (reviews := {id: found for id, found in reviews.items() if found is None or found["findings"]}):
        return reply
    texts = (
        lines(f"About the decision that you noted earlier [{whole_id(id)}]:", _after_logging(caller, id, found))
        for id, found in reviews.items()
    )
    listed: list[JsonValue] = [{"id": id, "review": _facts(found) if found else None} for id, found in reviews.items()]
    return Reply(lines(reply.text, *texts), {**reply.facts, "earlierReviews": listed})


def _after_logging(caller: Caller, id: str, found: results.Review | None) -> str:
    return _UNREVIEWED if found is None else _text(caller, found, _AFTER_LOGGING.format(id=whole_id(id)))


def _text(caller: Caller, found: results.Review, advice: str) -> str:
    listed = [
        " ".join(filter(None, ["- WARNING:" if one["isWarning"] else "-", one["description"], one["origin"]]))
        for one in found["findings"]
    ]
    advises = bool(listed) and "advice" not in caller.said
    if advises:
        caller.said.add("advice")
    return lines(
        "Earlier decisions on this:" if listed else None,
        *map(inline, listed),
        f"- and {found['more']} more, which review lists with a higher limit" if found["more"] else None,
        advice if advises else None,
        *found["notes"],
    )


def _facts(found: results.Review) -> dict[str, JsonValue]:
    findings: list[JsonValue] = [
        {
            "kind": one["kind"].lower(),
            "id": one["decision"]["id"],
            "isWarning": one["isWarning"],
            "text": one["description"],
        }
        for one in found["findings"]
    ]
    return {
        "findings": findings,
        "more": found["more"],
        "unindexed": found["unindexed"],
        "isComplete": found["isComplete"],
    }
