"""Answers a search: catches up with the writes, gathers candidates, ranks them and says why."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from decisis.core.graph.listing import NodeFilter
from decisis.core.inference.pretrained import EMBEDDING_MODELS
from decisis.core.search import backlog
from decisis.core.search.answer import Match, best_matches
from decisis.core.search.candidates import Candidates, times_within
from decisis.core.search.catching_up import catch_up
from decisis.core.search.entries import Scope
from decisis.core.search.filters import PrecedentFilter, SearchFilter
from decisis.core.search.generations import Generation, Generations
from decisis.core.search.indexer import Indexer
from decisis.core.search.keywords import KeywordMatches, add_keyword_matches, search_keywords
from decisis.core.search.models import Vectors
from decisis.core.search.question import Question, is_english
from decisis.core.search.ranking import Scoring, shortlist
from decisis.core.search.unindexed import Unindexed
from decisis.model.limits import FilledText, SearchSize, check
from decisis.store import Database

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FEWEST_SPARE, _MOST_SPARE = 10, 40

Embedded = dict[int, asyncio.Future[Vectors]]
"""A question's vector by generation, which the searches for that question share."""


@dataclass(frozen=True)
class Search:
    matches: list[Match]
    unindexed: int
    generation: Generation
    vector: Vectors
    """Of the question."""
    notice: str | None = None


@dataclass(frozen=True)
class _Prepared:
    """What is read while the question is being embedded."""

    keywords: KeywordMatches
    unindexed: dict[str, Unindexed]
    """The nodes that are not indexed yet, and are scored in this process."""
    unseen: int
    """How many others are not indexed."""
    times: list[int] | None


class SearchEngine:
    def __init__(self, database: Database, generations: Generations) -> None:
        self.generations = generations
        self.indexer = Indexer(database, generations)

    @property
    def model_name(self) -> str:
        return self.generations.current.model.name

    async def precedents(self, database: Database, situation: str, wanted: PrecedentFilter, first: int = 5) -> Search:
        check(FilledText, situation, "situation")
        search = await self._search(
            database, situation, wanted.as_node_filter(), first, min_similarity=wanted.min_similarity
        )
        return await _noting_what_is_unread(search, situation)

    async def recall(self, database: Database, query: str, wanted: NodeFilter, first: int = 10) -> Search:
        check(FilledText, query, "query")
        wanted.require_searchable()
        search = await self._search(database, query, wanted, first, favours_important=True)
        return await _noting_what_is_unread(search, query)

    async def decisions_like(
        self,
        database: Database,
        text: str,
        labels: tuple[str, ...],
        wanted: NodeFilter,
        first: int,
        embedded: Embedded | None = None,
    ) -> Search:
        """The search for a review, which also finds every decision that uses one of the `labels` word for word.

        On a subject it gives the nearest, however far.
        """
        least = 0 if wanted.subject else None
        return await self._search(database, text, wanted, first, min_similarity=least, labels=labels, embedded=embedded)

    async def closer_than(
        self, database: Database, text: str, wanted: NodeFilter, first: int, similarity: float, embedded: Embedded
    ) -> Search:
        return await self._search(database, text, wanted, first, min_similarity=similarity, embedded=embedded)

    def embed_together(self, texts: Sequence[str]) -> list[Embedded]:
        """Starts one run of the model for the questions of several searches."""
        generation = self.generations.current
        vectors = asyncio.ensure_future(asyncio.to_thread(generation.model.embed_questions, texts))

        async def row(index: int) -> Vectors:
            vector: Vectors = (await vectors)[index]
            return vector

        return [{generation.number: asyncio.ensure_future(row(index))} for index in range(len(texts))]

    async def search_each(
        self, database: Database, text: str, filters: Sequence[NodeFilter], first: int
    ) -> list[Search]:
        """One question under several filters. It is embedded once."""
        embedded: Embedded = {}
        return await asyncio.gather(*(self._search(database, text, one, first, embedded=embedded) for one in filters))

    async def _search(
        self,
        database: Database,
        text: str,
        wanted: NodeFilter,
        first: int,
        *,
        min_similarity: float | None = None,
        favours_important: bool = False,
        labels: tuple[str, ...] = (),
        embedded: Embedded | None = None,
    ) -> Search:
        check(SearchSize, first, "first")
        assert database.tenant is not None
        embedded = {} if embedded is None else embedded
        while True:
            generation = self.generations.current
            if generation.number not in embedded:
                # Unlike `to_thread`, this starts at once, and the search can do little until it ends.
                embedding = asyncio.get_running_loop().run_in_executor(None, generation.model.embed_question, text)
                embedded[generation.number] = embedding
            within = SearchFilter(wanted, Scope(database.tenant, generation.number))
            # The built-in models know only English. One that the user chose is trusted with any language.
            question = Question(text, generation.model.name not in EMBEDDING_MODELS or is_english(text), labels)
            if not within.kinds:
                waiting = (await backlog.measure(database)).unindexed
                return Search([], waiting, generation, await embedded[generation.number])
            # The model's thread needs the interpreter for a moment, before this one turns to the keywords.
            await asyncio.sleep(0)
            prepared = await self._prepare(database, generation, question, within)
            scoring = Scoring(question, generation.calibration, prepared.keywords, min_similarity, favours_important)
            likely = shortlist(scoring, first)
            vector = await embedded[generation.number]
            if generation is self.generations.current:
                break

        candidates = Candidates(
            database, vector, within, prepared.unindexed, prepared.keywords, with_words=not question.is_readable
        )
        # The narrower the question, the less a candidate can climb, and the fewer are worth reading.
        spare = round(_FEWEST_SPARE + (_MOST_SPARE - _FEWEST_SPARE) * question.breadth)
        by_keyword = prepared.keywords.best(spare if question.is_readable else first + _MOST_SPARE)
        await candidates.add_nearest(first, first + spare, by_keyword, likely, prepared.times)
        matches = await best_matches(database, scoring, candidates, within, first)
        notice = None if question.is_readable else _unreadable_notice(generation.model.name)
        return Search(matches, prepared.unseen, generation, vector, notice)

    async def _prepare(
        self, database: Database, generation: Generation, question: Question, within: SearchFilter
    ) -> _Prepared:
        """Mostly nothing waits to be indexed, and this is one query."""
        keywords, state = await search_keywords(database, question, within)
        if state.generation != generation.number:
            await self.generations.follow()
        caught_up = await catch_up(self.indexer, database, generation, within, state)
        if caught_up.has_waited:
            keywords, _ = await search_keywords(database, question, within)
        add_keyword_matches(keywords, question, caught_up.unindexed)
        return _Prepared(keywords, caught_up.unindexed, caught_up.unseen, await times_within(database, within))


async def _noting_what_is_unread(search: Search, text: str) -> Search:
    model = search.generation.model
    # A token has at least one byte, so most questions need no count.
    if search.notice or len(text.encode()) < model.max_tokens or await asyncio.to_thread(model.reads_whole, text):
        return search
    return replace(
        search,
        notice=f"The question is long, so only its first {model.max_tokens} tokens were searched by meaning. "
        "Shorten it, or ask for a review, which reads a text to its end.",
    )


def _unreadable_notice(model: str) -> str:
    return (
        f"The model {model} reads only English, so this search went by keywords alone. "
        "A multilingual model would do better: install decisis[models] and run "
        f"`decisis reindex --model {MULTILINGUAL_MODEL}`."
    )
