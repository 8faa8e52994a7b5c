"""Opens the store: it starts Neo4j or connects to one, and migrates. It imports little, so that it can run first."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable
from typing import NamedTuple
from urllib.parse import quote

from decisis.model.home import Home
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings
from decisis.server.background import in_background
from decisis.store import Database, connect, migrate
from decisis.store.local_neo4j import LocalNeo4j
from decisis.store.names import create_names


class Store(NamedTuple):
    database: Database
    uri: str
    browser_url: str | None


@contextlib.asynccontextmanager
async def opening_store(settings: Settings, report: Report) -> AsyncIterator[Awaitable[Store]]:
    """Is entered at the first step, which is mostly the launch of Neo4j. The caller can load its code meanwhile."""
    has_begun = asyncio.Event()

    def report_step(step: Step) -> None:
        has_begun.set()
        report(step)

    async with contextlib.AsyncExitStack() as stack:
        opening = asyncio.create_task(_open(stack, settings, report_step))
        opening.add_done_callback(lambda _: has_begun.set())
        try:
            await has_begun.wait()
            yield opening
        finally:
            opening.cancel()
            await asyncio.gather(opening, return_exceptions=True)


async def _open(stack: contextlib.AsyncExitStack, settings: Settings, report: Report) -> Store:
    if settings.neo4j_uri:
        report(Step("Connecting to Neo4j"))
        uri, browser_url = settings.neo4j_uri, settings.neo4j_browser_url
        database = await stack.enter_async_context(connect_with_settings(settings, uri))
    else:
        neo4j = LocalNeo4j(Home(settings.home).neo4j, settings, report)
        stack.push_async_callback(neo4j.stop)
        await neo4j.start()
        await stack.enter_async_context(in_background(neo4j.keep_running()))
        login = quote(neo4j.uri.replace("://", f"://{neo4j.user}@"), safe=":/@")
        uri, browser_url = neo4j.uri, f"{neo4j.browser_url}?dbms={login}"
        database = await stack.enter_async_context(connect(uri, neo4j.user, neo4j.password))
    await migrate(database, report)
    await create_names(database)
    if not settings.neo4j_uri:
        await stack.enter_async_context(in_background(database.keep_plans_fresh()))
    return Store(database, uri, browser_url)


def connect_with_settings(settings: Settings, uri: str) -> contextlib.AbstractAsyncContextManager[Database]:
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
    return connect(uri, settings.neo4j_user, password, settings.neo4j_database)
