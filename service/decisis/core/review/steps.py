"""Splits a plan into its steps. In the vector of a whole plan one step is lost, and the model reads only its start."""

import re
from collections.abc import Iterator
from textwrap import wrap

from decisis.core.search.terms import word_count, words

_STEP_WORDS = 45
# Up to this length a paragraph may describe one thing, so it is read whole as well as by its sentences.
_PARAGRAPH_WORDS = 120
_SENTENCE_LENGTH = 400
_MARKER = r"(?:(?:[-*+>\u2022]|#{1,6}|\d{1,3}[.)]|\[[ xX]\])[ \t]+)"
# A line that begins in lower case, after one that is long enough to have been wrapped, carries that one on.
_WRAPPED = re.compile(r"(?<=[^\n]{50}[^\n.!?])\n[ \t]*(?=[a-z(`])")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[\u3002\uff01\uff1f])")


def steps_of(text: str) -> list[str]:
    """Its items, headings and paragraphs, each once. A short text of one line is its own only step."""
    lines = _WRAPPED.sub(" ", "\n".join(text.splitlines())).splitlines()
    steps = (step for line in lines for step in _parts(re.sub(f"^{_MARKER}+", "", line.strip())))
    return list(dict.fromkeys(filter(words, steps))) or [text]


def _parts(line: str) -> Iterator[str]:
    count = word_count(line)
    if count <= _PARAGRAPH_WORDS and len(line) <= 2 * _SENTENCE_LENGTH:
        yield line
        if count <= _STEP_WORDS:
            return
    for sentence in _SENTENCE_END.split(line):
        yield from wrap(sentence, _SENTENCE_LENGTH)
