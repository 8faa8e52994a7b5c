"""What one request's resolvers share: its tenant's database, its loaders and its limits."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar

import strawberry
from graphql import GraphQLResolveInfo
from strawberry.dataloader import DataLoader

from decisis.core.auth.authenticator import Principal
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import Node
from decisis.core.graph.pagination import Page
from decisis.model.errors import TooLarge
from decisis.model.limits import ANSWER_BYTES, ANSWER_OBJECTS, ANSWER_VALUES, check_answer_size
from decisis.server.services import Services

T = TypeVar("T")

ASK_FOR_LESS = "Lower `first`, or select fewer fields."


class Context:
    def __init__(self, services: Services, principal: Principal, request_id: str) -> None:
        self.services, self.principal = services, principal
        self.database = services.database.for_tenant(principal.tenant, principal.signature)
        self.request_id = request_id
        self.objects = self.values = self.bytes = 0
        self._loaders: dict[Hashable, DataLoader[Node, Any]] = {}
        self._by_id: DataLoader[str, Node | None] | None = None
        self._shared: dict[Hashable, asyncio.Future[Any]] = {}

    async def load(self, read: Callable[..., Awaitable[Sequence[T]]], node: Node, *arguments: Hashable) -> T:
        """Batches `read(database, nodes, *arguments)` across nodes, and returns this node's result."""
        key = (read, node.view, arguments)
        if key not in self._loaders:
            # Nothing is cached: a later mutation of the same request has to see its own write.
            self._loaders[key] = DataLoader(
                lambda nodes: self._within_limit(read(self.database, nodes, *arguments)), cache=False
            )
        answer: T = await self._loaders[key].load(node)
        return answer

    async def node(self, id: str) -> Node | None:
        """The node as it is now. Those that are asked for together are read together."""
        if self._by_id is None:
            self._by_id = DataLoader(self._nodes_in_order, cache=False)
        return await self._by_id.load(id)

    async def _nodes_in_order(self, ids: Sequence[str]) -> list[Node | None]:
        found = await nodes_by_id(self.database, set(ids))
        return [found.get(id) for id in ids]

    async def _within_limit(self, reading: Awaitable[Sequence[T]]) -> Sequence[T]:
        """A batch that is too large by itself is refused now, and not after seconds of building its objects."""
        answers = await reading
        lists = (answer.items if isinstance(answer, Page) else answer for answer in answers)
        if (coming := sum(len(items) for items in lists if isinstance(items, list))) > ANSWER_OBJECTS:
            self.objects += coming
            self.check_limits()
        return answers

    async def once(self, read: Callable[..., Awaitable[T]], *arguments: Hashable) -> T:
        """`read(database, *arguments)`, shared among the fields that ask for it at the same time."""
        key = (read, arguments)
        if key not in self._shared or self._shared[key].done():
            self._shared[key] = asyncio.ensure_future(read(self.database, *arguments))
        answer: T = await self._shared[key]
        return answer

    def check_limits(self) -> None:
        check_answer_size(self.objects)
        if self.values > ANSWER_VALUES:
            raise TooLarge(f"The answer would hold more than {ANSWER_VALUES:,} values. {ASK_FOR_LESS}")
        if self.bytes > ANSWER_BYTES:
            raise TooLarge(f"The answer would be larger than {ANSWER_BYTES // 2**20} MiB. {ASK_FOR_LESS}")

    @property
    def is_large(self) -> bool:
        """Whether the answer so far has reached a tenth of a limit, which no page, tool or hook comes near."""
        return max(self.objects / ANSWER_OBJECTS, self.values / ANSWER_VALUES, self.bytes / ANSWER_BYTES) > 0.1

    @property
    def is_full(self) -> bool:
        return self.values > ANSWER_VALUES or self.bytes > ANSWER_BYTES


Info = strawberry.Info[Context, None]


class ObjectType:
    """The base of every object type. GraphQL asks `is_type_of` about each object, which is when it is counted."""

    @classmethod
    def is_type_of(cls, value: object, info: GraphQLResolveInfo[Context]) -> bool:
        info.context.objects += 1
        info.context.check_limits()
        return True
