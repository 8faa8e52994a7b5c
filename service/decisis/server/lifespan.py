"""Opens the features on the store, and runs their background tasks."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator, Awaitable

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
from decisis.model.progress import Report
from decisis.model.settings import Settings
from decisis.server.background import in_background
from decisis.server.services import Services
from decisis.server.store import Store, opening_store


@contextlib.asynccontextmanager
async def open_services(
    settings: Settings, report: Report, opening: Awaitable[Store] | None = None
) -> AsyncIterator[Services]:
    async with contextlib.AsyncExitStack() as stack:
        rules = asyncio.to_thread(load_rules, settings.cache / "secret-rules")
        await stack.enter_async_context(in_background(rules))
        database, uri, browser_url = await (opening or await stack.enter_async_context(opening_store(settings, report)))
        owner_token = Home(settings.home).make_owner_token()
        authenticator = Authenticator(database, owner_token, is_open=settings.allow_unauthenticated)
        # The model loads while Neo4j plans the others' statements.
        generations, _, [store] = await asyncio.gather(
            Generations.open(database, settings, report),
            authenticator.open(),
            database.write("store/identity", id=str(uuid.uuid4())),
        )
        search = SearchEngine(database, generations)
        await stack.enter_async_context(in_background(search.indexer.run()))
        consolidator = Consolidator(database, search, settings)
        await stack.enter_async_context(in_background(consolidator.run()))
        feeds = Feeds(database)
        await stack.enter_async_context(in_background(feeds.run()))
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
