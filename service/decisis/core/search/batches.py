"""Embeds a batch of documents and stores their entries."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TypeVar

import numpy as np
from neo4j.vector import Vector

from decisis.core.search.documents import Document
from decisis.core.search.entries import Properties, Scope, entries_of, stored_properties
from decisis.core.search.generations import Generation
from decisis.core.search.models import Vectors
from decisis.model.errors import Unavailable
from decisis.store import Database

logger = logging.getLogger(__name__)

T = TypeVar("T")

# While one lane waits for Neo4j, the other keeps the model busy.
LANES = 2
_DOCUMENTS_PER_COMMIT, _ENTRIES_PER_COMMIT, _CHARACTERS_PER_COMMIT = 128, 256, 40_000
# The model is given a little at a time, so that a thread soon comes free for whoever is next.
_CHARACTERS_PER_TURN = 4_000
# These are not the loop's default threads, on which searches depend.
_threads = ThreadPoolExecutor(2 * LANES, "indexer")


@dataclass(frozen=True)
class _NewEntry:
    document: Document
    part: int
    count: int
    properties: Properties
    text: str
    hash: str

    @property
    def needs_vector(self) -> bool:
        return self.part < self.count and self.document.text_hashes[self.part : self.part + 1] != [self.hash]


def commits(items: Iterable[T], length_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Long documents go in smaller commits, so that each takes about as much time and memory."""
    return _slices(items, length_of, _CHARACTERS_PER_COMMIT, _DOCUMENTS_PER_COMMIT)


async def index_all(
    database: Database, generation: Generation, batch: Sequence[Document], *, unqueue: bool
) -> dict[str, str | None]:
    """As `index`, for any number of documents, in several commits."""
    pending = commits(batch, lambda document: document.length)
    errors: dict[str, str | None] = {}

    async def lane() -> None:
        for documents in pending:
            errors.update(await index(database, generation, documents))
            if unqueue:
                await mark(database, generation, documents, errors)

    for failure in await asyncio.gather(*(lane() for _ in range(LANES)), return_exceptions=True):
        if failure is not None:
            raise failure
    return errors


async def index(database: Database, generation: Generation, batch: Sequence[Document]) -> dict[str, str | None]:
    """For each node that was dealt with, None or why it failed. One that was overtaken meanwhile is left out.

    Raises if the fault is the database's or the model's, so that no node is blamed for it.
    """
    try:
        return dict.fromkeys(await _store(database, generation, batch))
    except Unavailable:
        raise
    except Exception as error:
        if len(batch) > 1:
            half = len(batch) // 2
            return await index(database, generation, batch[:half]) | await index(database, generation, batch[half:])
        await _in_thread(lambda: generation.model.embed_documents(["Does the model work at all?"]))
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


async def stored_vectors(
    database: Database, generation: Generation, documents: Sequence[Document], hashes: set[str]
) -> dict[str, Vectors]:
    """By hash, those that these documents' entries have already, in whatever place."""
    ids = [document.node.id for document in documents if not hashes.isdisjoint(document.text_hashes)]
    if not ids:
        return {}
    asked = {"ids": ids, "hashes": list(hashes)}
    [row] = await database.read("search/stored_vectors", generation=generation.number, asked=asked)
    return {hash: np.array(vector, dtype=np.float32) for hash, vector in row["vectors"]}


async def _store(database: Database, generation: Generation, batch: Sequence[Document]) -> set[str]:
    """Returns the ids whose entries are now whole. A long document takes several commits."""
    assert database.tenant is not None
    scope = Scope(database.tenant, generation.number)
    entries = await _in_thread(lambda: [entry for document in batch for entry in _new_entries(document, scope)])
    vectors = await stored_vectors(database, generation, batch, {one.hash for one in entries if one.needs_vector})

    def work(entry: _NewEntry) -> int:
        return len(entry.text) if entry.needs_vector and entry.hash not in vectors else 0

    standing = {document.node.id for document in batch}
    for some in _slices(entries, work, 2 * _CHARACTERS_PER_COMMIT, _ENTRIES_PER_COMMIT):
        if not (some := [entry for entry in some if entry.document.node.id in standing]):
            continue
        texts = {entry.hash: entry.text for entry in some if entry.needs_vector and entry.hash not in vectors}
        for turn in _slices(texts.items(), lambda item: len(item[1]), _CHARACTERS_PER_TURN, len(texts)):
            embedded = await _in_thread(partial(generation.embed, [text for _, text in turn]))
            vectors.update(zip((hash for hash, _ in turn), embedded, strict=True))
        by_id = {id: list(own) for id, own in groupby(some, lambda entry: entry.document.node.id)}
        rows = [_row(own, vectors) for own in by_id.values()]
        [answer] = await database.write("search/write_entries", generation=generation.number, nodes=rows)
        standing -= by_id.keys() - set(answer["written"])
    return standing


def _new_entries(document: Document, scope: Scope) -> list[_NewEntry]:
    """A document that is not searched gets one that is never stored, so that it loses those that it had."""
    entries = entries_of(document)
    return [
        _NewEntry(document, part, len(entries), properties, entry.embedded_text, str(properties["textHash"]))
        for part, (entry, properties) in enumerate(
            zip(entries, stored_properties(document.node, entries, scope), strict=True)
        )
    ] or [_NewEntry(document, 0, 0, {}, "", "")]


def _row(entries: list[_NewEntry], vectors: Mapping[str, Vectors]) -> dict[str, object]:
    """The first entry records the version. Until the last slice is stored, it has a `partsVersion` that no node has."""
    first, last = entries[0], entries[-1]
    is_done = last.part + 1 >= last.count
    version = first.document.version
    stamp = version if is_done else version | {"partsVersion": -1}
    return {
        "id": first.document.node.id,
        "version": version,
        "count": first.count,
        "stamp": stamp,
        "entries": [
            {
                "part": entry.part,
                "properties": entry.properties,
                "vector": Vector(vectors[entry.hash]) if entry.needs_vector else None,
            }
            for entry in entries
            if entry.count
        ],
    }


def _slices(items: Iterable[T], size_of: Callable[[T], int], most_size: int, most_items: int) -> Iterator[list[T]]:
    """An item that is too large is alone in its slice."""
    taken: list[T] = []
    total = 0
    for item in items:
        size = size_of(item)
        if taken and (len(taken) == most_items or total + size > most_size):
            yield taken
            taken, total = [], 0
        taken.append(item)
        total += size
    if taken:
        yield taken


async def _in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work)
