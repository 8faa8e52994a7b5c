"""Turns the decisions that a search finds into findings: which of them count, of what kind, and which are warnings."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from decisis.core.decisions.concerns import lesson
from decisis.core.decisions.summary import what_was_decided
from decisis.core.graph.listing import NodeFilter
from decisis.core.graph.lookup import EdgeQuery, edges_of, nodes_by_id
from decisis.core.graph.nodes import NOW, Edge, Node, View
from decisis.core.graph.results import that_count
from decisis.core.review.excerpts import Source
from decisis.core.review.option_match import OptionMatch
from decisis.core.review.proposal import Proposal, keywords
from decisis.core.review.tally import Tally
from decisis.core.search.answer import Match
from decisis.core.search.engine import Embedded, Search, SearchEngine
from decisis.core.search.filters import PrecedentFilter
from decisis.core.search.passages import Passage
from decisis.model.enums import NOT_ACCEPTED, TAKEN, Direction, EdgeType, FindingKind, Kind, Result, Status
from decisis.model.limits import SEARCH_SIZE
from decisis.store import Database, Runner

_PER_EXCERPT = 3
# The search reads a few more than are listed, since a warning may rank below a decision that stands.
_SPARE = 2
_MOST_KNOWN = 10
# In multiples of the search's floor. Once one decision is on the question, the next need less.
_FURTHER_FINDING = 0.85
_NAMED_OPTION = 0.7
# Who it is about says much already. Each subject takes a search, so only the first few get one.
_ON_SUBJECT, _BELOW_BEST_ON_SUBJECT, _SEARCHED_SUBJECTS = 0.5, 0.25, 5
_STRONG = 1.4
_STRONG_STEP, _FOR_BREVITY, _NEAR_BEST = 1.175, 0.75, 0.375
_FULL_STEP_KEYWORDS, _KEYWORD_DISCOUNT = 8, 0.25
# A warning that does not rest on the very words needs a match of at least this closeness.
_WARNING_CLOSENESS = 0.55
_PARTS = EdgeQuery(Direction.OUTGOING, (EdgeType.CHOSEN, EdgeType.REJECTED, EdgeType.LEADS_TO), 1_000)


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    node: Node
    """A decision, or the note of a failed task or a deviation."""
    chosen: list[Node]
    rejected: list[Node]
    """With `chosen`, all the decision's options."""
    passage: Passage | None = None
    turned_down: Node | None = None
    """The rejected option that the finding is about. Only then is `reason` about an option."""
    reason: str | None = None
    is_warning: bool = False
    is_strong: bool = False
    is_acknowledged: bool = False
    paths: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    step: str | None = None
    """The part of a long proposal that brought it up."""
    relevance: float = 0
    similarity: float = 0
    lesson: str | None = None
    """What was noted with its latest outcome, if that was no success."""
    tally: Tally | None = None
    is_policy: bool = False
    """The decision under review names it as its policy."""
    subjects: list[str] = field(default_factory=list)
    """Those that it shares with the proposal."""

    @property
    def key(self) -> str:
        """Each option that a decision turned down is a fact of its own."""
        return f"{self.kind} {self.node.id} {self.turned_down.id if self.turned_down else ''}".rstrip()

    @property
    def is_setback(self) -> bool:
        return self.kind in (FindingKind.FAILED_BEFORE, FindingKind.REJECTED_BEFORE, FindingKind.REPLACED)

    @property
    def has_failed(self) -> bool:
        """What was never accepted has not failed on its proposer's word alone."""
        node = self.node
        return node.outcome is Result.FAILED and not (node.outcome_by_proposer and node.status in NOT_ACCEPTED)

    @property
    def is_on_note(self) -> bool:
        return self.node.kind is not Kind.DECISION

    @property
    def option(self) -> Node | None:
        """The option that the passage is part of."""
        id = self.passage and self.passage.option_id
        return next((option for option in (*self.chosen, *self.rejected) if option.id == id), None)

    @property
    def decided(self) -> str | None:
        return what_was_decided(self.node, self.chosen)


