"""The running components that the endpoints use."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from decisis.model.progress import Step
from decisis.store import Database

# Neo4j is launched before the features are loaded.
if TYPE_CHECKING:
    from decisis.core.auth.authenticator import Authenticator
    from decisis.core.auth.rate_limits import RateLimits
    from decisis.core.events.followers import Feeds
    from decisis.core.learnings.consolidator import Consolidator
    from decisis.core.learnings.topics import TopicSearch
    from decisis.core.policy.cache import RuleCache
    from decisis.core.search.engine import SearchEngine


@dataclass(frozen=True)
class Services:
    database: Database
    search: SearchEngine
    consolidator: Consolidator
    topics: TopicSearch
    rule_cache: RuleCache
    authenticator: Authenticator
    rates: RateLimits
    feeds: Feeds
    store_id: str
    neo4j_uri: str
    browser_url: str | None


@dataclass
class Readiness:
    """The port opens before Neo4j does, so that a waiting client can ask how far start-up is."""

    services: Services | None = None
    is_warming_up: bool = False
    """It takes requests, but the first of some kinds would still be slow."""
    step: Step = Step("Starting")  # noqa: RUF009 (a Step is immutable)
