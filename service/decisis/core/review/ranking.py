"""Joins the findings on all parts of a review into one list, with the most important first."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from decisis.core.decisions.origin import is_removed
from decisis.core.review.acknowledgements import Acknowledgements
from decisis.core.review.findings import Finding
from decisis.model.enums import FindingKind


def ranked(
    findings: Iterable[Finding], governed: Mapping[str, list[str]], acknowledgements: Acknowledgements
) -> list[Finding]:
    """`governed` has the files of each decision that governs any, in the order in which they are told."""
    places = {id: place for place, id in enumerate(governed)}

    def rank(finding: Finding) -> tuple[bool, bool, int, bool, int]:
        """What a change repeats comes before what governs it, and what is only on the same question comes last."""
        if finding.is_policy:
            return False, False, -1, False, 0
        if finding.is_warning or (finding.sources and finding.is_setback):
            return finding.is_acknowledged, not finding.is_warning, 0, not finding.subjects, 0
        return (
            finding.is_acknowledged,
            True,
            1 if finding.paths else 2 + finding.node.is_tentative,
            not finding.subjects,
            places.get(finding.node.id, 0),
        )

    def completed(finding: Finding) -> Finding:
        if paths := governed.get(finding.node.id):
            kind = finding.kind if finding.is_setback else FindingKind.GOVERNS
            finding = replace(finding, kind=kind, is_strong=True, paths=paths)
        is_warning = finding.is_warning and not is_removed(finding.node)
        return replace(finding, is_warning=is_warning, is_acknowledged=acknowledgements.cover(finding.node))

    return sorted(map(completed, _merged(findings)), key=rank)


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """Each fact is told once, with all the places that brought it up."""
    merged: dict[str, Finding] = {}
    for finding in findings:
        first = merged.get(finding.key, finding)
        merged[finding.key] = replace(
            first,
            is_warning=first.is_warning or finding.is_warning,
            is_strong=first.is_strong or finding.is_strong,
            sources=list(dict.fromkeys([*first.sources, *finding.sources])),
        )
    # That a decision stands goes without saying beside any other finding on it.
    told = {one.node.id for one in merged.values() if one.is_setback}
    return [one for one in merged.values() if one.is_setback or one.is_policy or one.node.id not in told]
