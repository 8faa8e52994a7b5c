"""Answers a topic with the best learnings, and then the notes that are not in one."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from neo4j import Record

from decisis.core.decisions.paths import overlapping
from decisis.core.graph.listing import NodeFilter
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import LearningNode, Node
from decisis.core.learnings import ranking
from decisis.core.learnings.confidence import faded_confidence
from decisis.core.learnings.votes import record_serving, votes_on
from decisis.core.search.answer import Match
from decisis.core.search.engine import SearchEngine
from decisis.model.enums import Kind, Status
from decisis.model.limits import SEARCH_SIZE, FilledText, Fraction, Input, Items, Label, Name, SearchSize
from decisis.store import Database

_TRAINING_VOTES = 1_000
# Extra candidates, so that votes, tags and paths can promote one.
_SPARE = 30
_CONFLICTS = 3
_USUAL_CONFIDENCE = 0.3


class Topic(Input):
    topic: FilledText
    tags: Items[Name] | None = None
    file_patterns: Items[Label] | None = None
    workspaces: Items[Name] | None = None
    author: Name | None = None
    first: SearchSize = 10
    min_confidence: Fraction = _USUAL_CONFIDENCE


@dataclass
class Served:
    node: Node
    similarity: float
    relevance: float
    score: float = 0
    contradicts: list[Node] = field(default_factory=list)
    """Older notes that this note contradicts."""


@dataclass(frozen=True)
class TopicContext:
    learnings: list[Served]
    notes: list[Served]
    unindexed: int
    below_confidence: int
    decisions: list[Node]
    more_decisions: int


class TopicSearch:
    def __init__(self, search: SearchEngine) -> None:
        self._search = search
        self._weights: dict[str | None, tuple[object, ranking.Features]] = {}

    async def context(self, database: Database, query: Topic, *, may_vote: bool) -> TopicContext:
        """Only what the search finds relevant is ranked, so no vote can bring in anything else."""
        pool = min(query.first + _SPARE, SEARCH_SIZE)
        filters = [
            NodeFilter(kinds=[Kind.LEARNING], statuses=[Status.ACTIVE], workspaces=query.workspaces),
            NodeFilter(
                kinds=[Kind.OBSERVATION, Kind.ACTION],
                statuses=[Status.ACTIVE, Status.COMPLETED],
                workspaces=query.workspaces,
            ),
        ]
        (learnings, notes), weights = await asyncio.gather(
            self._search.search_each(database, query.topic, filters, pool), self.weights(database)
        )
        links = await _links_of(database, notes.matches)
        # One learning's notes may have crowded out the unmerged ones.
        if len(links) == pool < SEARCH_SIZE and sum(not link["learning"] for link in links.values()) < query.first:
            [notes] = await self._search.search_each(database, query.topic, filters[1:], SEARCH_SIZE)
            links = await _links_of(database, notes.matches)
        found = _candidates(learnings.matches, notes.matches, links)
        doubtful = [id for id, one in found.items() if not _is_confident(one.node, query.min_confidence)]
        found = {id: one for id, one in found.items() if id not in doubtful}

        now, votes = datetime.now(UTC), await votes_on(database, found, notes.generation.model.name)
        features = {
            id: ranking.features_of(one.node, one.relevance, query.tags or (), query.file_patterns or (), now)
            for id, one in found.items()
        }
        for id, one in found.items():
            one.score = ranking.score(features[id], weights, votes[id], notes.vector, notes.generation.calibration)
        ranked = sorted(found.values(), key=lambda one: (-one.score, one.node.id))

        best = [one for one in ranked if one.node.kind is Kind.LEARNING][: query.first]
        lone = [one for one in ranked if one.node.kind is not Kind.LEARNING]
        rest = _lone_notes(lone, links, best)[: query.first - len(best)]
        if may_vote and (served := [*best, *rest]):
            shown = {one.node.id: features[one.node.id] for one in served if one.node.id in features}
            await record_serving(database, query.author, notes.generation.model.name, notes.vector, shown)
        return TopicContext(best, rest, notes.unindexed, len(doubtful), *await _governing(database, query))

    async def weights(self, database: Database) -> ranking.Features:
        """Trains on the tenant's latest votes, so all processes agree."""
        known_at, weights = self._weights.get(database.tenant, (None, ranking.DEFAULT_WEIGHTS))
        [row] = await database.read("learnings/training_votes", knownAt=known_at, limit=_TRAINING_VOTES)
        if row["latestAt"] != known_at:
            examples = [(json.loads(features), useful) for features, useful in row["votes"]]
            weights = await asyncio.to_thread(ranking.trained_weights, examples)
            self._weights[database.tenant] = row["latestAt"], weights
        return weights


async def _governing(database: Database, query: Topic) -> tuple[list[Node], int]:
    """Returns the first decisions whose paths overlap the topic's patterns, and how many more there are."""
    if not query.file_patterns:
        return [], 0
    ids = await overlapping(database, query.file_patterns, query.workspaces)
    nodes = await nodes_by_id(database, ids[: query.first])
    return [nodes[id] for id in ids if id in nodes], len(ids[query.first :])


async def _links_of(database: Database, notes: list[Match]) -> dict[str, Record]:
    rows = await database.read("learnings/note_links", ids=[match.node.id for match in notes], limit=_CONFLICTS)
    return {row["id"]: row for row in rows}


def _candidates(learnings: list[Match], notes: list[Match], links: Mapping[str, Record]) -> dict[str, Served]:
    """Replaces each matching note by its learning, if it has one."""
    found: dict[str, Served] = {}
    for match in [*learnings, *notes]:
        node = match.node
        if (link := links.get(node.id)) and link["learning"]:
            node = Node(link["learning"])
        if isinstance(node, LearningNode):
            is_wanted = node.status is Status.ACTIVE
        else:
            is_wanted = link is not None and (node.kind is Kind.OBSERVATION or node.note_type is not None)
        if is_wanted and (node.id not in found or match.directness > found[node.id].relevance):
            found[node.id] = Served(node, match.similarity, match.directness)
    return found


def _is_confident(node: Node, least: float) -> bool:
    """Age alone takes no learning below the usual threshold, so an old warning that nothing contradicts is served."""
    if not isinstance(node, LearningNode):
        return True
    return max(faded_confidence(node), min(node.confidence or 0, _USUAL_CONFIDENCE)) >= least


def _lone_notes(ranked: list[Served], links: Mapping[str, Record], learnings: list[Served]) -> list[Served]:
    """Omits notes that dispute a listed learning, and groups contradicting notes under the newest."""
    shown = {one.node.id for one in learnings}
    listed = []
    for one in ranked:
        link = links[one.node.id]
        if one.node.id not in shown and shown.isdisjoint(link["disputes"]):
            together = [one.node, *(Node(other) for other in link["conflicts"] if other["id"] not in shown)]
            newest, *older = sorted(together, key=lambda note: (note.created_at, note.id), reverse=True)
            shown.update(note.id for note in together)
            listed.append(Served(newest, one.similarity, one.relevance, one.score, older))
    return listed
