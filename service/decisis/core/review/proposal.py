"""What is being reviewed: somebody's words, or a decision that has just been logged."""

import asyncio
import re
from dataclasses import dataclass, replace
from functools import cached_property

from decisis.core.graph.lookup import EdgeQuery, edges_of
from decisis.core.graph.nodes import Node
from decisis.core.review.steps import is_one_thought, steps_of
from decisis.core.search.passages import joined
from decisis.core.search.splitting import split
from decisis.core.search.stop_words import ENGLISH
from decisis.core.search.terms import label_term, stem, words
from decisis.model.enums import Direction, EdgeType
from decisis.model.limits import OPENING_LENGTH
from decisis.store import Runner

_MOST_SENTENCES = 48
_ANSWERING = (EdgeType.INFORMED, EdgeType.SUPERSEDES, EdgeType.WOULD_SUPERSEDE, EdgeType.LEADS_TO)
_LINKS = EdgeQuery(Direction.BOTH, (EdgeType.CHOSEN, *_ANSWERING), 1_000)
# A clause that seems to name what is not to be done. It ends at punctuation, or where the next clause begins.
# This is a guess, so it may lower a warning but never hides a finding.
_DENIAL = re.compile(
    r"(?:\b(?<!why )(?:not|no|never|avoid|stop|drop|remove|without|instead of|rather than|ban|forbid)"
    r"|(?<!why do)n['\u2019]t)\b(?!-)"
    r".*?(?=[,;:.!?](?:\s|$)|\b(?:and|but|so|because)\b|$)|\baway from\b.*?(?=[,;.]|\b(?:to|onto)\b|$)",
    re.IGNORECASE,
)


def keywords(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in ENGLISH)


def names_of(decision: Node) -> list[str]:
    """Its label and its action, either of which may be in snake_case."""
    return [name if " " in name else name.replace("_", " ") for name in (decision.label, decision.action) if name]


@dataclass(frozen=True)
class Proposal:
    text: str
    """All that describes it, which finds the records."""
    claims: tuple[str, ...]
    """Only what it would do. Its context and reasons often name the very thing that it avoids."""
    known: frozenset[str] = frozenset()
    """The ids of the decisions that it already answers to, its own included."""
    decision: Node | None = None
    """Itself, if it is stored."""
    is_step: bool = False
    """It is one part of a longer text."""
    subjects: tuple[str, ...] = ()

    @cached_property
    def claimed(self) -> frozenset[str]:
        return keywords(" ".join(self.claims))

    @cached_property
    def affirmed(self) -> frozenset[str]:
        """The keywords of its claims, without those that occur only where it says what it will not do."""
        return keywords(" ".join(_DENIAL.sub(" ", claim) for claim in self.claims))

    def denies(self, label: str) -> bool:
        """True for "stop using cron" and the label "Run it from cron", which a model finds much alike."""
        denied = self.claimed - self.affirmed
        return bool(denied & keywords(_DENIAL.sub(" ", label)))

    def says(self, label: str) -> bool:
        """One of its claims has the label's very words."""
        return label_term(label) != label_term("") and label_term(label) in map(label_term, self.claims)

    def answers_to(self, decision: Node) -> bool:
        excepted = self.decision.policy_applied if self.decision and self.decision.is_exception else None
        names = {decision.id.casefold(), (decision.action or decision.id).casefold()}
        return decision.id in self.known or (excepted or "").casefold() in names


def proposals_in(text: str, known: frozenset[str], subjects: tuple[str, ...] = ()) -> list[Proposal]:
    steps = steps_of(text)
    whole = [Proposal(text, (text,), known)] if is_one_thought(text) else []
    parts = [Proposal(step, (step,), known, is_step=True) for step in steps if len(steps) > 1 or not whole]
    return [replace(one, subjects=subjects) for one in whole + parts]


async def proposals_of(runner: Runner, decision: Node) -> list[Proposal]:
    """A decision answers to those that it cites, supersedes, follows from or makes an exception to."""
    [page] = await edges_of(runner, [decision], _LINKS)
    chosen = [edge.target.label for edge in page.items if edge.type is EdgeType.CHOSEN]
    claims = tuple(dict.fromkeys([*names_of(decision), *chosen]))
    text = joined(*claims, decision.content, decision.context, decision.rationale)
    opening = Proposal(
        text[:OPENING_LENGTH],
        claims,
        frozenset({decision.id, *(end.id for edge in page.items for end in (edge.source, edge.target))}),
        decision,
        subjects=tuple(decision.subjects),
    )
    rest = await asyncio.to_thread(_past_the_opening, text) if len(text) > OPENING_LENGTH else []
    return [opening, *(replace(opening, text=step, is_step=True) for step in rest)]


def _past_the_opening(text: str) -> list[str]:
    """A whole ADR is read in passages, since a page of proposals would wait too long for each sentence."""
    opening = text[:OPENING_LENGTH]
    steps = [step for step in steps_of(text) if step not in opening]
    if len(steps) > _MOST_SENTENCES:
        return [piece.text for piece in split(text) if not piece.is_heading and piece.text not in opening]
    return steps
