"""Scores the few nodes that were just written in this process, which is faster than a commit to the indexes."""

import asyncio
import logging
from dataclasses import dataclass

from decisis.core.search.documents import read_documents
from decisis.core.search.entries import Entry, entries_of
from decisis.core.search.filters import SearchFilter
from decisis.core.search.generations import Generation
from decisis.core.search.models import Vectors
from decisis.store import Database

logger = logging.getLogger(__name__)

MOST_NODES = 16
# The time that the model takes follows the bytes of a text more closely than its characters.
_MOST_BYTES = 16_000


@dataclass(frozen=True)
class Unindexed:
    """A node with the entries that it is about to get."""

    entries: list[Entry]
    vectors: Vectors


async def embed_unindexed(
    database: Database, generation: Generation, ids: list[str], within: SearchFilter
) -> dict[str, Unindexed] | None:
    """None if they are too many or too long, or one cannot be embedded. Then they are left to the indexer."""
    if len(ids) > MOST_NODES:
        return None
    documents = await read_documents(database, ids, generation.number) if ids else []

    def embed() -> dict[str, Unindexed] | None:
        wanted = [(document.node, entries_of(document)) for document in documents if document.node.kind in within.kinds]
        if sum(len(entry.embedded_text.encode()) for _, entries in wanted for entry in entries) > _MOST_BYTES:
            return None
        return {
            node.id: Unindexed(entries, generation.embed([entry.embedded_text for entry in entries]))
            for node, entries in wanted
            if entries
        }

    try:
        return await asyncio.to_thread(embed) if documents else {}
    except Exception:
        logger.debug("The indexer will find and report the node that cannot be embedded.", exc_info=True)
        return None
