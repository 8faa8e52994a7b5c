"""The Python client's methods for proposals."""

from decisis.client import operations
from decisis.client.methods.call import Call, Defaults, Workspaces, call, page_of
from decisis.types import Page, Proposal


def proposals(
    defaults: Defaults, *, workspaces: Workspaces = None, first: int = 50, after: str | None = None
) -> Call[Page[Proposal]]:
    """The decisions that wait to be accepted or rejected, newest first."""
    return call(
        operations.PROPOSALS,
        lambda data: page_of(map(Proposal.model_validate, data["page"]["nodes"]), data["page"]["pageInfo"]),
        workspaces=defaults.workspaces(workspaces),
        first=first,
        after=after,
    )


def decision_accept(
    defaults: Defaults, id: str, *, reason: str | None = None, if_revision: int | None = None, author: str | None = None
) -> Call[Proposal]:
    """Accepts a proposal, which then supersedes what it was waiting to."""
    author = defaults.author(author)
    return call(
        operations.DECISION_ACCEPT,
        lambda data: Proposal.model_validate(data["decisionAccept"]["decision"]),
        id=id,
        reason=reason,
        if_revision=if_revision,
        author=author,
    )


def decision_reject(
    defaults: Defaults, id: str, *, reason: str | None = None, if_revision: int | None = None, author: str | None = None
) -> Call[Proposal]:
    """Rejects a proposal. What it would have superseded stands."""
    author = defaults.author(author)
    return call(
        operations.DECISION_REJECT,
        lambda data: Proposal.model_validate(data["decisionReject"]["decision"]),
        id=id,
        reason=reason,
        if_revision=if_revision,
        author=author,
    )