@dataclass
class Finder:
    """Makes the searches of one review."""

    engine: SearchEngine
    database: Database
    workspaces: list[str] | None
    view: View = NOW
    """For a stored decision, the graph as it was when that was made."""
    unindexed: int = 0
    """The most nodes that any of them could not see."""
    notice: str | None = None
    """Set if the model could not read the language of a proposal."""

    async def on(self, proposal: Proposal, first: int, embedded: Embedded | None = None) -> list[Finding]:
        """Best first. There may be a few more than `first`."""
        wanted = min(SEARCH_SIZE, first + _SPARE + min(len(proposal.known), _MOST_KNOWN))
        search = await self._like(proposal, wanted, embedded)
        self.notice = self.notice or search.notice
        self.unindexed = max(self.unindexed, search.unindexed)
        findings = await _findings_in(self.database, proposal, search)
        if len(search.matches) < wanted or not any(match.node.is_tentative for match in search.matches):
            return findings
        # Proposals may have pushed what was decided out of the answer.
        taken = await _findings_in(self.database, proposal, await self._like(proposal, wanted, embedded, TAKEN))
        told = {finding.node.id for finding in findings}
        findings += [finding for finding in taken if finding.node.id not in told]
        return sorted(findings, key=lambda finding: finding.node.is_tentative)

    async def on_subjects(self, proposal: Proposal, first: int, embedded: Embedded) -> list[Finding]:
        """Like decisions about others may be so many that `on` finds none of these."""
        wanted = min(SEARCH_SIZE, first + min(len(proposal.known), _MOST_KNOWN))
        findings = []
        for subject in proposal.subjects[:_SEARCHED_SUBJECTS]:
            search = await self._like(proposal, wanted, embedded, subject=subject)
            findings += await _findings_in(self.database, proposal, search, is_on_subject=True)
        return findings

    async def closer_than(
        self, text: str, kinds: list[Kind], statuses: Sequence[Status], first: int, least: float, embedded: Embedded
    ) -> Search:
        within = self._filter(kinds, statuses)
        return await self._as_then(await self.engine.closer_than(self.database, text, within, first, least, embedded))

    async def _like(
        self,
        proposal: Proposal,
        first: int,
        embedded: Embedded | None,
        statuses: Sequence[Status] = (),
        subject: str | None = None,
    ) -> Search:
        within = self._filter([Kind.DECISION], statuses, subject)
        return await self._as_then(
            await self.engine.decisions_like(self.database, proposal.text, proposal.claims, within, first, embedded)
        )

    def _filter(self, kinds: list[Kind], statuses: Sequence[Status], subject: str | None = None) -> NodeFilter:
        until = self.view.horizon or self.view.as_of
        before = until and until + timedelta(microseconds=1)
        return NodeFilter(
            kinds=kinds, statuses=list(statuses) or None, workspaces=self.workspaces, subject=subject, before=before
        )

    async def _as_then(self, search: Search) -> Search:
        """A search leaves out the later nodes. This undoes what happened later to the others, such as a failure."""
        if self.view.as_of is None:
            return search
        then = await nodes_by_id(self.database, [match.node.id for match in search.matches], self.view)
        return replace(
            search, matches=[replace(one, node=then[one.node.id]) for one in search.matches if one.node.id in then]
        )

    async def strong_on(self, text: str) -> list[Finding]:
        """For a text that nobody asked to have reviewed."""
        findings = sorted(await self.on(Proposal(text, (text,)), _PER_EXCERPT), key=lambda one: not one.is_warning)
        return [finding for finding in findings[:_PER_EXCERPT] if finding.is_strong]

    async def mentioning(self, word: str) -> list[Finding]:
        """The passages that may hold a word, not yet judged. One word has too little meaning for a review's floor."""
        wanted = PrecedentFilter.parse({"workspaces": self.workspaces, "minSimilarity": 0})
        search = await self.engine.precedents(self.database, word, wanted, _PER_EXCERPT)
        self.unindexed = max(self.unindexed, search.unindexed)
        matches = [match for match in search.matches if not _is_unadopted(match.node)]
        if len(matches) < len(search.matches):
            wanted = wanted.model_copy(update={"statuses": list(TAKEN)})
            search = await self.engine.precedents(self.database, word, wanted, _PER_EXCERPT)
            matches = list({match.node.id: match for match in (*matches, *search.matches)}.values())
        findings = await self.bare(FindingKind.STANDING, [match.node for match in matches])
        return [replace(one, passage=match.passage) for one, match in zip(findings, matches, strict=True)]

    async def as_recorded(self, nodes: Sequence[Node]) -> list[Finding]:
        """For what is told whatever the proposal says: each with its setback, if it has had one."""
        return [
            _setback(one) or replace(one, kind=standing(one.node))
            for one in await self.bare(FindingKind.STANDING, nodes)
        ]

    async def bare(self, kind: FindingKind, decisions: Sequence[Node]) -> list[Finding]:
        pages = await edges_of(self.database, decisions, _PARTS) if decisions else []
        return [_bare(kind, node, page.items) for node, page in zip(decisions, pages, strict=True)]


def standing(decision: Node) -> FindingKind:
    return FindingKind.PROPOSED if decision.status is Status.PROPOSED or decision.is_withdrawn else FindingKind.STANDING


def _is_unadopted(decision: Node) -> bool:
    """The team has not turned down the options that such a decision would have."""
    return decision.is_tentative or (decision.by_proposer and decision.status is Status.REJECTED)


def _bare(kind: FindingKind, decision: Node, parts: list[Edge]) -> Finding:
    result = decision.task_outcome or decision.outcome
    outcomes = that_count(one for one in _targets(parts, EdgeType.LEADS_TO) if one.kind is Kind.OUTCOME)
    lessons = filter(None, (lesson(one) for one in reversed(outcomes) if one.result == result))
    return Finding(
        kind,
        decision,
        _targets(parts, EdgeType.CHOSEN),
        _targets(parts, EdgeType.REJECTED),
        lesson=next(lessons, None) if result in (Result.FAILED, Result.PARTIAL) else None,
    )


