import asyncio

import pytest

from decisis.server.background import in_background
from decisis.store import Database
from decisis.store.queries import query
from tests.cli.running import TIMEOUT_SECONDS


@pytest.fixture
def database(services):
    """It has sent nothing yet."""
    return Database(services.database.driver, services.database.name, services.database.bookmarks)


async def test_only_one_caller_waits_for_neo4j_to_plan_a_read(database, monkeypatch):
    statement, running, beside = Database._statement, [], []

    async def counting(self, *arguments):
        if self is not database:
            return await statement(self, *arguments)
        running.append(arguments)
        await statement(self, *arguments)
        beside.append(len(running))
        return []

    monkeypatch.setattr(Database, "_statement", counting)
    await asyncio.gather(*(database.read("store/ping") for _ in range(4)))

    assert beside == [1, 4, 4, 4]


async def test_as_the_store_grows_reads_are_planned_again_in_the_background(api, database, monkeypatch):
    text, _ = query("graph/nodes_by_id").as_sent({"tenant": api.tenant, "ids": ["private"]})
    send, sent, explained = Database._send, [], asyncio.Queue()

    async def recording(self, access, statement, bound):
        rows = await send(self, access, statement, bound)
        if self.plans is database.plans:
            sent.append(statement)
            if statement == f"EXPLAIN {text}":
                explained.put_nowait(bound)
        return rows

    monkeypatch.setattr(Database, "_send", recording)
    monkeypatch.setattr("decisis.store.plans._POLL_SECONDS", 0.01)
    monkeypatch.setattr("decisis.store.plans._MUCH", 0)
    monkeypatch.setattr("decisis.store.plans._FEW", 0)
    async with in_background(database.keep_plans_fresh()):
        await asyncio.sleep(0)
        await database.for_tenant(api.tenant).read("graph/nodes_by_id", ids=["private"])
        await api.draw("a>b")
        blanks = await asyncio.wait_for(explained.get(), TIMEOUT_SECONDS)
    while_kept_fresh, sent[:] = list(sent), []
    await database.for_tenant(api.tenant).read("graph/nodes_by_id", ids=["private"])

    assert text.replace("CYPHER 25", "CYPHER 25 replan=skip") in while_kept_fresh
    assert blanks == {"ids": {}, "tenant": ""}
    assert sent == [text]
