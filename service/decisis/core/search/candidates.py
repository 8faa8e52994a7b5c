"""Reads the candidates for one question, all within the filter: the nearest by vector, and any others by id."""

import math
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from neo4j.vector import Vector

from decisis.core.graph.nodes import Node
from decisis.core.search.filters import SearchFilter
from decisis.core.search.keywords import KeywordMatches
from decisis.core.search.models import Vectors
from decisis.core.search.passages import Passage, PassageSource
from decisis.core.search.unindexed import Unindexed
from decisis.store import Database

_NEAREST_ENTRIES = 40
_COMMON_SHARE = 0.1
_ENTRIES_PER_NODE = 3
_WIDENING = 8
_LINKS = 500
_MOST_TIMES = 20_000
_WIDER_SEARCHES = (400, 3_200)
# The entries of a match among which its passage is chosen.
_NEAREST_PARTS, _PARTS_BY_KEYWORD = 6, 3
_ALL = 2**31 - 1


@dataclass(frozen=True)
class Candidate:
    id: str
    cosine: float
    words: str
    """All of its words, if they were asked for."""
    rests_on: list[str]
    citations: float
    status: str
    outcome: str | None
    sets_precedent: bool
    importance: int | None
    age: float
    """In years."""


@dataclass(frozen=True)
class Compared:
    """An entry that was compared with the question."""

    cosine: float
    passage: Passage | None
    """None for the entry of the whole."""
    words: str


@dataclass(frozen=True)
class Whole:
    node: Node
    entries: list[Compared]
    """Nearest first."""


@dataclass(frozen=True)
class Shortlist:
    """Lets Neo4j foresee the ranking, and so send the matches along with the candidates. The weights add to a cosine.

    The likely matches come first, in the order of their cosines and bonuses.
    """

    kept: int = _ALL
    """How many become candidates."""
    whole: int = 0
    """How many of the likely ones are read whole."""
    sure: list[str] = field(default_factory=list)
    """These are likely, and are kept, however far they are."""
    least: float = -2
    """Any other is likely if its cosine and its lift reach this."""
    lifts: dict[str, float] = field(default_factory=dict)
    bonuses: dict[str, float] = field(default_factory=dict)
    by_outcome: dict[str, float] = field(default_factory=dict)
    for_precedent: float = 0


def nearest_entries(index_size: int) -> int:
    """The index is approximate. The larger it is, the more it has to be asked for to find the nearest."""
    return round(_NEAREST_ENTRIES * max(1, math.log10(1 + index_size / 1_000)))


async def times_within(database: Database, within: SearchFilter) -> list[int] | None:
    """When each node that passes a filter on a list was made. None for other filters, and if too many pass.

    The vector index cannot test a list, but it can test a time, which few nodes share.
    """
    if not within.has_lists:
        return None
    [row] = await database.read("search/selected", **within.for_selection(), scan=_MOST_TIMES)
    times: list[int] | None = row["times"]
    return times


