"""What the doors need of the running service."""

from dataclasses import dataclass

from decisis.access.gate import Gate
from decisis.access.rates import RateLimits
from decisis.learnings.consolidator import Consolidator
from decisis.learnings.context import Advisor
from decisis.policy.rulebook import Rulebook
from decisis.progress import Step
from decisis.search.engine import SearchEngine
from decisis.store import Database


@dataclass(frozen=True)
class Services:
    database: Database
    search: SearchEngine
    consolidator: Consolidator
    advisor: Advisor
    rulebook: Rulebook
    gate: Gate
    rates: RateLimits
    store_id: str
    neo4j_uri: str
    browser_url: str | None


@dataclass
class Readiness:
    """The port opens before Neo4j does, so that whoever waits can ask what is taking the time."""

    services: Services | None = None
    step: Step = Step("Starting")  # noqa: RUF009 (a Step is immutable)
