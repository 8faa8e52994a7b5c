"""Has Neo4j plan the main queries before a user needs them: each takes a second or so the first time."""

import contextlib
from datetime import UTC, datetime

from decisis.api.services import Services
from decisis.errors import Unavailable
from decisis.graph.change import NewNode
from decisis.graph.model import Node
from decisis.search import indexing
from decisis.search.filters import PrecedentFilter
from decisis.store import NO_TENANT
from decisis.vocabulary import Kind


async def warm_up(services: Services) -> None:
    """It searches, and indexes a node that does not exist, for a tenant that cannot. Nothing is stored."""
    database = services.database.for_tenant(NO_TENANT)
    generation = services.search.generations.current
    absent = NewNode(Kind.DECISION, {"id": "absent", "label": "Warm up", "createdAt": datetime.now(UTC)})
    batch = [indexing.Waiting(Node(absent.properties), None)]
    with contextlib.suppress(Unavailable):
        await services.search.precedents(database, "Warm up", PrecedentFilter())
        await indexing.index(database, generation, batch)
        await indexing.mark(database, generation, batch, {absent.id: None})
