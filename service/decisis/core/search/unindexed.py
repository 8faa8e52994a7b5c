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
    if sum(document.length for document in documents) >= _MOST_BYTES:
        return None
    wanted = [(document, entries_of(document)) for document in documents]
    if sum(_bytes(entries) for _, entries in wanted) > _MOST_BYTES:
        return None
    return await _embedded(database, generation, wanted)


async def embed_some(database: Database, generation: Generation, nodes: Sequence[Waiting]) -> dict[str, Unindexed]:
    """As many of the first as take little time. A long one is known by its beginning, until it has entries."""
    lengths = {node.id: node.length for node in nodes[:FEW]}
    wanted, room = [], _MOST_BYTES
    for document in await read_documents(database, lengths, generation.number, BEGINNING) if lengths else []:
        if document.length < room and not (lengths[document.node.id] > BEGINNING and document.text_hashes):
            entries = entries_of(document)
            if (size := _bytes(entries)) <= room:
                wanted.append((document, entries))
                room -= size
    return await _embedded(database, generation, wanted) or {}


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


def _bytes(entries: list[Entry]) -> int:
    return sum(len(entry.embedded_text.encode()) for entry in entries)
