"""Scores the few nodes that were just written in this process, which is faster than a commit to the indexes."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decisis.core.search.backlog import FEW, Waiting
from decisis.core.search.batches import stored_vectors
from decisis.core.search.documents import Document, read_documents
from decisis.core.search.entries import Entry, entries_of
from decisis.core.search.generations import Generation
from decisis.core.search.models import Vectors
from decisis.store import Database

logger = logging.getLogger(__name__)

# The time that the model takes follows the bytes of a text more closely than its characters.
_MOST_BYTES = 16_000
BEGINNING = 1_000


@dataclass(frozen=True)
class Unindexed:
    """A node with the entries that it is about to get."""

    entries: list[Entry]
    vectors: Vectors


async def embed_all(database: Database, generation: Generation, ids: list[str]) -> dict[str, Unindexed] | None:
    """None if they are too many or too long, or one cannot be embedded. Then they are left to the indexer."""
    if len(ids) > FEW:
        return None
    documents = await read_documents(database, ids, generation.number, _MOST_BYTES) if ids else []
    wanted = await asyncio.to_thread(_fitting, documents) if documents else []
    return await _embedded(database, generation, wanted) if len(wanted) == len(documents) else None


async def embed_some(database: Database, generation: Generation, nodes: Sequence[Waiting]) -> dict[str, Unindexed]:
    """As many of the first as take little time. A long one is known by its beginning, until it has entries."""
    lengths = {node.id: node.length for node in nodes[:FEW]}
    documents = await read_documents(database, lengths, generation.number, BEGINNING) if lengths else []
    documents = [one for one in documents if lengths[one.node.id] <= BEGINNING or not one.text_hashes]
    return await _embedded(database, generation, await asyncio.to_thread(_fitting, documents)) or {}


def _fitting(documents: list[Document]) -> list[tuple[Document, list[Entry]]]:
    wanted, room = [], _MOST_BYTES
    for document in documents:
        if document.length < room:
            entries = entries_of(document)
            if (size := sum(len(entry.embedded_text.encode()) for entry in entries)) <= room:
                wanted.append((document, entries))
                room -= size
    return wanted


async def _embedded(
    database: Database, generation: Generation, wanted: list[tuple[Document, list[Entry]]]
) -> dict[str, Unindexed] | None:
    texts = {entry.text_hash: entry.embedded_text for _, entries in wanted for entry in entries}
    vectors = await stored_vectors(database, generation, [document for document, _ in wanted], set(texts))
    try:
        if missing := {hash: text for hash, text in texts.items() if hash not in vectors}:
            vectors.update(zip(missing, await asyncio.to_thread(generation.embed, list(missing.values())), strict=True))
    except Exception:
        logger.debug("The indexer will find and report the node that cannot be embedded.", exc_info=True)
        return None
    return {
        document.node.id: Unindexed(entries, np.stack([vectors[entry.text_hash] for entry in entries]))
        for document, entries in wanted
        if entries
    }
