"""Orders the candidates. Every weight is in units of closeness: 0 for unrelated texts, and 1 for the same.

A short question asks for one thing, and the best passage is the best guide. A long one describes a situation, and then
what the matches rested on, and what is being cited lately, tell more. A question's `breadth` moves between the two.
Up to 20 words it is 0, since the graph's terms made such answers worse on data that they were not fitted to.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from decisis.core.search.calibration import Calibration
from decisis.core.search.candidates import Candidate, Shortlist
from decisis.core.search.keywords import KeywordMatches
from decisis.core.search.question import Question
from decisis.model.enums import Result
from decisis.model.fields import DEFAULT_IMPORTANCE

KEYWORDS = 0.25
# One vector holds less of a long question, so at full breadth its keywords add this much more to the score.
BROAD_KEYWORDS = 0.1
# A text that shares one middling word with a sentence has about this keyword strength, and mostly by chance.
CHANCE = 0.3
# A model hardly tells AUTH-4029 from AUTH-4031, so the rare term has to.
RARE_TERM = 0.15
# This is more than any text can score, so a record that is asked for by its id or number comes first.
REFERENCED = 10
# Enough to settle the order of two like matches, and no more.
KNOWN_OUTCOME = 0.07
SETS_PRECEDENT = 0.07
_KNOWN = (Result.SUCCESSFUL, Result.PARTIAL, Result.FAILED)

# The best matches share one vote, which falls by a factor of e for each VOTE_FALLOFF that one lies behind the first.
VOTERS = 10
VOTE_FALLOFF = 0.15
TO_EVIDENCE = 0.4
TO_CITERS = 0.3
CITATIONS = 0.12
RECENCY = 0.18
RECENCY_YEARS = 1

# A match that restates the question, or leads the next by this much, stays first whatever the graph says.
RESTATES = 0.8
CLEAR_LEAD = 0.25
# What a match rested on counts as a match itself only if that match is among the very best.
STRONG_LINK = 0.15

# Once one node has passed the floor, the situation is not new, and the others need only this share of it.
LESSER_MATCH = 0.8
# A question lies further from its answer than a situation does from its like, so this share of the floor opens it.
ASKED = 0.9
# By keywords alone, a match holds this many times the root of their number: 1 of 2, 3 of 10, 7 of 100.
SHARED_KEYWORDS = 0.7

# For recall only.
IMPORTANCE_STEP = 0.01
FRESHNESS = 0.03

# So many more than are asked for are read, if the order is not quite known beforehand.
_SPARE = 2


@dataclass(frozen=True)
class Scoring:
    question: Question
    calibration: Calibration
    keywords: KeywordMatches
    min_similarity: float | None = None
    favours_important: bool = False

    @cached_property
    def bonuses(self) -> dict[str, float]:
        """What its words add to the score of each node."""
        keywords, rarity = self.keywords, defaultdict[str, float](float)
        for holders in keywords.holders.values():
            for id in holders:
                rarity[id] = max(rarity[id], len(holders) ** -0.5)
        by_chance, weight = max(CHANCE, keywords.threshold), KEYWORDS + BROAD_KEYWORDS * self.question.breadth
        return {
            id: weight * max(0, keywords.strength.get(id, 0) - by_chance)
            + RARE_TERM * rarity[id]
            + REFERENCED * (id in keywords.referenced)
            for id in keywords.best(len(keywords.strength))
        }


@dataclass
class Ranked:
    candidate: Candidate
    similarity: float
    closeness: float
    relevance: float = 0
    """Its closeness and its keywords, which decide whether it is a match."""
    direct: float = 0
    """The score from its own text and fields, before the graph has a say."""
    score: float = 0
    is_match: bool = False
    rare_terms: list[str] = field(default_factory=list)
    cited_by: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Ranking:
    candidates: list[Ranked]
    """Best first. Those that do not count as a match have `is_match` false."""
    voters: list[Ranked]
    """The best matches by their own text and fields."""

    @property
    def matches(self) -> list[Candidate]:
        return [ranked.candidate for ranked in self.candidates if ranked.is_match]


def shortlist(scoring: Scoring, first: int) -> Shortlist:
    """The direct score and the floor, for Neo4j to apply. Without the graph's terms, they give the very answer."""
    calibration, keywords, question = scoring.calibration, scoring.keywords, scoring.question
    if not question.is_readable:
        return Shortlist()
    unit = 1 - calibration.unrelated
    ordered = Shortlist(
        whole=first + _SPARE,
        bonuses={id: unit * bonus for id, bonus in scoring.bonuses.items()},
        by_outcome={result.value: unit * KNOWN_OUTCOME for result in _KNOWN},
        for_precedent=unit * SETS_PRECEDENT,
    )
    if not (question.breadth or scoring.favours_important):
        ordered = replace(ordered, whole=first, kept=max(first, VOTERS) + _SPARE)
    if (least := scoring.min_similarity) is None:
        return replace(
            ordered,
            sure=list(keywords.best(0)),
            least=calibration.unrelated + unit * LESSER_MATCH * calibration.floor,
            lifts={id: unit * KEYWORDS * strength for id, strength in keywords.strength.items()},
        )
    if not least:
        return ordered
    return replace(ordered, least=calibration.unrelated + unit * least if calibration.rescales_similarity else least)


