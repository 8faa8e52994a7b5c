"""Splits a plan into its steps. In the vector of a whole plan one step is lost, and the model reads only its start."""

import re
from collections.abc import Iterator
from textwrap import wrap

from decisis.core.search.terms import word_count, words

_STEP_WORDS, _STEP_LENGTH, _PARAGRAPH_WORDS = 45, 400, 120
_MARKER = r"(?:(?:[-*+>\u2022]|#{1,6}|\d{1,3}[.)]|\[[ xX]\])[ \t]+)"
# A line that begins in lower case, after one that is long enough to have been wrapped, carries that one on.
_WRAPPED = re.compile(r"\n(?<=[^\n]{50}[^\n.!?]\n)[ \t]*(?=[a-z(`])")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[\u3002\uff01\uff1f])")


def steps_of(text: str) -> list[str]:
    """Its items, headings and paragraphs, each once. A long one is cut into sentences."""
    lines = _WRAPPED.sub(" ", "\n".join(text.splitlines())).splitlines()
    steps = (step for line in lines for step in _parts(re.sub(f"^{_MARKER}+", "", line.strip())))
    return list(dict.fromkeys(filter(words, steps))) or [text]


def is_one_thought(text: str) -> bool:
    """True for a few sentences, which a model reads whole, and false for a list."""
    return word_count(text) <= _PARAGRAPH_WORDS and not re.search(rf"\n\s*{_MARKER}", text)


def _parts(line: str) -> Iterator[str]:
    for part in [line] if word_count(line) <= _STEP_WORDS else _SENTENCE_END.split(line):
        yield from [part] if len(part) <= _STEP_LENGTH else wrap(part, _STEP_LENGTH)
