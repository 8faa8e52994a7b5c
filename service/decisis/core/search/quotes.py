"""Chooses the passage of a match that is quoted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from decisis.core.graph.nodes import Node
from decisis.core.search.candidates import Compared, Whole
from decisis.core.search.documents import Document
from decisis.core.search.passages import Passage, PassageSource, label_passage, text_passages
from decisis.core.search.ranking import KEYWORDS, Scoring
from decisis.core.search.terms import word_count, words

# A line of a few words is near to a short question, but seldom answers it. A passage earns this by its length.
_LENGTH = 0.2
_FULL_LENGTH_WORDS = 40


@dataclass(frozen=True)
class Quote:
    passage: Passage
    shared_keywords: int


def quote(found: Whole, scoring: Scoring) -> Quote:
    """The label is quoted only if there is no other text, since a match shows it anyway."""
    choices = [entry for entry in found.entries if entry.passage and entry.passage.source is not PassageSource.LABEL]
    whole = next((entry for entry in found.entries if entry.passage is None), None)
    if whole and not any(entry.passage and entry.passage.source is PassageSource.TEXT for entry in choices):
        choices += _own_passages(found.node, whole.cosine)
    if any(choice.passage and choice.passage.option_id for choice in choices):
        choices = [choice for choice in choices if not any(_only_names(choice, other) for other in choices)]
    if not choices:
        return Quote(label_passage(found.node), 0)
    held = [scoring.question.keywords_in(choice.words) for choice in choices]
    scores = _scores(choices, held, scoring)
    best = scores.index(max(scores))
    return Quote(choices[best].passage or label_passage(found.node), len(held[best]))


def _only_names(option: Compared, section: Compared) -> bool:
    """True for an option without a reason, if the other passage is the section under its name."""
    one, other = option.passage, section.passage
    if not (one and other and one.source is PassageSource.OPTION and other.source is PassageSource.TEXT):
        return False
    return one.option_id == other.option_id and " ".join(words(one.text)) in section.words


def _own_passages(node: Node, cosine: float) -> list[Compared]:
    """A short text has one vector for all of its fields, so only keywords and length can choose among them."""
    passages = text_passages(Document(node), node.rationale, node.content, node.context) or [label_passage(node)]
    label = words(node.label)
    return [Compared(cosine, passage, " ".join(label + words(passage.indexed_text))) for passage in passages]


def _scores(choices: Sequence[Compared], held: Sequence[set[str]], scoring: Scoring) -> list[float]:
    """A keyword counts for less the more of the document's passages hold it."""
    question = scoring.question
    holders = Counter(keyword for keywords in held for keyword in keywords)
    weights = {keyword: math.log1p(len(held) / count) / math.log1p(len(held)) for keyword, count in holders.items()}
    return [
        (scoring.calibration.closeness(choice.cosine) if question.is_readable else 0)
        + KEYWORDS * sum(weights[keyword] for keyword in keywords) / math.sqrt(max(1, len(question.keywords)))
        + _LENGTH * min(1, word_count(choice.passage.text if choice.passage else "") / _FULL_LENGTH_WORDS)
        for choice, keywords in zip(choices, held, strict=True)
    ]
