"""Has Neo4j plan the main queries before a user needs them: each takes a second or so the first time."""

import contextlib
from datetime import UTC, datetime

from decisis.core.decisions.briefing import briefing
from decisis.core.graph.change import NewNode
from decisis.core.graph.nodes import DEFAULT_TENANT, DEFAULT_WORKSPACE, Node
from decisis.core.review.review import FINDINGS, review
from decisis.core.search import batches
from decisis.core.search.documents import Document, read_documents
from decisis.core.search.filters import PrecedentFilter
from decisis.model.enums import Kind
from decisis.model.errors import TooLarge, Unavailable
from decisis.server.services import Services
from decisis.store import NO_TENANT


async def warm_up(services: Services) -> None:
    """Runs the main reads, and indexes a made-up node under the reserved empty tenant, which stores nothing."""
    # Neo4j keeps a plan for each rough length of a text parameter, so a search under the empty name would not help.
    searched = services.database.for_tenant(DEFAULT_TENANT)
    database = services.database.for_tenant(NO_TENANT)
    generation = services.search.generations.current
    absent = NewNode(Kind.DECISION, {"id": "absent", "label": "Warm up", "createdAt": datetime.now(UTC)})
    batch = [Document(Node(absent.properties))]
    with contextlib.suppress(Unavailable, TooLarge):
        await services.search.precedents(searched, "Warm up", PrecedentFilter(min_similarity=0))
        await read_documents(database, [absent.id], generation.number)
        await batches.index(database, generation, batch)
        await batches.mark(database, generation, batch, {absent.id: None})
        # A hook gives up after two seconds, which is less than planning these can take.
        await briefing(searched, [DEFAULT_WORKSPACE])
        await review(services.search, searched, "Warm up", ["absent"], [DEFAULT_WORKSPACE], FINDINGS)
        # That workspace may be empty, and some queries run only when there is something to show.
        await briefing(searched)
