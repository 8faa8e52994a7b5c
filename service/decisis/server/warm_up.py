"""Rehearses the usual requests before the service is ready, because Neo4j takes up to a second to plan a statement.

They run as a caller's do, and so prepare whatever statements, documents and templates they need.
"""

import asyncio
import logging
import os
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar
from urllib.parse import urlencode

from starlette.requests import Request

from decisis.agents.tools import TOOLS, Caller
from decisis.client import operations
from decisis.client.documents import Operation
from decisis.core.auth.authenticator import Principal
from decisis.core.decisions.concerns import concerns_of
from decisis.core.graph.change import NewNode
from decisis.core.graph.lookup import current_ends
from decisis.core.graph.nodes import DEFAULT_TENANT, DEFAULT_WORKSPACE, NOW, Node
from decisis.core.search import batches
from decisis.core.search.documents import Document, read_documents
from decisis.model.enums import Kind, Status
from decisis.model.errors import DecisisError
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import result_of
from decisis.server.services import Services
from decisis.server.web import events, lists, node, search
from decisis.server.web.endpoint import Page
from decisis.server.web.page_context import PageContext
from decisis.store import Database

T = TypeVar("T")
logger = logging.getLogger(__name__)

_NAME = "warm-up"
_TEXT = "Send the invoices from a queue"
_PATCH = "--- a/requirements.txt\n+++ b/requirements.txt\n@@ -0,0 +1 @@\n+celery\n"


Requests = list[Callable[[], Awaitable[object]]]


async def warm_up(services: Services, after_the_first: Callable[[], None] = lambda: None) -> None:
    """Its writes are rolled back. It calls back when it has sent the requests with which most callers begin."""
    await send_usual_requests(replace(services, database=services.database.rolling_back()), after_the_first)


async def send_usual_requests(services: Services, after_the_first: Callable[[], None] = lambda: None) -> None:
    """Some statements run only when there is something to show, so the requests are about a stored decision."""
    made_up = {"tenant": DEFAULT_TENANT, "workspace": DEFAULT_WORKSPACE, "id": _NAME, "label": _TEXT}
    try:
        stored = await services.database.read("store/any_decision")
    except DecisisError:
        stored = []
    first, others = _requests(services, **(dict(stored[0]) if stored else made_up))
    await _send(first)
    after_the_first()
    await _send(others)


async def _send(requests: Requests) -> None:
    """It never fails, since the service works without it."""
    pending = iter(requests)

    async def send_in_turn() -> None:
        for request in pending:
            try:
                await request()
            except DecisisError as error:
                logger.debug("A request of the warm-up was refused (%s).", error.code)
            except Exception:
                logger.exception("A request of the warm-up failed")

    # More at once would starve Java's compilers, which make the planner several times faster.
    await asyncio.gather(*(send_in_turn() for _ in range(os.cpu_count() or 1)))


def _requests(services: Services, tenant: str, workspace: str, id: str, label: str) -> tuple[Requests, Requests]:
    owner, text = Principal(tenant, is_owner=True), f"{_TEXT}. {label}"[:200]
    nobody = Principal(uuid.uuid4().hex)

    async def ask(query: Operation[T], /, **variables: object) -> T:
        return await result_of(Context(services, owner, _NAME), query, **variables)

    async def page(show: Page, **parameters: str) -> None:
        scope = {"type": "http", "method": "GET", "path": "/", "headers": [], "state": {"id": _NAME}}
        request = Request(scope | {"query_string": urlencode(parameters).encode()})
        await show(PageContext(request, services, owner, list((await ask(operations.WORKSPACES))["workspaces"])))

    async def tool(name: str, **arguments: object) -> None:
        await TOOLS[name].call(Caller(ask, workspace, _NAME), arguments)

    async def sync() -> None:
        name = uuid.uuid4().hex
        record = {"file": name, "source": name, "collection": name, "name": name, "label": text, "said": {}}
        records = {"workspace": workspace, "name": name, "folder": name, "records": [record]}
        await ask(operations.RECORDS_COMPARE, input=records)
        await ask(operations.RECORDS_SYNC, input=records | {"records": [record | {"decision": {"label": text}}]})

    async def index() -> None:
        """What follows a write that is not rolled back."""
        database, generation = services.database.for_tenant(tenant), services.search.generations.current
        absent = NewNode(Kind.DECISION, {"id": uuid.uuid4().hex, "label": text, "createdAt": datetime.now(UTC)})
        batch = [Document(Node(absent.properties), text_hashes=[_NAME])]
        services.search.indexer.start(tenant)
        await read_documents(database, [absent.id], generation.number)
        await batches.stored_vectors(database, generation, batch, {_NAME})
        await batches.index(database, generation, batch)
        await batches.mark(database, generation, batch, {absent.id: None})

    hook = partial(ask, operations.HOOK_REVIEW, workspaces=[workspace], first=3)
    first: Requests = [
        partial(page, lists.home),
        partial(tool, "review", proposal=text),
        partial(tool, "log_decision", action=text, context=text, rationale=text),
        partial(page, search.search, q=text),
    ]
    return first, [
        partial(hook, paths=["jobs/run.py"]),
        *_reads_about_findings(services.database.for_tenant(tenant)),
        partial(page, node.node_page, id=id),
        partial(tool, "update_decision_outcome", decisionId=id, outcome="failed"),
        partial(ask, operations.BRIEFING, workspaces=[workspace], limit=5),
        partial(hook, proposal=text),
        partial(hook, packages=["celery"]),
        partial(hook, change={"patch": _PATCH, "messages": [text]}),
        partial(tool, "find_precedent", situation=text),
        partial(tool, "get_decision_context", decisionId=id),
        partial(tool, "context", topic=text),
        partial(page, lists.decisions),
        # These count all that a tenant has, so they are sent for one that has nothing.
        partial(result_of, Context(services, nobody, _NAME), operations.TRACK_RECORD),
        partial(result_of, Context(services, nobody, _NAME), operations.STATUS),
        partial(ask, operations.TOOL_SELECT, input={"workspace": workspace, "context": {}, "candidates": [_NAME]}),
        partial(page, events.events),
        partial(page, lists.learnings),
        sync,
        index,
    ]


def _reads_about_findings(database: Database) -> Requests:
    """A hook needs these once it has something to tell, which no request can bring about in every store."""
    standing = {"id": _NAME, "kind": Kind.DECISION, "status": Status.ACTIVE, "workspace": DEFAULT_WORKSPACE}
    with_policy = Node(standing | {"policyApplied": _NAME, "createdAt": datetime.now(UTC)})
    return [
        partial(database.read, "decisions/removed_or_failed", ids=[_NAME]),
        partial(concerns_of, database, [with_policy]),
        partial(current_ends, database, [_NAME], NOW),
    ]
