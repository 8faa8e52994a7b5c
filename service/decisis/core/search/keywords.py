"""Looks a question up in the full-text index: its keywords, its rare terms, and the records that it names."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from decisis.core.search.catching_up import IndexState, waiting_for
from decisis.core.search.filters import SearchFilter
from decisis.core.search.question import Question
from decisis.core.search.splitting import MOST_WORDS
from decisis.core.search.terms import stem
from decisis.core.search.unindexed import Unindexed
from decisis.store import Database

POOL = 40
LARGE_INDEX = 200_000
_SAMPLE = 250
# A term that more nodes than this hold says nothing about any one of them.
RARE_IDENTIFIER = 20
RARE_NAME = 5
_MOST_REFERENCED = 20
_MOST_ALTERNATIVES = 200
_RANGE_SCAN = 2_000
# Lucene's BM25 gives one occurrence in a text of average length this share of the word's weight.
_SINGLE_OCCURRENCE = 1 / 2.2
# How rare a word is can be known only in the index. A shared keyword has about this share of the greatest weight.
_USUAL_WEIGHT = 0.7


@dataclass
class KeywordMatches:
    strength: dict[str, float] = field(default_factory=dict)
    """By node id, best first: BM25 in units of one word that no other text holds, over the root of the number of
    keywords. Chance matches grow with about that root, so they weigh the same in a short question and a long one."""
    threshold: float = 0
    """The most strength that a node which is not listed can have."""
    parts: dict[str, list[int]] = field(default_factory=dict)
    """The entries of each node that matched, best first."""
    holders: dict[str, list[str]] = field(default_factory=dict)
    """The nodes that hold each identifier and name of the question, unless it is common."""
    ordinary: dict[str, list[str]] = field(default_factory=dict)
    """The same for the possible names that no indexed node writes as a name."""
    referenced: list[str] = field(default_factory=list)
    """The nodes whose id or number the question gives."""
    index_size: int = 0
    share: float = 0
    """In a large index, about how much of what is near the question passes the filter."""

    def best(self, count: int) -> set[str]:
        """So many by keyword, and all that hold a rare term or are referred to."""
        return {*list(self.strength)[:count], *self.referenced, *(id for ids in self.holders.values() for id in ids)}


async def search_keywords(
    database: Database, question: Question, within: SearchFilter
) -> tuple[KeywordMatches, IndexState]:
    """One query gives both, since a search needs both before it can go on."""
    scope = within.scope
    rare = {
        **{
            name: (f"identifiers:{scope.term('identifier', name.lower())}", RARE_IDENTIFIER)
            for name in question.identifiers
        },
        **{
            name: (f"{within.for_first_entries()} +words:{name.lower()}", RARE_NAME)
            for name in [*question.names, *question.possible_names]
        },
    }
    references = " ".join(scope.term("reference", name) for name in question.references)
    lookups = [{"query": f"{within.for_text_index()} +identifiers:({references})", "limit": _MOST_REFERENCED}]
    lookups += [{"query": query, "limit": most + 1} for query, most in rare.values()]
    lookups += [{"query": f"identifiers:{scope.term('name', word)}", "limit": 1} for word in question.possible_names]
    terms = " ".join(f"{_lucene_term(question, keyword)}^{count}" for keyword, count in question.keywords.items())
    [row] = await database.read(
        "search/keywords",
        waiting=waiting_for(within),
        asked={
            "query": f"{within.for_text_index()} +words:({terms})" if terms else None,
            "words": f"words:({terms})" if terms else None,
            "facets": within.facets(),
            "largeIndex": LARGE_INDEX,
            "sample": _SAMPLE,
            "lookups": lookups,
        },
        **within.times,
        scan=_RANGE_SCAN if within.has_ranges else POOL,
        limit=POOL,
    )

    unit = math.sqrt(sum(question.keywords.values())) * math.log(2 + row["entryCount"]) * _SINGLE_OCCURRENCE
    strength: dict[str, float] = {}
    parts = defaultdict(list)
    for id, part, score in row["hits"]:
        strength.setdefault(id, score / unit)
        parts[id].append(part)
    referenced, *found = row["found"]
    holders = {name: ids for (name, (_, most)), ids in zip(rare.items(), found, strict=False) if len(ids) <= most}
    as_names = zip(question.possible_names, found[len(rare) :], strict=True)
    ordinary = {word: holders.pop(word) for word, ids in as_names if word in holders and not ids}
    matches = KeywordMatches(
        strength,
        row["hits"][-1][2] / unit if len(row["hits"]) == POOL else 0,
        dict(parts),
        holders,
        ordinary,
        referenced,
        row["entryCount"],
        row["sampled"] / _SAMPLE,
    )
    return matches, IndexState(**row["indexState"])


async def held(database: Database, within: SearchFilter, alternatives: list[set[str]]) -> list[bool]:
    """For each set of plain words, whether a node may hold one of them. One that is not indexed may hold any."""
    terms = [" ".join(sorted(words)[:_MOST_ALTERNATIVES]) or '""' for words in alternatives]
    lookups = [{"query": f"{within.for_text_index()} +words:({any_of})", "limit": 1} for any_of in terms]
    asked = {"query": None, "lookups": lookups}
    [row] = await database.read(
        "search/keywords", waiting=waiting_for(within), asked=asked, **within.times, scan=1, limit=1
    )
    state = IndexState(**row["indexState"])
    is_behind = state.is_behind or state.generation != within.scope.generation
    return [bool(ids or is_behind) for ids in row["found"]]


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


def _lucene_term(question: Question, keyword: str) -> str:
    """The index stems only English, so a word of another language is also looked for by its beginning."""
    if " " in keyword:
        return f'"{keyword}"'
    return keyword if question.is_readable or stem(keyword) == keyword else f"({keyword} {stem(keyword)}*)"
