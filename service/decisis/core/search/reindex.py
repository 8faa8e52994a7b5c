"""Builds every tenant's entries anew, with any model, beside the old ones, and then moves search over to them."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from decisis.core.graph.nodes import SEARCHED_KINDS
from decisis.core.graph.properties import native_time
from decisis.core.search import backlog, batches, entries
from decisis.core.search.documents import read_documents
from decisis.core.search.generations import Generation
from decisis.core.search.models import EmbeddingModel
from decisis.model.errors import SetupError
from decisis.model.progress import Progress
from decisis.store import Database
from decisis.store.database import TRANSACTION_SECONDS

_KINDS = [kind.value for kind in SEARCHED_KINDS]
_REMOVAL_BATCH = 2_000
# For the searches that began before the switch to end.
_GRACE_SECONDS = 2


@dataclass
class Reindexed:
    model: str
    embedded: int = 0
    failed: int = 0


async def model_in_use(database: Database) -> str | None:
    rows = await database.read("models/in_use")
    return str(rows[0]["search"]["model"]) if rows else None


async def reindex(database: Database, model: EmbeddingModel, progress: Progress) -> Reindexed:
    """Search and writes go on meanwhile. Run again after a kill, it takes up where it was."""
    await database.write("models/adopt", model=model.name)
    summary = Reindexed(model.name)
    [begun] = await database.write("models/begin_reindex", model=model.name)
    if begun["generation"] is not None:
        generation = await Generation.of(begun["generation"], model)
        await _fill(database, generation, summary, "Embedding", progress)
        # What was written during that long pass would otherwise be a backlog at the moment of the switch.
        [again] = await database.read("store/clock")
        failed = await _fill(database, generation, summary, "Catching up", progress)
        since = native_time(again["now"]) - timedelta(seconds=2 * TRANSACTION_SECONDS)
        if not await database.write(
            "models/switch", generation=generation.number, kinds=_KINDS, since=since, failed=failed
        ):
            await _check_still_wanted(database, generation)
        summary.failed = len(failed)
        await asyncio.sleep(_GRACE_SECONDS)

    removed = 0
    while True:
        [row] = await database.write("models/remove_old_entries", limit=_REMOVAL_BATCH)
        removed += row["removed"]
        progress("Removing the old entries", removed, max(removed, summary.embedded))
        if row["removed"] < _REMOVAL_BATCH:
            return summary


async def _fill(
    database: Database, generation: Generation, summary: Reindexed, stage: str, progress: Progress
) -> list[dict[str, str]]:
    """Makes the entries that are missing or stale, and returns the nodes that failed."""
    tenants = await database.read("models/tenants", kinds=_KINDS)
    done, total, failed = 0, sum(row["nodes"] for row in tenants), []
    for tenant in (row["tenant"] for row in tenants):
        scoped, after = database.for_tenant(tenant), ""
        while after is not None:
            [row] = await scoped.read(
                "models/stale_nodes",
                generation=generation.number,
                kinds=_KINDS,
                after=after,
                limit=backlog.BATCH,
            )
            stale = await read_documents(scoped, row["stale"], generation.number)
            if batch := [document for document in stale if document.text_hashes or entries.is_searched(document.node)]:
                errors = await batches.index_all(scoped, generation, batch, unqueue=False)
                if not errors:
                    await _check_still_wanted(database, generation)
                summary.embedded += sum(error is None for error in errors.values())
                failed += [{"tenant": tenant, "id": id} for id, error in errors.items() if error]
            done, after = done + row["seen"], row["last"]
            progress(stage, min(done, total), total)
    return failed


async def _check_still_wanted(database: Database, generation: Generation) -> None:
    [row] = await database.write("models/in_use")
    if generation.number not in (row["search"]["generation"], row["search"].get("nextGeneration")):
        raise SetupError("Another reindex, with another model, has taken over from this one. Let that one finish.")
