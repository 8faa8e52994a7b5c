"""Turns the candidates into the matches of an answer: follows their links, orders them, and quotes each."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from decisis.core.graph.listing import BEGINNING_OF_TIME, END_OF_TIME
from decisis.core.graph.lookup import current_ends
from decisis.core.graph.nodes import Node, View
from decisis.core.search.candidates import Candidates, Compared, Whole
from decisis.core.search.filters import SearchFilter
from decisis.core.search.passages import Passage
from decisis.core.search.quotes import quote
from decisis.core.search.ranking import Ranked, Scoring, evidence_to_read, rank
from decisis.core.search.reasons import reasons
from decisis.model.enums import Status
from decisis.store import Database


@dataclass(frozen=True)
class Match:
    node: Node
    score: float
    similarity: float
    reasons: list[str]
    directness: float
    """The score from its own text and fields alone, which can be compared between searches."""
    passage: Passage
    """The passage that is most likely to answer the question."""
    relevance: float
    """What is compared with the calibration's floor."""
    rare_terms: list[str]
    is_referenced: bool
    """The question gives its id, its number or one of its labels."""
    entries: list[Compared]
    """Its entries that are nearest to the question, nearest first."""


async def best_matches(
    database: Database, scoring: Scoring, candidates: Candidates, within: SearchFilter, first: int
) -> list[Match]:
    """Mostly the matches came with the candidates, and nothing more is read."""
    ranking = rank(scoring, candidates.found)
    if evidence := evidence_to_read(scoring, ranking, first) - candidates.found.keys():
        await candidates.add(evidence)
        ranking = rank(scoring, candidates.found, ranking)

    current: dict[str, list[str]] = {}
    if superseded := [one.id for one in ranking.matches[:first] if one.status == Status.SUPERSEDED]:
        ends = await current_ends(database, superseded, _as_if_asked_then(within))
        current = {id: [node["id"] for node in nodes] for id, nodes in ends.items()}
        await candidates.add_whole({id for ids in current.values() for id in ids})
        ranking = rank(scoring, candidates.found, ranking)

    listed = _with_successors(scoring, ranking.candidates, current)[:first]
    await candidates.add_whole([ranked.candidate.id for ranked in listed])
    replaces = defaultdict(list)
    for id, successors in current.items():
        for successor in successors:
            replaces[successor].append(id)

    def match(ranked: Ranked, one: Whole) -> Match:
        node, quoted = one.node, quote(one, scoring)
        why = reasons(scoring, ranked, node, quoted.shared_keywords, current.get(node.id, []), replaces[node.id])
        return Match(
            node,
            ranked.score,
            ranked.similarity,
            why,
            ranked.direct,
            quoted.passage,
            ranked.relevance,
            ranked.rare_terms,
            node.id in scoring.keywords.referenced,
            one.entries,
        )

    # One that has been deleted meanwhile is left out.
    return [match(ranked, one) for ranked in listed if (one := candidates.whole.get(ranked.candidate.id))]


def _with_successors(scoring: Scoring, ranking: list[Ranked], current: dict[str, list[str]]) -> list[Ranked]:
    """The matches in order, each superseded one followed by what is current, unless that came earlier."""
    by_id = {ranked.candidate.id: ranked for ranked in ranking}
    listed: dict[str, Ranked] = {}
    for id, ranked in by_id.items():
        if ranked.is_match and id not in listed:
            listed[id] = ranked
            for successor in (by_id[other] for other in current.get(id, ()) if other in by_id and other not in listed):
                if successor.is_match or scoring.min_similarity is None:
                    successor.score = ranked.score
                    listed[successor.candidate.id] = successor
    return list(listed.values())


def _as_if_asked_then(within: SearchFilter) -> View:
    if within.wanted.before is None:
        return View()
    tick = timedelta(microseconds=1)
    return View(END_OF_TIME, max(within.before, BEGINNING_OF_TIME + tick) - tick)
