import asyncio
import logging
from contextlib import closing

import httpx2
import pytest
from starlette.routing import Route

from benchmarks.start import WORKSPACE, usual_requests
from decisis.client import operations
from decisis.client.connection import Connection
from decisis.importers.adr.folder import read_adrs
from decisis.server.background import in_background
from decisis.server.logs import REQUEST_ID
from decisis.server.mcp.lazy_app import LazyMcpApp
from decisis.server.services import Readiness
from decisis.server.warm_up import warm_up
from decisis.store import Database
from decisis.store.queries import NamedQuery

EVERYTHING = """MATCH (node) WHERE node.tenant = $tenant
RETURN properties(node) AS stored, COUNT { (node)--() } AS edges ORDER BY elementId(node)"""


@pytest.fixture
async def stored(api, monkeypatch):
    """The warm-up finds a decision of this test's tenant."""
    await api.log("queue", label="Run the jobs from a queue", workspace=WORKSPACE, paths=["jobs/**"])
    await api.indexed()
    # A service that has just started has read nothing yet.
    monkeypatch.setattr("decisis.core.secrets.erased._cache", {})
    read = Database.read

    async def own_first(self, name, /, **parameters):
        rows = await read(self, name, **parameters)
        if name != "store/any_decision":
            return rows
        return [dict(rows[0]) | {"tenant": api.tenant, "workspace": WORKSPACE, "id": "queue"}]

    monkeypatch.setattr(Database, "read", own_first)


def type_of(value):
    """As Neo4j's cache of plans tells them apart."""
    if isinstance(value, list | tuple):
        return "texts" if value and isinstance(value[0], str) else "list"
    return "text" if isinstance(value, str) else type(value).__name__


@pytest.fixture
def plans(api, monkeypatch):
    """Each with whether a request over HTTP needed it."""
    as_sent, plans = NamedQuery.as_sent, {}

    def recording(self, values):
        text, sent = as_sent(self, values)
        if "tenant" in values:
            plan = (self.name, *(f"{name}: {type_of(sent[name])}" for name in sorted(sent)))
            plans.setdefault(plan, REQUEST_ID.get() is not None)
        return text, sent

    monkeypatch.setattr(NamedQuery, "as_sent", recording)
    return plans


@pytest.fixture
async def with_mcp(http_server, services):
    mcp = LazyMcpApp(Readiness(services))
    http_server.app.routes.append(Route("/mcp", mcp, methods=["POST"]))
    async with in_background(mcp.keep_open()):
        yield http_server


async def test_the_warm_up_stores_nothing_and_none_of_its_requests_fails(api, services, stored, plans, caplog):
    async def everything():
        await api.ask("{ events(last: 5) { cursor } }")
        async with services.database.session() as session:
            return await (await session.run(EVERYTHING, tenant=api.tenant)).data()

    before = await everything()
    with caplog.at_level(logging.DEBUG, "decisis.server.warm_up"):
        await warm_up(services)

    assert {"graph/add", "graph/revise"} <= {name for name, *_ in plans}
    assert [record.getMessage() for record in caplog.records if record.name == "decisis.server.warm_up"] == []
    assert await everything() == before


async def test_the_usual_requests_need_no_plan_that_the_warm_up_did_not(services, stored, plans, with_mcp, tmp_path):
    (tmp_path / "0001-cron.md").write_text("# 1. Use cron\n\n## Status\n\nAccepted\n\n## Decision\n\nUse it.\n")

    def send_all():
        with (
            closing(Connection(lambda: with_mcp.url)) as connection,
            httpx2.Client(base_url=with_mcp.url, trust_env=False, timeout=120) as http,
        ):
            for send in usual_requests(connection, http, read_adrs(tmp_path)).values():
                send()

    plans.clear()
    await warm_up(services)
    await asyncio.to_thread(send_all)

    assert [plan for plan, is_of_request in plans.items() if is_of_request] == []


async def test_after_a_warm_up_on_an_empty_store_no_hook_needs_another_plan(api, services, plans, monkeypatch):
    monkeypatch.setattr("decisis.server.warm_up.DEFAULT_TENANT", api.tenant)
    read = Database.read

    async def of_empty_store(self, name, /, **parameters):
        return [] if name == "store/any_decision" else await read(self, name, **parameters)

    monkeypatch.setattr(Database, "read", of_empty_store)
    await warm_up(services)
    rehearsed = set(plans)
    await api.add("goal", "GOAL")
    await api.log("cron", label="Run the jobs from cron", outcome="FAILED", alternatives=["Celery"], chosen="Cron")
    await api.log("night", label="Send the invoices at night", informedBy=["cron"], policyApplied="cron", parent="goal")
    await api.log("queue", label="Run the jobs from a queue", supersedes=["cron"], paths=["jobs/**"])
    await api.note("Upgrade the parser", "done", outcome="FAILED")
    await api.consolidated()
    await api.indexed()

    plans.clear()
    of_hook = REQUEST_ID.set("hook")
    await api.ask(operations.BRIEFING, workspaces=["default"], limit=5)
    asked = [{"proposal": "Run the jobs from cron"}, {"proposal": "Upgrade the parser"}, {"paths": ["jobs/run.py"]}]
    for subject in [*asked, {"packages": ["celery"]}]:
        assert (await api.ask(operations.HOOK_REVIEW, workspaces=["default"], first=3, **subject))["findings"], subject
    REQUEST_ID.reset(of_hook)

    assert [plan for plan, is_of_request in plans.items() if is_of_request and plan not in rehearsed] == []


async def test_while_it_warms_up_it_takes_requests_and_does_not_say_that_it_is_ready(http_server):
    http_server.app.state.readiness.is_warming_up = True

    async with httpx2.AsyncClient(base_url=http_server.url, trust_env=False, timeout=120) as http:
        probe, answer = await http.get("/readyz"), await http.post("/graphql", json={"query": "{ workspaces }"})

    assert (probe.status_code, probe.json()["status"], answer.status_code) == (503, "warming", 200)
