"""Says in a few words each why a match is in an answer, and what to beware of."""

from collections.abc import Sequence

from decisis.core.graph.nodes import Node
from decisis.core.search.ranking import LESSER_MATCH, Ranked, Scoring
from decisis.model.enums import RETIRED, Result, Status
from decisis.model.quoting import id_in_prose
from decisis.model.states import result_of, status_of
from decisis.model.text import listed

_NAMED = 3
_SEVERAL_KEYWORDS = 2
_OFTEN_CITED = 3


def reasons(
    scoring: Scoring, ranked: Ranked, node: Node, shared_keywords: int, current: Sequence[str], replaces: Sequence[str]
) -> list[str]:
    """`current` are the ends of its chain of successors; `replaces` the matches whose chain ends at it."""
    why = []
    if node.id in scoring.keywords.referenced:
        why.append("named in the question")
    if scoring.question.is_readable and ranked.closeness >= LESSER_MATCH * scoring.calibration.floor:
        why.append("similar wording")
    if ranked.rare_terms:
        why.append(f"shares the rare term {_some(ranked.rare_terms)}")
    elif shared_keywords >= (_SEVERAL_KEYWORDS if why else 1):
        why.append("shares keywords")
    if replaces:
        why.append(f"{'current ' * (node.status not in RETIRED)}successor of {_some(replaces)}")
    if cited_by := [id for id in ranked.cited_by if id not in node.successor_ids]:
        why.append(f"cited by {_some(cited_by)}")
    if cites := [id for id in ranked.cites if id not in replaces]:
        why.append(f"builds on {_some(cites)}")
    if ranked.candidate.citations >= _OFTEN_CITED:
        why.append("often cited")
    return (why or ["among the nearest" if not ranked.cited_by else "replaced by a match"]) + _flags(node, current)


def _flags(node: Node, current: Sequence[str]) -> list[str]:
    flags = ["sets a precedent"] if node.sets_precedent and not node.is_tentative else []
    if node.is_exception:
        flags.append("an exception")
    if node.outcome is Result.FAILED:
        flags.append(result_of(node.properties))
    if node.status in (Status.PROPOSED, Status.REJECTED, Status.DEPRECATED):
        flags.append(status_of(node.properties))
    if current:
        flags.append(f"superseded by {_some(current)}")
    return flags


def _some(names: Sequence[str]) -> str:
    return listed(list(map(id_in_prose, names)), _NAMED)
