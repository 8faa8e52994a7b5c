"""Brings a database to the format of this release."""

import asyncio
from functools import partial

from neo4j.exceptions import Neo4jError

from decisis.model.errors import SetupError
from decisis.model.progress import Report, Step
from decisis.store.connect import first_line
from decisis.store.database import NO_TENANT, Database, Transaction
from decisis.store.queries import query, query_names
from decisis.store.records import move_states
from decisis.store.retries import with_retries

# What Cypher cannot do. Each runs after the statements of the migration with its name.
_STEPS = {"records": move_states}


def migrations() -> dict[int, str]:
    return {int(name.split("/")[1][:4]): name for name in query_names("migrations")}


async def migrate(database: Database, report: Report) -> None:
    """Applies what is missing and waits for the indexes. Any number of processes may call this at once."""
    try:
        if await _missing(database):
            report(Step("Migrating the database"))
            await _apply_under_lock(database)
        await _wait_for_indexes(database, report)
    except Neo4jError as error:
        raise SetupError(
            f"Database {database.name!r} could not be migrated; its user needs the privileges of Neo4j's "
            f"role architect: to write, to create names, indexes and constraints, and to show indexes. "
            f"Neo4j said: {first_line(error)}"
        ) from error


async def _missing(database: Database) -> dict[int, str]:
    known = migrations()
    [row] = await database.write("store/last_migration")  # A write goes to a cluster's leader.
    if row["number"] > max(known):
        raise SetupError(
            f"The database was written by a newer Decisis: it is at migration {row['number']}, and this release "
            f"knows {max(known)}. Upgrade Decisis. Nothing was changed."
        )
    return {number: name for number, name in known.items() if number > row["number"]}


async def _apply_under_lock(database: Database) -> None:
    """Schema commands cannot share a transaction with a write, so a separate transaction holds the lock.

    That one ends with its connection if this process dies. Every statement is idempotent, so the next start redoes
    a migration that was cut off.
    """
    await with_retries(partial(_run, database, query("store/create_lock_constraint").text))
    async with database.session() as session, await session.begin_transaction(timeout=0) as holder:
        await Transaction(holder, NO_TENANT, None).lock("migration")
        for number, name in (await _missing(database)).items():
            for statement in query(name).text.removesuffix(";").split(";\n"):
                await with_retries(partial(_run, database, statement))
            if step := _STEPS.get(name.partition("_")[2]):
                await step(database)
            await database.write("store/record_migration", number=number, name=name.split("/")[1])


async def _run(database: Database, statement: str) -> None:
    try:
        async with database.session() as session:
            await (await session.run(statement)).consume()
    except Neo4jError as error:
        # IF NOT EXISTS still raises this when another process makes the same thing in the same instant.
        if not (error.code or "").endswith("EquivalentSchemaRuleAlreadyExists"):
            raise


async def _wait_for_indexes(database: Database, report: Report) -> None:
    while unready := await database.read("store/unready_indexes"):
        index = unready[0]
        if index["state"] == "FAILED":
            raise SetupError(f"Neo4j could not build the index {index['name']}. Its debug.log says why.")
        report(Step(f"Building the index {index['name']} ({index['percent']:.0f}%)"))
        await asyncio.sleep(0.2)
