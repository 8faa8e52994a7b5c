"""Reviews a change: its new dependencies, its messages and its added lines."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from decisis.core.graph.lookup import nodes_by_id
from decisis.core.review.acknowledgements import Acknowledgements
from decisis.core.review.excerpts import Excerpt, Excerpts, Source, excerpts_of
from decisis.core.review.findings import Finder, Finding
from decisis.core.review.mentions import findings_on_package, on_record, supported_by
from decisis.core.review.patch import read_patch
from decisis.core.review.proposal import Proposal
from decisis.core.review.revivals import Code, is_borne_out
from decisis.core.threads import in_thread

_AT_ONCE = 4
_PER_PASSAGE = 3


@dataclass(frozen=True)
class Patch:
    """A change to a repository."""

    text: str
    messages: Sequence[str] = ()
    commits: Sequence[str | None] = ()
    """The hash of each message's commit, if it has one yet."""


@dataclass(frozen=True)
class Change:
    paths: list[str] = field(default_factory=list)
    parts: Excerpts = field(default_factory=Excerpts)
    code: Code = field(default_factory=lambda: Code(()))
    acknowledgements: Acknowledgements = field(default_factory=lambda: Acknowledgements(()))


def read_change(patch: Patch) -> Change:
    files = read_patch(patch.text)
    paths = [path for file in files for path in (file.old_path, file.path) if path]
    parts = excerpts_of(files, patch.messages, patch.commits)
    code = Code(parts.files)
    excerpts = [code.without_prose(one) if one.lines else one for one in parts.excerpts]
    return Change(paths, replace(parts, excerpts=excerpts), code, Acknowledgements(patch.messages))


async def findings_on_change(
    finder: Finder, change: Change, packages: Sequence[str], governed: Mapping[str, list[str]], deadline: float
) -> tuple[list[Finding], list[str]]:
    """Returns the findings, and a sentence on each part that was not looked at."""
    excerpts = [*(Excerpt(name, Source(dependency=name)) for name in dict.fromkeys(packages)), *change.parts.excerpts]
    named = await on_record(finder, [one.text for one in excerpts if one.source.dependency])
    excerpts = [one for one in excerpts if not one.source.dependency or one.text in named]
    done: list[list[Finding]] = []
    try:
        async with asyncio.timeout_at(deadline) as timeout:
            for start in range(0, len(excerpts), _AT_ONCE):
                done += await asyncio.gather(*(_found_for(finder, one) for one in excerpts[start : start + _AT_ONCE]))
    except TimeoutError:
        if not timeout.expired():
            raise
    gaps = list(change.parts.gaps)
    if late := len(excerpts) - len(done):
        gaps.append(f"Time ran out before {late:,} of the change's {len(excerpts):,} parts were reviewed.")

    nodes = {one.node.id: one.node for found in done for one in found}
    nodes |= await nodes_by_id(finder.database, list(governed)) if governed and change.parts.files else {}
    recorded = {one.node.id: one for one in await finder.as_recorded(list(nodes.values()))}
    findings = [
        replace(finding, sources=[excerpt.source])
        for excerpt, found in zip(excerpts, done, strict=False)
        for finding in (_on_passage(excerpt, found, recorded) if excerpt.lines else found)
    ]
    if candidates := [one for one in recorded.values() if one.rejected]:
        near = {*governed, *(finding.node.id for finding in findings)}
        findings += await in_thread(
            finder.database.tenant, "patch", lambda: list(change.code.revivals(candidates, near))
        )
    return findings, gaps


def _on_passage(passage: Excerpt, found: list[Finding], recorded: Mapping[str, Finding]) -> Iterator[Finding]:
    """Lines that follow a decision are much like what it turned down, so short of a warning it is told as it stands."""
    for finding in supported_by(passage.text, [one for one in found if one.is_strong]):
        yield finding if is_borne_out(finding, passage) else replace(recorded[finding.node.id], is_strong=True)


async def _found_for(finder: Finder, excerpt: Excerpt) -> list[Finding]:
    if excerpt.source.dependency:
        return await findings_on_package(finder, excerpt.text)
    if excerpt.lines:
        return await finder.on(Proposal(excerpt.text, (excerpt.text,)), _PER_PASSAGE)
    return await finder.strong_on(excerpt.text)
