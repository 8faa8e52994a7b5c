"""Shares the driver's connections, so that no tenant and no node can take them all."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from enum import Enum, auto

from decisis.store.queues import Queues


class Use(Enum):
    """Each has connections of its own, so a read never waits behind a write that is waiting for a lock."""

    READ = auto()
    WRITE = auto()
    TRANSACTION = auto()


FOR_A_NODE = 2
FOR_A_TENANT = 10
FOR_ALL_TENANTS = 40
# The driver's pool is large enough for every share, and for the session that holds the lock of the migrations.
CONNECTIONS = len(Use) * (FOR_ALL_TENANTS + FOR_A_TENANT) + 1


class Pool:
    def __init__(self) -> None:
        self._nodes, self._tenants, self._all = Queues(FOR_A_NODE), Queues(FOR_A_TENANT), Queues(FOR_ALL_TENANTS)

    @asynccontextmanager
    async def connection(self, use: Use, tenant: str | None) -> AsyncIterator[None]:
        """Work for no tenant, such as checking keys and readiness, never waits for the tenants' work."""
        async with self._tenants.turn((use, tenant)), self._all.turn(use) if tenant else nullcontext():
            yield

    def node(self, tenant: str | None, id: str | None) -> AbstractAsyncContextManager[None]:
        """Changes to one node run one after another anyway, so they wait here, where they hold no connection."""
        return nullcontext() if id is None else self._nodes.turn((tenant, id))
