"""What the service says of itself."""

from importlib.metadata import version
from typing import Annotated

import strawberry
from strawberry import ID

from decisis.core.auth.keys import list_keys
from decisis.core.graph import listing
from decisis.core.graph.browser import browser_link
from decisis.core.learnings import consolidator
from decisis.core.search import backlog
from decisis.model.enums import Kind, Role
from decisis.model.limits import Name, check
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.learnings import Consolidation
from decisis.server.graphql.scalars import about, described


@strawberry.type(description="How many nodes there are of one kind.")
class KindCount(ObjectType):
    kind: Kind = described("The kind.")
    count: int = described("How many.")


@strawberry.type(description="A node that is stored but cannot be found by search. It is tried again later.")
class IndexFailure(ObjectType):
    id: ID = described("The node's id.")
    error: str = described("What went wrong.")


@strawberry.type(description="The service, and what it holds for this tenant.")
class ServiceStatus(ObjectType):
    @strawberry.field(description="The release of Decisis.")
    def version(self) -> str:
        return version("decisis")

    @strawberry.field(description="Tells this store from any other, at whatever address it is served.")
    def store_id(self, info: Info) -> ID:
        return ID(info.context.services.store_id)

    @strawberry.field(description="The tenant of this request.")
    def tenant(self, info: Info) -> str:
        return str(info.context.database.tenant)

    @strawberry.field(description="What the caller may do.")
    def role(self, info: Info) -> Role:
        return info.context.principal.role

    @strawberry.field(description="Whether the caller owns the service's machine, and so can act in any tenant.")
    def is_owner(self, info: Info) -> bool:
        return info.context.principal.is_owner

    @strawberry.field(description="Whether this tenant has a key that is not revoked.")
    async def has_keys(self, info: Info) -> bool:
        return any(key.revoked_at is None for key in await list_keys(info.context.database))

    @strawberry.field(
        description="A path that signs a browser in, for the next ten minutes. Only for the owner, and without keys."
    )
    def sign_in_path(self, info: Info) -> str | None:
        ticket = info.context.services.authenticator.link_ticket(info.context.principal)
        return ticket and f"/enter?ticket={ticket}"

    @strawberry.field(description="The notes that wait to become learnings.", graphql_type=Consolidation)
    async def consolidation(self, info: Info) -> consolidator.Consolidation:
        return await info.context.services.consolidator.state(info.context.database)

    @strawberry.field(description="The address of Neo4j.")
    def neo4j_uri(self, info: Info) -> str:
        return info.context.services.neo4j_uri

    @strawberry.field(description="The address of Neo4j Browser, if it is known.")
    def browser_url(self, info: Info) -> str | None:
        return info.context.services.browser_url

    @strawberry.field(description="An address that opens Neo4j Browser with a query filled in, if Browser is known.")
    def browser_link(
        self, info: Info, node: Annotated[ID | None, about("Its lineage. By default, the newest decisions.")] = None
    ) -> str | None:
        url = info.context.services.browser_url
        return url and browser_link(url, info.context.principal.tenant, check(Name, node, "node"))

    @strawberry.field(description="The embedding model that search uses.")
    def model(self, info: Info) -> str:
        return info.context.services.search.model_name

    @strawberry.field(description="The number of nodes of each kind.", graphql_type=list[KindCount])
    async def counts(self, info: Info) -> list[listing.KindCount]:
        return await listing.count_nodes(info.context.database)

    @strawberry.field(description="The number of supersessions.")
    async def supersessions(self, info: Info) -> int:
        return await listing.count_supersessions(info.context.database)

    @strawberry.field(description="How many nodes search does not see yet as they are, those that failed included.")
    async def unindexed(self, info: Info) -> int:
        return (await backlog.measure(info.context.database)).unindexed

    @strawberry.field(description="How many of the unindexed nodes failed, and no longer hold up a search.")
    async def index_failure_count(self, info: Info) -> int:
        return (await backlog.measure(info.context.database)).failed

    @strawberry.field(description="The first 100 nodes that could not be indexed.", graphql_type=list[IndexFailure])
    async def index_failures(self, info: Info) -> list[backlog.Failure]:
        return await backlog.failures(info.context.database)


@strawberry.type
class StatusQueries:
    @strawberry.field(description="The service, and what it holds.")
    def status(self) -> ServiceStatus:
        return ServiceStatus()
