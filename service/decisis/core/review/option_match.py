"""Measures what a proposal is most like in one decision: what that decision did, or an option that it turned down."""

import re
from dataclasses import dataclass
from functools import cached_property

from decisis.core.graph.nodes import Node
from decisis.core.review.proposal import Proposal, keywords, names_of
from decisis.core.search.answer import Match
from decisis.core.search.engine import Search
from decisis.core.search.models import Vectors
from decisis.core.search.passages import Passage, PassageSource
from decisis.core.search.terms import names
from decisis.model.passages import plain_text

# All of these are in closeness, which runs from 0 for unrelated texts to 1 for the same.
# An option whose passages are this much farther than the decision's own is not worth embedding.
_CONSIDERED = -0.12
# How far an option may trail what the decision did, by its passages and its label together, and still be meant.
_MEANT = -0.15
# A near repeat is this close to the label, and an option also leads what the decision did by this much.
_REPEATS_DECISION = 0.4
_REPEATS_OPTION = 0.45
_OPTION_LEAD = 0.1
_MOST_EMBEDDED = 3

_REJECTING_HEADING = re.compile(r"\b(?:alternatives?|rejected|discarded|other options|not chosen)\b", re.IGNORECASE)
_REJECTING_TEXT = re.compile(r"\b(?:rejected|discarded|discounted|dismissed|ruled out|decided (?:against|not))\b", re.I)


@dataclass(frozen=True)
class Rejection:
    """What a decision turned down. The option is None if only its prose says so."""

    option: Node | None
    passage: Passage
    is_repeated: bool = False
    is_named: bool = False
    is_mentioned: bool = False


@dataclass(frozen=True)
class OptionMatch:
    """Its methods embed labels, so they block."""

    proposal: Proposal
    search: Search
    match: Match
    chosen: list[Node]
    rejected: list[Node]

    @cached_property
    def is_word_for_word(self) -> bool:
        """The proposal has the very words of the decision's label, or of an option that it chose."""
        return any(map(self.proposal.says, self._own_labels))

    @cached_property
    def named_option(self) -> Node | None:
        """A rejected option that the proposal names, whatever it says of it."""
        said = self.proposal.claimed
        return next(
            (one for one in self.rejected if self._is_named(one, said) or self._mentions_rare_term(one, said)), None
        )

    def repeats_decision(self) -> bool:
        if self.is_word_for_word:
            return True
        if not self._can_compare or any(map(self.proposal.denies, self._own_labels)):
            return False
        return self._own_closeness >= _REPEATS_DECISION

    def rejection(self) -> Rejection | None:
        """What the decision turned down, if the proposal is more like that than like what it did."""
        if said := next((option for option in self.rejected if self.proposal.says(option.label)), None):
            return Rejection(said, self._passage_about(said), is_repeated=True, is_named=True)
        if self.is_word_for_word:
            return None
        return self._affirmed_rejection() or self._denied_rejection() or self._rejection_in_prose()

    def _affirmed_rejection(self) -> Rejection | None:
        options = [option for option in self.rejected if not self.proposal.denies(option.label)]
        named = [option for option in options if self._is_named(option, self.proposal.affirmed)]
        if not self._can_compare:
            return Rejection(named[0], self._passage_about(named[0]), is_named=True) if named else None

        # An option such as "an external engine" names its products only in its text.
        mentioned = [option for option in options if self._mentions_rare_term(option, self.proposal.affirmed)]
        near = named or mentioned or [option for option in options if self._passage_lead(option) >= _CONSIDERED]
        if near := sorted(near, key=self._passage_lead, reverse=True)[:_MOST_EMBEDDED]:
            closeness = dict(zip(near, self._closeness([option.label for option in near]), strict=True))
            best = max(near, key=lambda option: closeness[option] + self._passage_lead(option))
            lead = closeness[best] - self._own_closeness
            if named or mentioned or lead + self._passage_lead(best) > _MEANT:
                is_repeated = closeness[best] >= _REPEATS_OPTION and lead >= _OPTION_LEAD
                return Rejection(best, self._passage_about(best), is_repeated, bool(named), bool(mentioned))
        return None

    def _denied_rejection(self) -> Rejection | None:
        option = self.named_option
        return Rejection(option, self._passage_about(option), is_mentioned=True) if option else None

    def _rejection_in_prose(self) -> Rejection | None:
        passage = self.match.passage
        if passage.source is not PassageSource.TEXT or passage.option_id or not self._can_compare:
            return None
        is_rejecting = _REJECTING_HEADING.search(passage.heading or "") or _REJECTING_TEXT.search(passage.text)
        return Rejection(None, passage) if is_rejecting else None

    def _is_named(self, option: Node, said: frozenset[str]) -> bool:
        """The proposal has every word that sets the option apart from what was done, or a rare one of them."""
        distinct = keywords(option.label) - keywords(" ".join(self._own_labels))
        rare = distinct & keywords(" ".join(self.match.rare_terms))
        return bool(distinct) and (distinct <= said or not rare.isdisjoint(said))

    def _mentions_rare_term(self, option: Node, said: frozenset[str]) -> bool:
        rare = keywords(" ".join(self.match.rare_terms)) - keywords(" ".join(self._own_labels))
        return bool(rare & said & keywords(" ".join(names(plain_text(option.rationale or "")))))

    def _passage_about(self, option: Node) -> Passage:
        passages = [self.match.passage, *(entry.passage for entry in self.match.entries if entry.passage)]
        about = [passage for passage in passages if passage.option_id == option.id]
        return next((one for one in about if one.text != option.label), None) or Passage(
            option.label, PassageSource.OPTION, option_id=option.id
        )

    def _passage_lead(self, option: Node) -> float:
        """How much closer the option's passages are than those about anything but a rejected option."""
        entries, rejected = self.match.entries, {one.id for one in self.rejected}
        about = [(entry.passage.option_id if entry.passage else None, entry.cosine) for entry in entries]
        # Only the nearest entries were read, so any other is at most as near as the last.
        farthest = min((cosine for _, cosine in about), default=0)
        own = max((cosine for id, cosine in about if id == option.id), default=farthest)
        others = max((cosine for id, cosine in about if id not in rejected), default=farthest)
        closeness = self.search.generation.calibration.closeness
        return closeness(own) - closeness(others)

    def _closeness(self, labels: list[str]) -> list[float]:
        """A stored vector also holds the record's title and reasons, so the bare labels are embedded here."""
        generation = self.search.generation
        cosines = (generation.embed(labels) @ self._claims.T).max(axis=1)
        return [generation.calibration.closeness(cosine) for cosine in cosines.tolist()]

    @cached_property
    def _claims(self) -> Vectors:
        if self.proposal.claims == (self.proposal.text,):
            return self.search.vector[None]
        return self.search.generation.embed(self.proposal.claims)

    @cached_property
    def _own_labels(self) -> list[str]:
        return list(dict.fromkeys([*names_of(self.match.node), *(option.label for option in self.chosen)]))

    @cached_property
    def _own_closeness(self) -> float:
        return max(self._closeness(self._own_labels[:_MOST_EMBEDDED]))

    @property
    def _can_compare(self) -> bool:
        """False if the model cannot read the proposal's language."""
        return self.search.notice is None