class Candidates:
    """The candidates read so far. An id that fails the filter never becomes one."""

    def __init__(
        self,
        database: Database,
        vector: Vectors,
        within: SearchFilter,
        unindexed: Mapping[str, Unindexed],
        keywords: KeywordMatches,
        *,
        with_words: bool = False,
    ) -> None:
        self._database, self._vector, self._within = database, vector, within
        self._unindexed, self._with_words = unindexed, with_words
        self._unindexed_cosines = {id: node.vectors @ vector for id, node in unindexed.items()}
        self._keyword_parts = {id: parts[:_PARTS_BY_KEYWORD] for id, parts in keywords.parts.items()}
        self._index_size, self._share = keywords.index_size, keywords.share
        self.found: dict[str, Candidate] = {}
        self.whole: dict[str, Whole] = {}

    async def add(self, ids: Collection[str]) -> None:
        if new := set(ids) - self.found.keys():
            await self._read(new, Shortlist())

    async def add_whole(self, ids: Collection[str]) -> None:
        if new := set(ids) - self.whole.keys():
            await self._read(new, Shortlist(whole=len(new)))

    async def add_nearest(
        self, wanted: int, pool: int, also: Collection[str], shortlist: Shortlist, times: list[int] | None
    ) -> None:
        """The best of `also` and of the `pool` nearest that pass the filter: at least `wanted`, if there are so many.

        `times` is what `times_within` gave.
        """
        also = {*also, *self._unindexed}
        limit = max(nearest_entries(self._index_size), _ENTRIES_PER_NODE * wanted)
        if self._share >= _COMMON_SHARE:
            # To apply a filter, a large index first visits every entry that passes. If many do, it is done afterwards.
            wider = round(pool / self._share)
            bounded = replace(shortlist, kept=min(shortlist.kept, pool + len(also)))
            if (await self._read(also, bounded, max(limit, 2 * wider), wider, is_unfiltered=True))[1] >= wanted:
                return
        if not self._within.has_lists:
            # The passages of a few long records may be all of the nearest entries.
            while (await self._read(also, shortlist, limit, pool))[0] >= limit and len(self.found) < wanted:
                limit, pool = limit * _WIDENING, pool * 2
            return

        # Some of what the index finds here fails the filter. A search is widened only while that is the cheaper way.
        shortlist = replace(shortlist, kept=min(shortlist.kept, pool + len(also)))
        passing = _ALL if times is None else len(times)
        limits = [wider for wider in _WIDER_SEARCHES if limit < wider < passing]
        for size in limits if times is None else [limit if times else 0, *limits]:
            entries, nodes = await self._read(also, shortlist, size, size, times)
            if nodes >= min(wanted, passing) or entries < size:
                return
        [row] = await self._database.read(
            "search/nearest_exactly",
            **self._within.for_selection(),
            generation=self._within.scope.generation,
            vector=Vector(self._vector),
            limit=pool,
        )
        await self._read({*row["ids"], *also}, shortlist)

    async def _read(
        self,
        ids: Collection[str],
        shortlist: Shortlist,
        limit: int = 0,
        pool: int = 0,
        times: list[int] | None = None,
        *,
        is_unfiltered: bool = False,
    ) -> tuple[int, int]:
        """Returns how many entries the vector index found, and how many of their nodes were seen to pass the filter."""
        within = self._within
        [row] = await self._database.read(
            "search/candidates",
            generation=within.scope.generation,
            vector=Vector(self._vector),
            limit=limit,
            pool=pool,
            asked={
                "ids": list(ids),
                "kinds": within.kinds,
                "isUnfiltered": is_unfiltered,
                "times": times and list(set(times)),
                "indexFilter": within.for_vector_index() if limit else None,
                "since": within.wanted.since,
                "before": within.wanted.before,
                "cosines": {id: float(cosines.max()) for id, cosines in self._unindexed_cosines.items()},
                "parts": self._keyword_parts,
            },
            filter=within.conditions,
            shortlist=vars(shortlist),
            now=min(time.time(), within.times["before"] / 1e6),
            linkLimit=_LINKS,
            entryLimit=_NEAREST_PARTS,
            withWords=self._with_words,
        )
        for found in row["candidates"]:
            fresh = self._unindexed.get(id := found["id"])
            self.found[id] = Candidate(
                id=id,
                cosine=found["cosine"],
                words=" ".join(fresh.entries[0].words) if fresh else found["words"] or "",
                rests_on=found["restsOn"],
                citations=found["citations"],
                status=found["status"],
                outcome=found["outcome"],
                sets_precedent=bool(found["setsPrecedent"]),
                importance=found["importance"],
                age=found["age"],
            )
        for whole in row["whole"]:
            node = Node(whole["node"])
            if fresh := self._unindexed.get(node.id):
                cosines = zip(fresh.entries, self._unindexed_cosines[node.id].tolist(), strict=True)
                entries = [Compared(cosine, entry.passage, " ".join(entry.words)) for entry, cosine in cosines]
            else:
                entries = [
                    Compared(cosine, text and Passage(text, PassageSource(source), heading, option_id), words or "")
                    for cosine, text, source, heading, option_id, words in whole["entries"]
                ]
            self.whole[node.id] = Whole(node, sorted(entries, key=lambda entry: -entry.cosine))
        return row["entriesFound"], row["nodesFound"]
