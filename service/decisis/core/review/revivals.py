"""Judges a change by its code. To a model, code that follows a decision is much like code that goes against it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from decisis.core.graph.nodes import Node
from decisis.core.review.code import added_code
from decisis.core.review.excerpts import WORD, Excerpt, Source
from decisis.core.review.findings import Finding
from decisis.core.review.mentions import chosen_text
from decisis.core.review.patch import ChangedFile
from decisis.core.review.proposal import keywords
from decisis.core.search.passages import Passage, PassageSource
from decisis.core.search.terms import names, words
from decisis.model.enums import FindingKind

# A line needs this share of the words that set an option apart, and never fewer than so many.
_SHARE, _FEWEST_WORDS = 0.5, 2
# A passage with less code than this is prose.
_CODE_SHARE = 1 / 3
# A label often begins with one, which says nothing about the option.
_VERBS = keywords("add adopt keep make use using")
_QUOTED = re.compile(r"`([^`]+)`")
_ADDRESS = re.compile(r"\bhttps?://\S+")


class Code:
    """The new lines of a change. Its methods block. A file is lexed only once its plain words have matched."""

    def __init__(self, files: Sequence[ChangedFile]) -> None:
        self._files = {file.path: file for file in files}
        self._lexed: dict[str, dict[int, str]] = {}

    def without_prose(self, passage: Excerpt) -> Excerpt:
        """Keeps only the code of a passage, unless it is mostly prose."""
        code = WORD.findall(" ".join(self._line(passage.source.path or "", number) for number in passage.lines))
        is_code = len(code) >= len(passage.text.split()) * _CODE_SHARE
        return replace(passage, text=" ".join(code), is_code=True) if is_code else passage

    def revivals(self, candidates: Sequence[Finding], near: Container[str]) -> Iterator[Finding]:
        """Yields a warning for each option of these decisions that a line of code spells out.

        Ordinary words meet by chance, so they count only for those that are `near`. For the others it takes a name.
        """
        for finding in candidates:
            for option in finding.rejected:
                if sources := self._spelling_out(option, _own_words(finding), finding.node.id in near):
                    yield Finding(
                        FindingKind.REJECTED_BEFORE,
                        finding.node,
                        finding.chosen,
                        finding.rejected,
                        Passage(option.label, PassageSource.OPTION, option_id=option.id),
                        turned_down=option,
                        reason=option.rationale,
                        is_warning=True,
                        is_strong=True,
                        sources=sources,
                    )

    def _spelling_out(self, option: Node, own: frozenset[str], is_near: bool) -> list[Source]:
        """Returns the first line of each file that has a name of the option, or enough of its other words."""
        distinct = _plain_words(option) - own
        needed = max(_FEWEST_WORDS, len(distinct) * _SHARE) if is_near else math.inf
        terms = [set(words(term)) for term in _terms(option.label, len(distinct)) if keywords(term) - own]
        # What the old lines had is not brought back.
        terms = [term for term in terms if not term <= self._old_words]

        def is_on(line: str) -> bool:
            spelled = _spelled(line)
            return len(distinct & keywords(spelled)) >= needed or any(term <= set(words(spelled)) for term in terms)

        counts = Counter(place for word in distinct for place in self._lines_with.get(word, ()))
        places = {place for place, count in counts.items() if count >= needed}
        places.update(*(self._lines_with.get(word, ()) for term in terms for word in keywords(" ".join(term))))
        found: dict[str, int] = {}
        for path, number in sorted(places):
            if path not in found and is_on(self._files[path].added[number]) and is_on(self._line(path, number)):
                found[path] = number
        return [Source(path, number) for path, number in found.items()]

    def _line(self, path: str, number: int) -> str:
        if path not in self._lexed:
            self._lexed[path] = added_code(self._files[path])
        return self._lexed[path].get(number, "")

    @cached_property
    def _lines_with(self) -> dict[str, list[tuple[str, int]]]:
        """The path and the number of each new line, by its keywords."""
        lines = defaultdict(list)
        for file in self._files.values():
            for number, line in file.new_lines().items():
                for word in keywords(_spelled(line)):
                    lines[word].append((file.path, number))
        return lines

    @cached_property
    def _old_words(self) -> set[str]:
        return {word for file in self._files.values() for line in file.removed for word in words(_spelled(line))}


def is_borne_out(finding: Finding, passage: Excerpt) -> bool:
    """A warning that rests on likeness needs code, with words that set the option apart from what was chosen."""
    if not finding.is_warning or not passage.is_code:
        return False
    if finding.turned_down is None:
        return True
    return len(_plain_words(finding.turned_down) & keywords(passage.text) - _own_words(finding)) >= _FEWEST_WORDS


def _plain_words(option: Node) -> frozenset[str]:
    """What a label quotes as code counts only as a whole. The words of a link are in any other link too."""
    return keywords(_ADDRESS.sub(" ", _QUOTED.sub(" ", option.label))) - _VERBS


def _own_words(finding: Finding) -> frozenset[str]:
    """The words of what was chosen, and of its place, are in code that complies too."""
    return keywords(" ".join([chosen_text(finding), *finding.node.paths]))


def _terms(label: str, distinct: int) -> list[str]:
    """What the label quotes as code, and the name of a product if that is at least half of what it says."""
    products = [label] if len(label.split()) == 1 else [name for name in names(label) if not name.isupper()]
    return [*_QUOTED.findall(label), *(products if distinct * _SHARE <= 1 else ())]


def _spelled(line: str) -> str:
    """`RabbitMQClient` is read whole, in its parts, and as `RabbitMQ` and `MQClient`."""
    pairs = (one[0] + other[0] for one, other in pairwise(WORD.finditer(line)) if one.end() == other.start())
    return " ".join([line, *WORD.findall(line), *pairs])
