"""Mutation payloads. A refusal is returned in `userErrors`."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any

import strawberry
from strawberry.scalars import JSON

from decisis.core.graph import nodes as model
from decisis.core.review import review as reviews
from decisis.core.secrets.requests import current_screening, screen
from decisis.model.enums import Role
from decisis.model.errors import Refusal
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.nodes import Decision, Edge, Node
from decisis.server.graphql.review_types import Review
from decisis.server.graphql.scalars import described

Resolver = Callable[..., Awaitable["Payload"]]


@strawberry.type(description="Why a request was refused. Nothing was written.")
class UserError(ObjectType):
    code: str = described(
        "INVALID, TOO_LARGE, NOT_FOUND, ID_TAKEN, DELETED, CONFLICT, ALREADY_SUPERSEDED, CYCLE or NO_TOOLS_ALLOWED."
    )
    message: str = described("The cause and the way out.")
    field: list[str] | None = described("The path to the argument at fault.")
    details: JSON | None = described("The facts in the message, with a `reason`, for a program that words it itself.")


def user_errors(faults: Iterable[Refusal]) -> list[UserError]:
    return [
        UserError(code=fault.code, message=str(fault), field=fault.field or None, details=JSON(fault.details or None))
        for fault in faults
    ]


@strawberry.type
class Payload(ObjectType):
    user_errors: list[UserError] = described("Empty if the request succeeded.", default_factory=list)


def mutation(role: Role, description: str, as_sent: Collection[str] = ()) -> Callable[[Resolver], object]:
    """Declares a mutation and the role that it needs. A Refusal that it raises becomes its payload's `userErrors`.

    Its arguments arrive without secrets, but for those `as_sent`, which it must screen itself or not store.
    """

    def declare(resolver: Resolver) -> object:
        @wraps(resolver)
        async def resolve(*arguments: object, **named: object) -> object:
            redactions = current_screening().redactions
            earlier = len(redactions)
            try:
                screened = await screen({name: named[name] for name in named if name not in ("info", *as_sent)})
                return await resolver(*arguments, **(named | screened))
            except Refusal as refusal:
                del redactions[earlier:]
                return resolver.__annotations__["return"](user_errors=user_errors(refusal.faults))

        return strawberry.mutation(resolve, description=description, metadata={"role": role})

    return declare


def result(description: str, shown_as: Any) -> Any:
    """A payload's field, which holds a feature's own object and is null after a refusal."""
    return described(description, graphql_type=shown_as | None, default=None)


@strawberry.type(description="A node that was written.")
class NodePayload(Payload):
    node: model.Node | None = result("The node as it is stored.", Node)


@strawberry.type(description="An edge that was added.")
class EdgePayload(Payload):
    edge: model.Edge | None = result("The edge as it is stored.", Edge)


@strawberry.type(description="Nodes and edges that were added together.")
class GraphPayload(Payload):
    nodes: list[model.Node] | None = result("The nodes, in the order given.", list[Node])
    edges: list[model.Edge] | None = result("The edges, in the order given.", list[Edge])


@strawberry.type(description="Whether something was removed.")
class DeletePayload(Payload):
    deleted: bool = described("False if it was gone already, or the request was refused.", default=False)


@strawberry.type(description="Both sides of a supersession.")
class SupersedePayload(Payload):
    old: model.Node | None = result("The node that was replaced.", Node)
    new: model.Node | None = result("The node that replaces it.", Node)
    is_pending: bool = described("True if the new node is not accepted, and so has retired nothing yet.", default=False)


@strawberry.type(description="A decision that was logged, accepted, rejected, or given an outcome.")
class DecisionPayload(Payload):
    decision: model.Node | None = result(
        "The decision as it is stored. What `review` finds here is its `shown` in later requests.", Decision
    )
    is_for_author: strawberry.Private[bool] = False
    is_new: strawberry.Private[bool] = False

    @strawberry.field(
        description="What earlier decisions say about this one. It costs nothing unless it is selected. "
        "Null after a refusal. It is also null if the review failed or was slow, but then the decision is stored.",
        graphql_type=Review | None,
    )
    async def review(self, info: Info) -> reviews.Review | None:
        if self.decision is None:
            return None
        search, database = info.context.services.search, info.context.database
        review = await reviews.review_written(search, database, self.decision, self.is_new)
        return replace(review, for_author_of=self.decision.id) if review and self.is_for_author else review


@strawberry.type(description="Decisions that were logged together.")
class DecisionBatchPayload(Payload):
    decisions: list[model.Node] | None = result("The decisions, in the order given.", list[Decision])
    added: int = described("How many of them were not stored before.", default=0)