def evidence_to_read(scoring: Scoring, ranking: Ranking, first: int) -> set[str]:
    """What the best matches rested on, unless the answer is full and links have no say in its order."""
    if len(ranking.matches) >= first and not scoring.question.breadth:
        return set()
    return {id for voter in ranking.voters for id in voter.candidate.rests_on}


def rank(scoring: Scoring, candidates: Mapping[str, Candidate], earlier: Ranking | None = None) -> Ranking:
    """The voters of an `earlier` ranking are kept, since it is their evidence that has been read."""
    scored = _scored_directly(scoring, candidates)
    voters = [scored[voter.candidate.id] for voter in earlier.voters] if earlier else _voters(scored)
    if not voters:
        return Ranking([], [])
    support = _spread(scoring, scored, voters)
    breadth = scoring.question.breadth
    for id, ranked in scored.items():
        candidate = ranked.candidate
        standing = CITATIONS * math.log1p(candidate.citations) + RECENCY * _recency(candidate)
        ranked.score = ranked.direct + breadth * (support[id] + standing)

    first = voters[0]
    lead = first.direct - voters[1].direct if len(voters) > 1 else math.inf
    if first.closeness >= RESTATES or lead >= CLEAR_LEAD:
        first.score = max(first.score, *(other.score + 0.001 for other in scored.values() if other is not first), 0)
    return Ranking(sorted(scored.values(), key=lambda ranked: (-ranked.score, ranked.candidate.id)), voters)


def _scored_directly(scoring: Scoring, candidates: Mapping[str, Candidate]) -> dict[str, Ranked]:
    scored = {id: _compared(scoring, candidate) for id, candidate in candidates.items()}
    for term, holders in scoring.keywords.holders.items():
        for id in scored.keys() & holders:
            scored[id].rare_terms.append(term)

    for id, ranked in scored.items():
        candidate = ranked.candidate
        ranked.direct = (
            ranked.closeness
            + scoring.bonuses.get(id, 0)
            + KNOWN_OUTCOME * (candidate.outcome in _KNOWN)
            + SETS_PRECEDENT * candidate.sets_precedent
        )
        if scoring.favours_important:
            importance = (candidate.importance or DEFAULT_IMPORTANCE) - DEFAULT_IMPORTANCE
            ranked.direct += IMPORTANCE_STEP * importance + FRESHNESS * _recency(candidate)
    _mark_matches(scoring, scored)
    return scored


def _compared(scoring: Scoring, candidate: Candidate) -> Ranked:
    """If the model cannot read the question, the share of its keywords that a node holds stands in for the cosine."""
    if scoring.question.is_readable:
        calibration = scoring.calibration
        return Ranked(candidate, calibration.similarity(candidate.cosine), calibration.closeness(candidate.cosine))
    share = scoring.question.share_in(candidate.words)
    return Ranked(candidate, share, share)


def _mark_matches(scoring: Scoring, scored: Mapping[str, Ranked]) -> None:
    keywords, question = scoring.keywords, scoring.question
    if question.is_readable:
        relevance = {id: one.closeness + KEYWORDS * keywords.strength.get(id, 0) for id, one in scored.items()}
        floor = scoring.calibration.floor
        least = ASKED * floor if question.text.rstrip().endswith("?") else floor
        if any(value >= least for value in relevance.values()):
            floor *= LESSER_MATCH
    else:
        relevance = {id: one.closeness for id, one in scored.items()}
        floor = SHARED_KEYWORDS / math.sqrt(max(1, len(question.keywords)))
    for id, ranked in scored.items():
        ranked.relevance = relevance[id]
        if scoring.min_similarity is None:
            ranked.is_match = relevance[id] >= floor or bool(ranked.rare_terms) or id in keywords.referenced
        else:
            ranked.is_match = ranked.similarity >= scoring.min_similarity


def _voters(scored: Mapping[str, Ranked]) -> list[Ranked]:
    matches = (ranked for ranked in scored.values() if ranked.is_match)
    return sorted(matches, key=lambda ranked: (-ranked.direct, ranked.candidate.id))[:VOTERS]


def _votes(voters: list[Ranked]) -> dict[str, float]:
    weights = {voter.candidate.id: math.exp((voter.direct - voters[0].direct) / VOTE_FALLOFF) for voter in voters}
    total = sum(weights.values())
    return {id: weight / total for id, weight in weights.items()}


def _spread(scoring: Scoring, scored: Mapping[str, Ranked], voters: list[Ranked]) -> dict[str, float]:
    """What each candidate gets from the voters that it is linked with."""
    votes = _votes(voters)
    support: dict[str, float] = defaultdict(float)
    for voter in voters:
        is_strong = scoring.min_similarity is None and voters[0].direct - voter.direct <= STRONG_LINK
        for id in scored.keys() & voter.candidate.rests_on:
            support[id] += TO_EVIDENCE * votes[voter.candidate.id]
            scored[id].cited_by.append(voter.candidate.id)
            scored[id].is_match |= is_strong
    for id, ranked in scored.items():
        ranked.cites = [other for other in ranked.candidate.rests_on if other in votes]
        support[id] += TO_CITERS * sum(votes[other] for other in ranked.cites)
    return support


def _recency(candidate: Candidate) -> float:
    return 1 / (1 + candidate.age / RECENCY_YEARS)
