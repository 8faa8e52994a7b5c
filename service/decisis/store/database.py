"""Runs named queries on Neo4j, for one tenant."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import neo4j

from decisis.store.plans import Plans
from decisis.store.pool import Pool, Use
from decisis.store.queries import query
from decisis.store.retries import ShortOfMemory, too_much_memory, with_retries

T = TypeVar("T")

# No tenant has an empty name, so it serves for what belongs to the whole database.
NO_TENANT = ""
TRANSACTION_SECONDS = 30


class Runner(Protocol):
    """Runs read queries. Both Database and Transaction are runners."""

    @property
    def tenant(self) -> str | None: ...

    async def read(self, name: str, /, **parameters: object) -> list[neo4j.Record]: ...


@dataclass(frozen=True)
class Transaction:
    _transaction: neo4j.AsyncTransaction
    tenant: str | None
    key: dict[str, str] | None

    async def write(self, name: str, /, **parameters: object) -> list[neo4j.Record]:
        result = await self._transaction.run(*query(name).as_sent(_bind(name, self.tenant, self.key, parameters)))
        return [record async for record in result]

    read = write

    async def lock(self, name: str) -> None:
        """Takes a named lock. To avoid deadlocks, take these in alphabetical order and before locking any node."""
        await self.write("store/lock", name=name)


@dataclass(frozen=True)
class Database:
    """Supplies `$tenant` and `$key` itself: a query that has a tenant cannot run until `for_tenant` has chosen it."""

    driver: neo4j.AsyncDriver
    name: str
    bookmarks: neo4j.api.AsyncBookmarkManager
    tenant: str | None = None
    key: dict[str, str] | None = None
    """The id and name of the key that writes."""
    is_routed: bool = False
    pool: Pool = field(default_factory=Pool)
    plans: Plans = field(default_factory=Plans)
    commits: bool = True

    def for_tenant(self, tenant: str, key: dict[str, str] | None = None) -> "Database":
        return replace(self, tenant=tenant, key=key)

    def rolling_back(self) -> "Database":
        """The same database, on which every write runs to its end and is then undone."""
        return replace(self, commits=False)

    async def catch_up(self) -> None:
        """On a cluster, the leader's bookmark makes later reads wait for what other processes have written."""
        if self.is_routed:
            async with self.pool.connection(Use.READ, self.tenant):
                await self._statement(neo4j.WRITE_ACCESS, "store/ping", {})

    async def keep_plans_fresh(self) -> None:
        """Only for our own Neo4j. Any other may keep a plan for each size of a parameter, or on each of its servers."""

        async def size() -> int:
            [row] = await self.read("store/size")
            return int(row["size"])

        await self.plans.keep_fresh(size, lambda text, blanks: self._send(neo4j.READ_ACCESS, f"EXPLAIN {text}", blanks))

    def session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.AsyncSession:
        return self.driver.session(
            database=self.name, bookmark_manager=self.bookmarks, default_access_mode=access, fetch_size=-1
        )

    async def read(self, name: str, /, **parameters: object) -> list[neo4j.Record]:
        async with self.plans.planned(name):
            return await self._run(neo4j.READ_ACCESS, name, parameters)

    async def write(self, name: str, /, **parameters: object) -> list[neo4j.Record]:
        """Runs one statement as its own transaction. It may be sent twice, so it has to be idempotent."""
        if not self.commits:
            return await self.transact(lambda transaction: transaction.write(name, **parameters))
        return await self._run(neo4j.WRITE_ACCESS, name, parameters)

    async def transact(self, work: Callable[[Transaction], Awaitable[T]], node: str | None = None) -> T:
        """Commits if `work` returns, and rolls back if it raises. `work` may be run more than once.

        `node` is the id of the node that it changes, if many callers might change that one at once.
        """

        async def attempt() -> T:
            async with (
                self.session() as session,
                await session.begin_transaction(self._metadata(neo4j.WRITE_ACCESS), TRANSACTION_SECONDS) as begun,
            ):
                result = await work(Transaction(begun, self.tenant, self.key))
                if not self.commits:
                    await begun.rollback()
                return result

        async with self.pool.node(self.tenant, node), self.pool.connection(Use.TRANSACTION, self.tenant):
            return await with_retries(attempt, is_routed=self.is_routed)

    def _metadata(self, access: str) -> dict[str, object] | None:
        """An export waits for the transactions that are marked as writes of its tenant."""
        return {"decisisTenant": self.tenant} if self.tenant and access == neo4j.WRITE_ACCESS else None

    async def _run(self, access: str, name: str, parameters: dict[str, object]) -> list[neo4j.Record]:
        """Neo4j does not say who used up its memory. A statement is at fault if it twice fails where a probe passes."""
        async with self.pool.connection(Use.READ if access == neo4j.READ_ACCESS else Use.WRITE, self.tenant):
            for _ in range(2):
                try:
                    return await self._statement(access, name, parameters)
                except ShortOfMemory:
                    await self._statement(access, "store/probe_memory", {})
        raise too_much_memory()

    async def _statement(self, access: str, name: str, parameters: dict[str, object]) -> list[neo4j.Record]:
        text, bound = query(name).as_sent(_bind(name, self.tenant, self.key, parameters))
        if access == neo4j.READ_ACCESS:
            text = self.plans.without_replanning(text, bound)
        return await self._send(access, text, bound)

    async def _send(self, access: str, text: str, bound: dict[str, object]) -> list[neo4j.Record]:
        statement = neo4j.Query(text, self._metadata(access), TRANSACTION_SECONDS)

        async def attempt() -> list[neo4j.Record]:
            async with self.session(access) as session:
                return [record async for record in await session.run(statement, bound)]

        return await with_retries(attempt, is_routed=self.is_routed)


def _bind(
    name: str, tenant: str | None, key: dict[str, str] | None, parameters: dict[str, object]
) -> dict[str, object]:
    declared = query(name).parameters
    bound = {**parameters, "tenant": tenant} if tenant is not None and "tenant" in declared else parameters
    bound = {**bound, "key": key} if "key" in declared else bound
    if bound.keys() != declared:
        raise TypeError(f"{name} takes {sorted(declared)}, not {sorted(bound)}.")
    return bound
