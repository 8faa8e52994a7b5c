"""Ties findings to the words of a change. The model knows prose, but few packages and little code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from decisis.core.graph.listing import NodeFilter
from decisis.core.graph.nodes import Node
from decisis.core.review.dependencies import product_names
from decisis.core.review.findings import Finder, Finding, standing
from decisis.core.search.entries import Scope
from decisis.core.search.filters import SearchFilter
from decisis.core.search.keywords import held
from decisis.core.search.terms import words as words_in
from decisis.model.enums import FindingKind, Kind, Result, Status

_MOST_NAMES, _MOST_WORDS = 12, 4
_COMMON = frozenset(
    {"from", "have", "into", "only", "option", "that", "their", "this", "using", "when", "will", "with"}
)
# Beside another word in a package's name, these say only what kind of product it is.
_KINDS = frozenset("auth cache http json logger logging orm parser queue rest rpc sql store xml yaml".split())  # noqa: SIM905


async def on_record(finder: Finder, packages: Sequence[str]) -> set[str]:
    """Returns those whose name a decision may hold. That takes one query, and each of them takes several searches."""
    if not packages:
        return set()
    assert finder.database.tenant is not None
    scope = Scope(finder.database.tenant, finder.engine.generations.current.number)
    within = SearchFilter(NodeFilter(kinds=[Kind.DECISION], workspaces=finder.workspaces), scope)
    are_held = await held(finder.database, within, [_spellings(package) for package in packages])
    return {package for package, is_held in zip(packages, are_held, strict=True) if is_held}


def _spellings(package: str) -> set[str]:
    names = [words_in(name) for name in _names_of(package)]
    joined = {"".join(name) + ending for name in names for ending in ("", "js", "db", "ql")}
    return joined.union(*names)


def _names_of(package: str) -> list[str]:
    names = product_names(package)[:_MOST_NAMES]
    # One word of a longer name may be the product, as in `confluent-kafka`.
    words = [word for name in names if " " in name for word in product_names(name.replace(" ", "/"))]
    return list(dict.fromkeys([*names, *[word for word in words if word not in _KINDS][:_MOST_WORDS]]))


async def findings_on_package(finder: Finder, package: str) -> list[Finding]:
    """At most one for each decision."""
    found: dict[str, Finding] = {}

    def keep(finding: Finding) -> None:
        id = finding.node.id
        found[id] = max(found.get(id, finding), finding, key=lambda one: (one.is_warning, one.is_setback))

    for name in _names_of(package):
        for rank, mention in enumerate(await finder.mentioning(name)):
            # Many records may mention a product in passing.
            if (judged := _judged(name, mention)) and (judged.is_warning or rank == 0):
                keep(judged)
    for name in product_names(package)[:_MOST_NAMES]:
        for finding in await finder.strong_on(f"Use {name}"):
            is_proper = _is_proper(name, finding)
            if not is_proper and not _pattern(name).search(_labels(finding)):
                continue
            if finding.kind is FindingKind.REJECTED_BEFORE and _is_open(finding.node) and _owns(finding, name):
                keep(_as_standing(finding))
            else:
                # The package `schedule` does not repeat the option "Schedule workflows directly".
                is_sentence = len(_option(finding).split(": ", 1)[-1].split()) > 2
                keep(replace(finding, is_warning=False) if is_sentence and not is_proper else finding)
    return list(found.values())


def supported_by(lines: str, findings: list[Finding]) -> Iterator[Finding]:
    """Keeps the findings on some added lines whose record also has words in common with them."""
    stems = _stems(lines)
    for finding in findings:
        titles, text = _stems(_labels(finding)), _stems(finding.passage.text if finding.passage else "")
        in_titles, in_text = len(stems & titles), len(stems & (titles | text))
        if in_titles >= 2:
            yield finding
        elif (in_titles and finding.is_setback) or 3 <= in_text >= len(stems) / 2:
            yield replace(finding, is_warning=False)


def _stems(text: str) -> set[str]:
    """The first letters of each word that is long enough to mean something, so that its endings do not count."""
    return {word.removesuffix("s")[:6] for word in re.findall(r"\w{4,}", text.lower()) if word not in _COMMON}


def _judged(name: str, mention: Finding) -> Finding | None:
    decision, option = mention.node, mention.option
    rejection = replace(mention, kind=FindingKind.REJECTED_BEFORE, is_warning=True, is_strong=True)
    if decision.status is Status.REJECTED and _is_in_label(name, decision.label):
        return replace(rejection, reason=decision.rejection_reason)
    # What failed or was replaced is left to the review, which knows the lesson.
    if not _is_open(decision) or not _is_proper(name, mention):
        return None
    if option is None or option not in mention.rejected:
        return replace(mention, kind=standing(decision), is_strong=True)
    if _owns(mention, name):
        return _as_standing(mention)
    return replace(rejection, turned_down=option, reason=option.rationale)


def _as_standing(finding: Finding) -> Finding:
    return Finding(standing(finding.node), finding.node, finding.chosen, finding.rejected, is_strong=True)


def _owns(finding: Finding, name: str) -> bool:
    """A record that chose "Prettier with ESLint" over "Prettier only" did not turn down Prettier."""
    return bool(_pattern(name).search(chosen_text(finding)))


def chosen_text(finding: Finding) -> str:
    # The summary may go on to say what was not chosen.
    chosen = re.split(r"\b(?:over|instead|rather|not|because)\b|[.;]\s", finding.decided or "")[0]
    return f"{finding.node.label}\n{chosen}"


def _is_open(decision: Node) -> bool:
    is_current = decision.status in (Status.ACTIVE, Status.COMPLETED, Status.PROPOSED)
    return is_current and decision.outcome is not Result.FAILED


def _option(finding: Finding) -> str:
    return finding.option.label if finding.option else ""


def _labels(finding: Finding) -> str:
    return f"{finding.node.label}\n{_option(finding)}"


def _is_proper(name: str, finding: Finding) -> bool:
    """Many packages are ordinary words, such as `requests`. The mention has to be written as a name or as code."""
    passage = finding.passage
    return passage is not None and (_is_in_label(name, _option(finding)) or _is_in_text(name, passage.text))


def _is_in_label(name: str, label: str) -> bool:
    """A short label is a name, and a longer one is a sentence."""
    label = label.split(": ", 1)[-1]
    return _is_in_text(name, f"Use {label}" if len(label.split()) <= 2 else label)


def _is_in_text(name: str, text: str) -> bool:
    for match in _pattern(name).finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        is_marked = before.endswith(("`", "[")) and after.startswith(("`", "]"))
        begins_sentence = re.search(r"(?:^|\n|[.!?:]\s)[\W\d]*$", before)
        if is_marked or re.search(r".[A-Z]|\w[.-]\w", match[0]) or (match[0][0].isupper() and not begins_sentence):
            return True
    return False


def _pattern(name: str) -> re.Pattern[str]:
    spelled = "[ ._-]?".join(map(re.escape, name.split()))
    return re.compile(rf"\b{spelled}(?:\.?js|\.io|db|ql)?\b", re.IGNORECASE)