async def _findings_in(
    runner: Runner, proposal: Proposal, search: Search, is_on_subject: bool = False
) -> list[Finding]:
    """Best first. A decision that the proposal already answers to is left out."""
    matches = sorted(search.matches, key=lambda match: (match.node.is_tentative, -match.directness))
    matches = [match for match in matches if not (match.node.is_withdrawn or proposal.answers_to(match.node))]
    floor = search.generation.calibration.floor
    is_on_record = any(match.relevance >= floor for match in matches)
    least = floor * (_ON_SUBJECT if is_on_subject else _FURTHER_FINDING if is_on_record else 1)
    if is_on_subject:
        least = max([least, *(match.relevance - floor * _BELOW_BEST_ON_SUBJECT for match in matches)])
    # If the model cannot read the proposal, the search has already kept only those that share enough words.
    relevant = {one.node.id for one in matches if one.relevance >= least or one.is_referenced or search.notice}
    named = {one.node.id for one in matches if one.rare_terms and one.relevance >= floor * _NAMED_OPTION}
    matches = [match for match in matches if match.node.id in relevant | named]
    parts = await edges_of(runner, [match.node for match in matches], _PARTS) if matches else []

    def judge() -> list[Finding]:
        findings: list[Finding] = []
        for match, page in zip(matches, parts, strict=True):
            bare = _bare(standing(match.node), match.node, page.items)
            compared = OptionMatch(proposal, search, match, bare.chosen, bare.rejected)
            if proposal.is_step and not _is_strong_for_step(compared, matches):
                continue
            finding = _judged(bare, compared, is_best=not findings)
            if proposal.is_step:
                finding = replace(finding, is_strong=True, step=proposal.text)
            # A rare word in common says little, unless it is the name of an option that was turned down.
            if match.node.id in relevant or finding.is_strong:
                shared = [one for one in match.node.subjects if one.lower() in map(str.lower, proposal.subjects)]
                finding = replace(finding, subjects=shared, is_strong=finding.is_strong or bool(shared))
                findings.append(replace(finding, relevance=match.relevance, similarity=match.similarity))
        return findings

    return await asyncio.to_thread(judge) if matches else []


def _is_strong_for_step(compared: OptionMatch, matches: list[Match]) -> bool:
    """A plan has many steps, and each shares a word with some record by chance, above all a short one."""
    match, floor = compared.match, compared.search.generation.calibration.floor
    if match.is_referenced:
        return True
    if option := compared.named_option:
        is_named_whole = keywords(option.label) <= compared.proposal.claimed
        if is_named_whole or match.relevance >= floor:
            return True
    brevity = max(0, 1 - len(keywords(compared.proposal.text)) / _FULL_STEP_KEYWORDS)
    score = match.relevance - _KEYWORD_DISCOUNT * (match.relevance - match.similarity)
    rivals = [one for one in matches if match.node.is_tentative or not one.node.is_tentative]
    is_near_best = match.relevance >= max(one.relevance for one in rivals) - floor * _NEAR_BEST
    return is_near_best and score >= floor * (_STRONG_STEP + _FOR_BREVITY * brevity)


def _judged(bare: Finding, compared: OptionMatch, is_best: bool) -> Finding:
    match, calibration = compared.match, compared.search.generation.calibration
    is_close = is_best and any(calibration.closeness(one.cosine) >= _WARNING_CLOSENESS for one in match.entries)
    is_strong = match.is_referenced or (is_best and match.relevance >= _STRONG * calibration.floor)
    rejection, setback = None if _is_unadopted(bare.node) else compared.rejection(), _setback(bare)

    # What a decision turned down is less news than that it failed, unless the proposal names that very option.
    if rejection and (rejection.is_named or not setback):
        return replace(
            bare,
            kind=FindingKind.REJECTED_BEFORE,
            passage=rejection.passage,
            turned_down=rejection.option,
            reason=rejection.option.rationale if rejection.option else None,
            is_warning=rejection.is_repeated and (is_best or rejection.is_named),
            is_strong=is_strong or rejection.is_named or rejection.is_mentioned or rejection.is_repeated,
        )
    if not setback:
        return replace(bare, passage=match.passage, is_strong=is_strong)
    is_warning = compared.is_word_for_word or (is_close and compared.repeats_decision())
    return replace(setback, passage=match.passage, is_warning=is_warning, is_strong=is_strong or is_warning)


def _setback(bare: Finding) -> Finding | None:
    """Why it is not to be repeated, with the lesson or the reason that was recorded."""
    node = bare.node
    if bare.has_failed or node.warning:
        return replace(
            bare, kind=FindingKind.FAILED_BEFORE, reason=bare.lesson or node.actual or node.superseded_reason
        )
    if node.status is Status.REJECTED and not node.is_withdrawn:
        return replace(bare, kind=FindingKind.REJECTED_BEFORE, reason=node.rejection_reason)
    if node.status in (Status.SUPERSEDED, Status.DEPRECATED):
        return replace(bare, kind=FindingKind.REPLACED, reason=node.superseded_reason)
    return None


def _targets(edges: list[Edge], type: EdgeType) -> list[Node]:
    return [edge.target for edge in edges if edge.type is type]
