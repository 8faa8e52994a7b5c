"""Scores the few nodes that were just written in this process, which is faster than a commit to the indexes."""

import asyncio
import logging
import math
from dataclasses import dataclass

from decisis.core.search.documents import read_documents
from decisis.core.search.entries import Entry, entries_of
from decisis.core.search.filters import SearchFilter
from decisis.core.search.generations import Generation
from decisis.core.search.keywords import RARE_IDENTIFIER, RARE_NAME, KeywordMatches
from decisis.core.search.models import Vectors
from decisis.core.search.question import Question
from decisis.core.search.splitting import MOST_WORDS
from decisis.store import Database

logger = logging.getLogger(__name__)

MOST_NODES = 16
# The time that the model takes follows the bytes of a text more closely than its characters.
_MOST_BYTES = 16_000
# How rare a word is can be known only in the index. A shared keyword has about this share of the greatest weight.
_USUAL_WEIGHT = 0.7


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


def add_keyword_matches(matches: KeywordMatches, question: Question, nodes: dict[str, Unindexed]) -> None:
    """Replaces what the index knows of these nodes, which may be an earlier text."""
    for word in matches.ordinary.keys() & {name for node in nodes.values() for name in node.entries[0].names}:
        matches.holders[word] = matches.ordinary.pop(word)
    for id, node in nodes.items():
        first = node.entries[0]
        # A long text holds many words by chance, so it is judged by its passages, as BM25 would have it.
        texts = node.entries[1:] if len(first.words) > MOST_WORDS else node.entries
        held = max((len(question.keywords_in(" ".join(entry.words))) for entry in texts), default=0)
        matches.strength[id] = _USUAL_WEIGHT * held / math.sqrt(max(1, len(question.keywords)))
        matches.referenced = _listed(matches.referenced, id, not first.references.isdisjoint(question.references))
        for term, holders in list(matches.holders.items()):
            is_name = term not in question.identifiers
            matches.holders[term] = _listed(
                holders, id, term.lower() in (first.words if is_name else first.identifiers)
            )
            if len(matches.holders[term]) > (RARE_NAME if is_name else RARE_IDENTIFIER):
                del matches.holders[term]


def _listed(ids: list[str], id: str, is_listed: bool) -> list[str]:
    others = [other for other in ids if other != id]
    return [*others, id] if is_listed else others
