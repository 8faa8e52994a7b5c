"""Embeds a batch of documents and stores their entries."""

import asyncio
import logging
from collections.abc import Iterator, Mapping, Sequence

from decisis.core.search.documents import Document
from decisis.core.search.entries import Scope, entries_of, stored_properties
from decisis.core.search.generations import Generation
from decisis.model.errors import Unavailable
from decisis.store import Database

logger = logging.getLogger(__name__)

BATCH = 512
_DOCUMENTS_PER_COMMIT = 128
_CHARACTERS_PER_COMMIT = 60_000
# While one lane waits for Neo4j, the other keeps the model busy.
_LANES = 2


async def index_all(
    database: Database, generation: Generation, batch: Sequence[Document], *, unqueue: bool
) -> dict[str, str | None]:
    """As `index`, for any number of documents, in several commits."""
    commits = _commits(batch)
    errors: dict[str, str | None] = {}

    async def lane() -> None:
        for documents in commits:
            errors.update(await index(database, generation, documents))
            if unqueue:
                await mark(database, generation, documents, errors)

    for failure in await asyncio.gather(*(lane() for _ in range(_LANES)), return_exceptions=True):
        if failure is not None:
            raise failure
    return errors


async def index(database: Database, generation: Generation, batch: Sequence[Document]) -> dict[str, str | None]:
    """For each node that was dealt with, None or why it failed. One that was overtaken meanwhile is left out.

    Raises if the fault is the database's or the model's, so that no node is blamed for it.
    """
    assert database.tenant is not None
    try:
        rows = await asyncio.to_thread(_rows, batch, generation, Scope(database.tenant, generation.number))
        [answer] = await database.write("search/write_entries", generation=generation.number, nodes=rows)
        return dict.fromkeys(answer["written"])
    except Unavailable:
        raise
    except Exception as error:
        if len(batch) > 1:
            half = len(batch) // 2
            return await index(database, generation, batch[:half]) | await index(database, generation, batch[half:])
        await asyncio.to_thread(generation.model.embed_documents, ["Does the model work at all?"])
        logger.warning("Node %r could not be indexed", batch[0].node.id, exc_info=error)
        return {batch[0].node.id: f"{type(error).__name__}: {error}"[:500]}


async def mark(
    database: Database, generation: Generation, batch: Sequence[Document], errors: Mapping[str, str | None]
) -> None:
    documents = sorted(
        (document for document in batch if document.node.id in errors), key=lambda document: document.node.id
    )
    marks = [{"id": document.node.id, **document.version, "error": errors[document.node.id]} for document in documents]
    await database.write("search/mark_indexed", generation=generation.number, nodes=marks)


def _commits(batch: Sequence[Document]) -> Iterator[list[Document]]:
    """Long documents go in smaller commits, so that each takes about as much time and memory."""
    documents: list[Document] = []
    characters = 0
    for document in batch:
        documents.append(document)
        characters += document.length
        if len(documents) == _DOCUMENTS_PER_COMMIT or characters >= _CHARACTERS_PER_COMMIT:
            yield documents
            documents, characters = [], 0
    if documents:
        yield documents


def _rows(batch: Sequence[Document], generation: Generation, scope: Scope) -> list[dict[str, object]]:
    """An entry whose text has not changed is not embedded again."""
    entries = [entries_of(document) for document in batch]
    changed = {
        (document.node.id, part): entry.embedded_text
        for document, own in zip(batch, entries, strict=True)
        for part, entry in enumerate(own)
        if document.text_hashes[part : part + 1] != [entry.text_hash]
    }
    vectors = dict(zip(changed, generation.embed(list(changed.values())).tolist(), strict=True)) if changed else {}
    return [
        {
            "id": document.node.id,
            "version": document.version,
            "entries": [
                {"part": part, "properties": properties, "vector": vectors.get((document.node.id, part))}
                for part, properties in enumerate(stored_properties(document.node, own, scope))
            ],
        }
        for document, own in zip(batch, entries, strict=True)
    ]
