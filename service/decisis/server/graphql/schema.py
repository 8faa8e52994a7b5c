"""Puts the schema together. It is the only module that reaches below Strawberry's public API."""

from collections.abc import Callable, Iterator
from functools import partial

import graphql
import strawberry
from pydantic.alias_generators import to_camel
from strawberry.schema.config import StrawberryConfig
from strawberry.types import get_object_definition

from decisis.model.enums import Role
from decisis.server.graphql.administration import AdministrationMutations, AdministrationQueries
from decisis.server.graphql.decisions import DecisionMutations, DecisionQueries
from decisis.server.graphql.erasure import ErasureMutations
from decisis.server.graphql.events import EventQueries, Subscription
from decisis.server.graphql.graph import GraphMutations, GraphQueries
from decisis.server.graphql.learnings import Action, Learning, LearningMutations, LearningQueries, Observation
from decisis.server.graphql.nodes import Decision, Goal, Option, Outcome, Revisit
from decisis.server.graphql.notes import NoteMutations
from decisis.server.graphql.policy import PolicyMutations, PolicyQueries
from decisis.server.graphql.policy_types import Rule, Selection
from decisis.server.graphql.proposals import ProposalMutations, ProposalQueries
from decisis.server.graphql.review import ReviewQueries
from decisis.server.graphql.scalars import SCALARS
from decisis.server.graphql.search import SearchQueries
from decisis.server.graphql.status import StatusQueries
from decisis.server.graphql.sync import SyncMutations, SyncQueries
from decisis.server.graphql.track_record import TrackRecordQueries

NODE_TYPES = [Goal, Decision, Option, Action, Outcome, Observation, Revisit, Learning, Rule, Selection]


@strawberry.type(description="Reads. An error carries its code in `extensions.code`.")
class Query(
    SyncQueries,
    EventQueries,
    AdministrationQueries,
    TrackRecordQueries,
    StatusQueries,
    PolicyQueries,
    LearningQueries,
    ReviewQueries,
    SearchQueries,
    ProposalQueries,
    DecisionQueries,
    GraphQueries,
): ...


@strawberry.type(description="Writes. Each is one transaction, and a refusal comes back in `userErrors`.")
class Mutation(
    SyncMutations,
    AdministrationMutations,
    ErasureMutations,
    PolicyMutations,
    LearningMutations,
    NoteMutations,
    ProposalMutations,
    DecisionMutations,
    GraphMutations,
): ...


Reader = Callable[[object], object]


def _attribute_or_item(parent: object, name: str) -> object:
    """A choice of tool is stored as JSON, and so arrives as a dict."""
    return parent[name] if isinstance(parent, dict) else getattr(parent, name)


def _roles(root: type, otherwise: Role) -> dict[str, Role]:
    fields = get_object_definition(root, strict=True).fields
    return {to_camel(field.name): field.metadata.get("role", otherwise) for field in fields}


def _build() -> graphql.GraphQLSchema:
    config = StrawberryConfig(scalar_map=SCALARS, default_resolver=_attribute_or_item)
    # Strawberry has no public way to the graphql-core schema, on which we validate once and execute many times.
    built = strawberry.Schema(Query, Mutation, Subscription, types=NODE_TYPES, config=config)._schema
    # To a resolver None means "left out", which is not the same as a default of null in the schema.
    for type in built.type_map.values():
        if isinstance(type, graphql.GraphQLObjectType | graphql.GraphQLInterfaceType):
            for field in type.fields.values():
                for argument in field.args.values():
                    if argument.default_value is None:
                        argument.default_value = graphql.Undefined
    return built


def _parent_readers() -> Iterator[tuple[str, str, graphql.GraphQLField, Reader]]:
    """Each field that needs only its parent, with the name of its type and its own."""
    for type in schema.type_map.values():
        for name, field in type.fields.items() if isinstance(type, graphql.GraphQLObjectType) else ():
            declared = field.extensions.get("strawberry-definition")
            if not declared or declared.extensions or declared.is_async:
                continue
            if (resolver := declared.base_resolver) is None:
                yield type.name, name, field, partial(_attribute_or_item, name=declared.python_name)
            elif resolver.parent_parameter and len(resolver.signature.parameters) == 1:
                yield type.name, name, field, resolver


schema = _build()
# By type and name, each leaf field that needs only its parent: how to read it, its type, and whether it may be null.
PLAIN_LEAVES = {
    (type, name): (read, leaf, leaf is field.type)
    for type, name, field, read in _parent_readers()
    if isinstance(leaf := graphql.get_nullable_type(field.type), graphql.GraphQLScalarType | graphql.GraphQLEnumType)
}


# A mutation that declares no role needs an admin, so that none is open by oversight.
ROLES = {"query": _roles(Query, Role.READ), "mutation": _roles(Mutation, Role.ADMIN)}
