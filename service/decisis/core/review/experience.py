"""What a proposal is told beyond the decisions that match it: how its like went, and the notes that warn of it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from decisis.core.graph.listing import named_workspaces
from decisis.core.graph.nodes import LearningNode, Node
from decisis.core.review.findings import Finder, Finding
from decisis.core.review.proposal import Proposal, names_of
from decisis.core.review.tally import Tally
from decisis.core.search.answer import Match
from decisis.core.search.engine import Embedded
from decisis.model.enums import STANDING, TAKEN, FindingKind, Kind
from decisis.model.limits import SEARCH_SIZE

# These are similarities. A like one has the same name, or is about as near to the proposal as the finding is.
_NAMESAKE, _LIKE, _ABOUT_AS_NEAR = 0.35, 0.55, 0.1
_FEWEST_COUNTED = 3
# Nobody weighed a note before it was stored, so it has to be nearer than a decision.
_NOTE_FINDING, _NOTE_STRONG, _NOTE_WARNING = 0.55, 0.62, 0.72
_NOTES_READ, _NOTES_TOLD, _NOTES_SCANNED = 20, 2, 1_000


async def findings_on(finder: Finder, proposals: Sequence[Proposal], first: int) -> list[Finding]:
    """The proposals are embedded in one run, and searched for side by side."""
    embedded = list(zip(proposals, finder.engine.embed_together([one.text for one in proposals]), strict=True))

    async def on_notes() -> list[list[Finding]]:
        workspaces = named_workspaces(finder.workspaces)
        [row] = await finder.database.read("learnings/may_have_warnings", workspaces=workspaces, limit=_NOTES_SCANNED)
        return await asyncio.gather(*(_on_notes(finder, *one) for one in embedded if row["mayHaveWarnings"]))

    on_decisions = asyncio.gather(*(_on_decisions(finder, *one, first) for one in embedded))
    return list(chain(*chain(*await asyncio.gather(on_decisions, on_notes()))))


async def _on_decisions(finder: Finder, proposal: Proposal, embedded: Embedded, first: int) -> list[Finding]:
    findings, near = await asyncio.gather(
        finder.on(proposal, first, embedded), finder.on_subjects(proposal, first, embedded)
    )
    told = {(one.key, one.is_warning) for one in findings}
    findings += [one for one in near if (one.key, one.is_warning) not in told]
    counted = [one for one in findings if one.is_warning or (one.kind is FindingKind.FAILED_BEFORE and one.is_strong)]
    if not counted and len(close := [one for one in findings if one.similarity >= _LIKE]) >= _FEWEST_COUNTED:
        counted = [one for one in close if one.kind is FindingKind.FAILED_BEFORE] or close[:1]
    if not counted:
        return findings
    search = await finder.closer_than(proposal.text, [Kind.DECISION], TAKEN, SEARCH_SIZE, _NAMESAKE, embedded)
    others = [one for one in search.matches if not (proposal.decision and proposal.decision.id == one.node.id)]
    return [_counted(one, _like(one, proposal, others)) if one in counted else one for one in findings]


def _like(finding: Finding, proposal: Proposal, matches: list[Match]) -> list[Node]:
    # That an option was turned down, or a rule replaced, is not undone by what went well under other names.
    if finding.kind in (FindingKind.REJECTED_BEFORE, FindingKind.REPLACED):
        return [
            one.node for one in matches if one.node.status in STANDING and any(map(proposal.says, names_of(one.node)))
        ]
    names, least = set(names_of(finding.node)), max(_LIKE, finding.similarity - _ABOUT_AS_NEAR)
    return [finding.node, *(one.node for one in matches if one.similarity >= least or names & set(names_of(one.node)))]


def _counted(finding: Finding, like: list[Node]) -> Finding:
    # What proposers report does not outweigh what a writer recorded.
    tally = Tally.of(one for one in like if _is_reported(finding.node) or not _is_reported(one))
    if tally.total < (1 if finding.turned_down else 2) or not (tally.succeeded or tally.partial or tally.failed):
        return finding
    # An option that lost in one case may suit another, and has never failed by losing.
    is_proven = tally.succeeded > tally.failed + tally.partial if finding.turned_down else tally.is_mostly_successes
    return replace(finding, tally=tally, is_warning=finding.is_warning and not is_proven)


def _is_reported(node: Node) -> bool:
    return node.outcome_by_proposer if node.kind is Kind.DECISION else node.by_proposer


async def _on_notes(finder: Finder, proposal: Proposal, embedded: Embedded) -> list[Finding]:
    kinds = [Kind.OBSERVATION, Kind.ACTION]
    search = await finder.closer_than(proposal.text, kinds, STANDING, _NOTES_READ, _NOTE_FINDING, embedded)
    warning = [one for one in search.matches if one.node.warning and not proposal.answers_to(one.node)]
    ids = [one.node.id for one in warning]
    links = await finder.database.read("learnings/note_links", ids=ids, limit=0) if ids else []
    # Somebody has turned down what these notes say.
    refuted = {link["id"] for link in links if link["learning"] and LearningNode(link["learning"]).is_turned_down}
    warning = [one for one in warning if one.node.id not in refuted]
    warning = sorted(warning, key=lambda one: one.node.by_proposer)[:_NOTES_TOLD]
    findings = []
    for match, recorded in zip(warning, await finder.as_recorded([one.node for one in warning]), strict=True):
        label, least = match.node.label, match.similarity - _ABOUT_AS_NEAR
        is_warning = proposal.says(label) or (match.similarity >= _NOTE_WARNING and not proposal.denies(label))
        finding = replace(
            recorded,
            is_warning=is_warning,
            is_strong=is_warning or match.similarity >= _NOTE_STRONG,
            step=proposal.text if proposal.is_step else None,
            relevance=match.relevance,
        )
        if match.node.task_outcome:
            tasks = [one.node for one in search.matches if one.node.task_outcome and one.similarity >= least]
            finding = _counted(finding, tasks)
        # A task that mostly goes well, such as running the tests, is in every plan.
        is_routine = finding.tally and finding.tally.is_mostly_successes
        findings.append(replace(finding, is_strong=False) if is_routine else finding)
    return [finding for finding in findings if finding.is_strong or not proposal.is_step]
