"""Reviews a proposal, some files, a change or a stored decision."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from decisis.core.decisions.paths import governing
from decisis.core.decisions.policies import policies_of
from decisis.core.graph.listing import END_OF_TIME, recent_decisions
from decisis.core.graph.lookup import nodes_by_id
from decisis.core.graph.nodes import NOW, Node, View
from decisis.core.review.change import Change, Patch, findings_on_change, read_change
from decisis.core.review.experience import findings_on
from decisis.core.review.findings import Finder, Finding
from decisis.core.review.proposal import Proposal, proposals_in, proposals_of
from decisis.core.review.ranking import ranked
from decisis.core.search.catching_up import SHORT_BACKLOG_SECONDS, waiting_at_most
from decisis.core.search.engine import SearchEngine
from decisis.core.threads import in_thread
from decisis.model.enums import Kind, Status
from decisis.model.errors import Invalid
from decisis.model.limits import REVIEW_SECONDS, Files, FilledText, Items, Name, SearchSize, Subjects, between, check
from decisis.model.text import empty_workspace_note
from decisis.store import Database

logger = logging.getLogger(__name__)

FINDINGS = 3
# What is left of a change after this long is reported as a gap, since the whole request has 30 seconds.
CHANGE_SECONDS = 24
_INDEX_SECONDS = 10
# A review that has a time limit is mostly a hook's, which gives up after two seconds.
_HURRIED_INDEX_SECONDS = 0.7
_STEPS_AT_ONCE = 24
_Seconds = Annotated[float, between(1, CHANGE_SECONDS)]


@dataclass(frozen=True)
class OpenFindings:
    """What no commit acknowledges, also past `first`."""

    warning: int
    governed: int


@dataclass(frozen=True)
class Review:
    findings: list[Finding]
    on_decisions: list[Finding]
    """The findings if notes are left out."""
    more: int
    unindexed: int
    open: OpenFindings
    is_sampled: bool = False
    notes: list[str] = field(default_factory=list)
    """A sentence on each part of the input or the store that was not looked at."""
    gaps: list[str] = field(default_factory=list)
    """The notes by which a check fails, which are all but that on sampling."""
    is_of_nothing: bool = False
    dependencies: list[str] = field(default_factory=list)
    for_author_of: str | None = None
    """The decision that keeps the findings which are shown."""

    @property
    def is_complete(self) -> bool:
        return not self.notes

    @property
    def summary(self) -> str | None:
        if self.findings:
            return None
        if self.is_of_nothing:
            return "There is no change to review."
        return "No earlier decision bears on this." if self.is_complete else "Nothing was found in what was looked at."


async def review(
    engine: SearchEngine,
    database: Database,
    text: str | None,
    paths: list[str] | None,
    workspaces: list[str] | None,
    first: int,
    patch: Patch | None = None,
    answered: list[str] | None = None,
    packages: list[str] | None = None,
    seconds: float | None = None,
    subjects: list[str] | None = None,
) -> Review:
    check(FilledText, text, "proposal")
    check(Files, paths, "paths")
    check(SearchSize, first, "first")
    check(Items[Name], answered, "answered")
    check(Items[Name], packages, "packages")
    check(_Seconds, seconds, "seconds")
    about = tuple(check(Subjects, subjects or [], "subjects"))
    if text is None and paths is None and patch is None and packages is None:
        raise Invalid("There is nothing to review. Give a proposal, paths, a change or packages.", ["proposal"])
    if patch and patch.commits and len(patch.commits) != len(patch.messages):
        raise Invalid("commits must have one entry for each message, or be left out.", ["change", "commits"])
    steps = [] if text is None else proposals_in(text, frozenset(answered or ()), about)
    deadline = asyncio.get_running_loop().time() + (seconds or CHANGE_SECONDS)
    if patch and database.tenant:
        # A check often follows an import, for which a search would not wait.
        waits = seconds / 2 if seconds else _INDEX_SECONDS
        within = {"workspaces": workspaces or None}
        await engine.indexer.catch_up(database.tenant, waits, within, skips_very_long=bool(seconds))
    with waiting_at_most(_HURRIED_INDEX_SECONDS if seconds else SHORT_BACKLOG_SECONDS):
        return await _review(
            Finder(engine, database, workspaces), first, steps, paths or [], deadline, patch, packages or ()
        )


async def review_stored(engine: SearchEngine, database: Database, id: str) -> Review | None:
    """Returns None if no decision has this id."""
    decision = (await nodes_by_id(database, [id])).get(id)
    return await _review_decision(engine, database, decision) if decision and decision.kind is Kind.DECISION else None


async def review_written(
    engine: SearchEngine, database: Database, decision: Node, is_new: bool = False
) -> Review | None:
    """Returns None if the review fails or is slow. The decision is stored by now, so that must not read as an error."""
    try:
        async with asyncio.timeout(REVIEW_SECONDS):
            return await _review_decision(engine, database, decision, is_new)
    except Exception as error:
        logger.warning("A decision was stored unreviewed (%s).", type(error).__name__)
        return None


async def _review_decision(engine: SearchEngine, database: Database, decision: Node, is_new: bool = False) -> Review:
    """Precedent crosses projects, so this looks in every workspace."""
    steps = await proposals_of(database, decision)
    finder = Finder(engine, database, None, _when_made(decision, is_new))
    with waiting_at_most(REVIEW_SECONDS / 2):
        return await _review(finder, FINDINGS, steps, [], asyncio.get_running_loop().time() + REVIEW_SECONDS / 2)


def _when_made(decision: Node, is_new: bool) -> View:
    """An open proposal is still to be decided, with all that is known now. For a backdated one only dates can tell."""
    if decision.status is Status.PROPOSED and decision.is_tentative:
        return NOW
    if decision.resolved_at is None and decision.created_at < decision.recorded_at:
        return View(END_OF_TIME, decision.created_at)
    return NOW if is_new else View(decision.resolved_at or decision.recorded_at)


async def _review(
    finder: Finder,
    first: int,
    steps: list[Proposal],
    paths: list[str],
    deadline: float,
    patch: Patch | None = None,
    packages: Sequence[str] = (),
) -> Review:
    database, change = finder.database, Change()
    if patch:
        change = await in_thread(database.tenant, "patch", lambda: read_change(patch))
    paths, acknowledgements = [*paths, *change.paths], change.acknowledgements

    async def by_path() -> dict[str, list[str]]:
        return await governing(database, paths, finder.workspaces) if paths else {}

    (found, gaps), governed = await asyncio.gather(_on_steps(finder, steps, first, deadline), by_path())
    on_change, missed = await findings_on_change(finder, change, packages, governed, deadline)
    found += on_change

    # Thousands of decisions may govern the files. Those past `first` are only counted, unless a trailer may name them.
    known = {finding.node.id for finding in found}
    others = [id for id in governed if id not in known]
    wanted = others if acknowledgements.names else others[:first]
    nodes = list((await nodes_by_id(database, wanted)).values()) if wanted else []
    found += await finder.as_recorded(nodes)
    await acknowledgements.resolve_numbers(database, [finding.node for finding in found])
    findings, unread = ranked(found, governed, acknowledgements), len(others) - len(wanted)

    gaps += [*missed, *await _empty_workspaces(finder, found, patch is not None)]
    if finder.unindexed:
        nodes_are = "1 node is" if finder.unindexed == 1 else f"{finder.unindexed:,} nodes are"
        gaps.append(f"{nodes_are} not indexed yet, and could not be searched.")
    unanswered = [finding for finding in findings if not finding.is_acknowledged]
    return Review(
        findings[:first],
        [finding for finding in findings if not finding.is_on_note][:first],
        len(findings[first:]) + unread,
        finder.unindexed,
        OpenFindings(
            warning=sum(finding.is_warning for finding in unanswered),
            governed=len({finding.node.id for finding in unanswered if finding.paths}) + unread,
        ),
        change.parts.sampling is not None,
        [*gaps, *filter(None, [change.parts.sampling])],
        gaps,
        is_of_nothing=bool(patch and not (patch.messages or paths or steps or packages)),
        dependencies=[one.text for one in change.parts.excerpts if one.source.dependency],
    )


async def _on_steps(
    finder: Finder, steps: list[Proposal], first: int, deadline: float
) -> tuple[list[Finding], list[str]]:
    """Returns the findings, best first, and a sentence on each part that was not looked at."""
    found: list[Finding] = []
    gaps = []
    for start in range(0, len(steps), _STEPS_AT_ONCE):
        if start and asyncio.get_running_loop().time() > deadline:
            gaps.append(f"Time ran out before the last {len(steps) - start:,} of the text's {len(steps):,} parts.")
            break
        found += await findings_on(finder, steps[start : start + _STEPS_AT_ONCE], first)
    if len(steps) > 1:
        found.sort(key=lambda finding: (not finding.is_strong, finding.step is not None, -finding.relevance))
    else:
        found.sort(key=lambda finding: not (finding.is_on_note and finding.is_strong))
    return [*await _on_policy(finder, steps[0]), *found] if steps else [], [*gaps, *filter(None, [finder.notice])]


async def _on_policy(finder: Finder, proposal: Proposal) -> list[Finding]:
    """The policy that a stored decision names is told, however little the two have in common."""
    then = [Node(proposal.decision.properties, finder.view)] if proposal.decision else []
    policies = await policies_of(finder.database, then)
    return [
        replace(one, is_policy=True, is_strong=True, is_warning=one.is_setback and not proposal.answers_to(one.node))
        for one in await finder.as_recorded([policy for policy in policies if policy])
    ]


async def _empty_workspaces(finder: Finder, found: list[Finding], is_change: bool) -> list[str]:
    """A mistyped name, or a job that did not import the records, would otherwise pass every check."""
    if not finder.workspaces:
        is_empty = is_change and not found and not await recent_decisions(finder.database, None, 1)
        return ["No decision is on record yet."] if is_empty else []
    return [
        empty_workspace_note(name)
        for name in sorted(set(finder.workspaces) - {one.node.workspace for one in found})
        if not await recent_decisions(finder.database, [name], 1)
    ]
