import asyncio
from contextlib import AsyncExitStack

import pytest

from decisis.model.errors import SetupError
from decisis.server.store import connect_with_settings
from decisis.store import migrate
from decisis.store.migrations import migrations

SCHEMA = "SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'decisis_' RETURN name, state ORDER BY name"


def quietly(step):
    pass


@pytest.fixture(autouse=True)
async def schema_restored(api):
    """The schema belongs to the whole database, so a test that fails must not leave it changed."""
    yield
    await api.cypher("MATCH (n:Node {owner: 'another application'}) DELETE n")
    await api.cypher("MATCH (migration:DecisisMigration {number: 9999}) DELETE migration")
    await migrate(api.services.database, quietly)


async def test_several_processes_can_migrate_at_once_and_other_data_is_left_alone(api, neo4j_settings):
    await api.log("kept", label="Cache the layers")
    await api.indexed()
    foreign = "(:Node:Decision {id: 'kept', owner: 'another application'})"
    await api.cypher(f"CREATE {foreign}, {foreign}")
    whole = await api.cypher(SCHEMA)
    for row in await api.cypher("SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'decisis_' RETURN name"):
        await api.cypher(f"DROP CONSTRAINT {row['name']}")
    for row in await api.cypher(SCHEMA):
        await api.cypher(f"DROP INDEX {row['name']}")
    await api.cypher("MATCH (migration:DecisisMigration) DELETE migration")

    async with AsyncExitStack() as stack:
        databases = [
            await stack.enter_async_context(connect_with_settings(neo4j_settings, neo4j_settings.neo4j_uri))
            for _ in range(4)
        ]
        await asyncio.gather(*(migrate(database, quietly) for database in databases))

    assert await api.cypher(SCHEMA) == whole
    recorded = await api.cypher("MATCH (migration:DecisisMigration) RETURN migration.number AS number ORDER BY number")
    assert [row["number"] for row in recorded] == list(range(1, len(migrations()) + 1))
    assert await api.find("Cache the layers") == ["kept"]
    await api.delete("kept")
    others = await api.cypher("MATCH (n:Node {owner: 'another application'}) RETURN size(keys(n)) AS keys")
    assert others == [{"keys": 2}, {"keys": 2}]


async def test_a_store_newer_than_the_code_is_refused(api):
    await api.cypher("CREATE (:DecisisMigration {number: 9999})")

    with pytest.raises(SetupError, match=r"newer Decisis.*9999"):
        await migrate(api.services.database, quietly)
