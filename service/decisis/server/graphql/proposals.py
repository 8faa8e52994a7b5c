"""The operations on proposed decisions."""

from typing import Annotated

import strawberry
from strawberry import ID

from decisis.core.decisions.proposals import resolve
from decisis.core.graph import listing
from decisis.core.graph import nodes as model
from decisis.core.graph.pagination import Page
from decisis.core.graph.reopen import reopen
from decisis.model.enums import Kind, Role, Status
from decisis.server.graphql.context import Info
from decisis.server.graphql.nodes import NodePage
from decisis.server.graphql.payloads import DecisionPayload, NodePayload, mutation
from decisis.server.graphql.scalars import After, Author, First, Workspaces, about

DecisionId = Annotated[ID, about("The decision's id.")]
Reason = Annotated[str | None, about("Why.")]
IfRevision = Annotated[int | None, about("The revision that you read. If it has changed since, this is a CONFLICT.")]


@strawberry.type
class ProposalQueries:
    @strawberry.field(description="The decisions that are PROPOSED, newest first.", graphql_type=NodePage)
    async def proposals(
        self, info: Info, workspaces: Workspaces = None, first: First = 50, after: After = None
    ) -> Page[model.Node]:
        wanted = listing.NodeFilter(
            kinds=[Kind.DECISION], statuses=[Status.PROPOSED], workspaces=listing.named_workspaces(workspaces)
        )
        return await listing.list_nodes(info.context.database, wanted, first, after)


@strawberry.type
class ProposalMutations:
    @mutation(
        Role.WRITE,
        "Accept a proposal, which then supersedes what it was waiting to. "
        "On a decision that stands, it records an approval that is missing or outdated.",
    )
    async def decision_accept(
        self, info: Info, id: DecisionId, reason: Reason = None, if_revision: IfRevision = None, author: Author = None
    ) -> DecisionPayload:
        database = info.context.database
        return DecisionPayload(
            decision=await resolve(database, id, Status.ACTIVE, reason=reason, if_revision=if_revision, author=author)
        )

    @mutation(Role.WRITE, "Reject a proposal. What it would have superseded stands, and the reason is precedent.")
    async def decision_reject(
        self, info: Info, id: DecisionId, reason: Reason = None, if_revision: IfRevision = None, author: Author = None
    ) -> DecisionPayload:
        database = info.context.database
        return DecisionPayload(
            decision=await resolve(database, id, Status.REJECTED, reason=reason, if_revision=if_revision, author=author)
        )

    @mutation(Role.WRITE, "Take back a rejection: a decision or a goal is proposed again, and a learning is active.")
    async def node_reopen(
        self, info: Info, id: Annotated[ID, about("Its id.")], if_revision: IfRevision = None, author: Author = None
    ) -> NodePayload:
        return NodePayload(node=await reopen(info.context.database, id, if_revision=if_revision, author=author))
