"""Opens Neo4j, the store and search, and runs their background tasks."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator, Coroutine
from urllib.parse import quote

from decisis.core.auth.authenticator import Authenticator
from decisis.core.auth.rate_limits import RateLimits
from decisis.core.events.followers import Feeds
from decisis.core.learnings.consolidator import Consolidator
from decisis.core.learnings.topics import TopicSearch
from decisis.core.policy.cache import RuleCache
from decisis.core.search.engine import SearchEngine
from decisis.core.search.generations import Generations
from decisis.core.secrets.shapes import load_rules
from decisis.model.home import Home
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings
from decisis.server.services import Services
from decisis.store import Database, connect, migrate
from decisis.store.local_neo4j import LocalNeo4j

logger = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def open_services(settings: Settings, report: Report) -> AsyncIterator[Services]:
    async with contextlib.AsyncExitStack() as stack:
        rules = asyncio.to_thread(load_rules, settings.cache / "secret-rules")
        await stack.enter_async_context(in_background(rules))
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
        owner_token = Home(settings.home).make_owner_token()
        authenticator = Authenticator(database, owner_token, is_open=settings.allow_unauthenticated)
        await authenticator.open()
        search = SearchEngine(database, await Generations.open(database, settings, report))
        await stack.enter_async_context(in_background(search.indexer.run()))
        consolidator = Consolidator(database, search, settings)
        await stack.enter_async_context(in_background(consolidator.run()))
        feeds = Feeds(database)
        await stack.enter_async_context(in_background(feeds.run()))
        [store] = await database.write("store/identity", id=str(uuid.uuid4()))
        yield Services(
            database,
            search,
            consolidator,
            TopicSearch(search),
            RuleCache(),
            authenticator,
            RateLimits(database, settings),
            feeds,
            store["id"],
            uri,
            browser_url,
        )


def connect_with_settings(settings: Settings, uri: str) -> contextlib.AbstractAsyncContextManager[Database]:
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
    return connect(uri, settings.neo4j_user, password, settings.neo4j_database)


@contextlib.asynccontextmanager
async def in_background(work: Coroutine[object, object, object]) -> AsyncIterator[None]:
    def log_failure(task: asyncio.Task[object]) -> None:
        if not task.cancelled() and task.exception():
            logger.error("Background work ended", exc_info=task.exception())

    task = asyncio.create_task(work)
    task.add_done_callback(log_failure)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
