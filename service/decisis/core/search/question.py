"""Picks out the terms of a question that keyword search looks for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from decisis.core.search import stop_words
from decisis.core.search.terms import (
    UNSPACED_RUN,
    identifiers,
    is_unspaced,
    label_term,
    names,
    record_numbers,
    stem,
    words,
)

NARROW_WORDS, FULL_BREADTH_WORDS = 20, 40
_MOST_WORDS_WITH_NAMES = 49
# Lucene takes 1,024 clauses, and a filter may need some 620.
_MOST_CLAUSES = 350
_MOST_LOOKUPS = 20
_IGNORED = stop_words.ENGLISH | stop_words.ASKING
_KEYWORDS_OF_A_SHORT_QUESTION = 5
# A number without a series is that of any record. An imported one's is also indexed as that of an ADR.
_RECORD_NUMBER = re.compile(r"(?:\b(?:decision|(adr))(?: number| no\.?)? #?|^#?(?=\d+\??$))(\d{1,8})\b")
_LAST_LATIN_LETTER = "\u024f"
_FIRST_CJK = "\u2e80"
_PARTICLES = ("de", "del", "della", "di", "du", "la", "le", "los", "y", "van", "von", "der", "den")


@dataclass(frozen=True)
class Question:
    text: str
    is_readable: bool = True
    """False if it is in a language that the model does not know, so that only its keywords count."""
    labels: tuple[str, ...] = ()
    """Texts for which a decision is found first if it, or one of its options, is labelled in just those words."""

    @cached_property
    def breadth(self) -> float:
        """From 0 for a sentence that asks for one thing, to 1 for the description of a whole situation."""
        return min(1.0, max(0.0, (self._distinct_words - NARROW_WORDS) / (FULL_BREADTH_WORDS - NARROW_WORDS)))

    @cached_property
    def _distinct_words(self) -> int:
        return len(set(words(self.text)))

    @cached_property
    def keywords(self) -> dict[str, int]:
        """How often each occurs. In a script without spaces, a keyword is a few characters joined by spaces."""
        ignored = _IGNORED if self.is_readable else _IGNORED | stop_words.OTHER_LATIN
        found = [word for word in words(self.text) if word not in ignored and not is_unspaced(word)]
        found += [*_character_groups(stop_words.UNSPACED.sub(" ", self.text))]
        kept, clauses = {}, 0
        for keyword, count in Counter(found or _character_groups(self.text)).items():
            # Lucene may split a word of another script further than we did.
            clauses += 1 if keyword.isascii() else (len(keyword) + 1) // 2
            if clauses > _MOST_CLAUSES:
                break
            kept[keyword] = count
        return kept

    @cached_property
    def identifiers(self) -> list[str]:
        return _distinct(identifiers(self.text))

    @cached_property
    def names(self) -> list[str]:
        """Words that are written as names, such as Temporal and jOOQ. A long text has too many to tell anything."""
        if self._distinct_words > _MOST_WORDS_WITH_NAMES or not self.is_readable:
            return []
        return _distinct([name for name in names(self.text) if name.lower() not in self._no_names])

    @cached_property
    def possible_names(self) -> list[str]:
        """The other keywords of a short question. People type in lower case, so the records tell which are names."""
        if len(self.keywords) > _KEYWORDS_OF_A_SHORT_QUESTION or not self.is_readable:
            return []
        taken = self._no_names | {name.lower() for name in self.names}
        return [keyword for keyword in self.keywords if keyword.isalpha() and keyword not in taken]

    @cached_property
    def _no_names(self) -> frozenset[str]:
        series = {number.partition("-")[0] for number in record_numbers(self.text)}
        return _IGNORED | stop_words.CALENDAR | set(words(" ".join(self.identifiers))) | series

    @cached_property
    def references(self) -> list[str]:
        """What may be the id or the number of a record. An id that is a plain word has to be the whole question."""
        tokens = (token.strip("\"'`()[]<>,.:;!?") for token in self.text.lower().split())
        ids = [token for token in tokens if not (token.isalpha() or token.isdigit())]
        whole = self.text.strip().lower()
        numbers = record_numbers(self.text)
        numbers += [f"{'adr-' if is_adr else '#'}{int(number)}" for is_adr, number in _RECORD_NUMBER.findall(whole)]
        return list(dict.fromkeys([*map(label_term, self.labels), whole, *numbers, *ids]))[:_MOST_CLAUSES]

    def keywords_in(self, text_words: str) -> set[str]:
        """Those that a text holds, given its words joined by spaces."""
        padded = f" {text_words}"
        return {keyword for keyword, prefix in self._prefixes.items() if prefix in padded}

    def share_in(self, text_words: str) -> float:
        return len(self.keywords_in(text_words)) / max(1, len(self.keywords))

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        return {keyword: f" {stem(keyword)}" for keyword in self.keywords}


def is_english(text: str) -> bool:
    """True unless most of it is in another script, or its small words and accents are those of another language."""
    found = [word for word in words(text) if not word.isdigit()]
    other_script = sum(0.5 if is_unspaced(word) else 1 for word in found if word[0] > _LAST_LATIN_LETTER)
    latin = [word for word in found if word[0] <= _LAST_LATIN_LETTER]
    english = stop_words.ENGLISH.intersection(latin)
    plain = set(latin).intersection(words(_without_names(text)))
    foreign = plain & stop_words.OTHER_LATIN
    if foreign or not english:
        foreign |= {word for word in plain if not word.isascii()}
    return other_script <= len(latin) and len(foreign) <= max(1, len(english))


def _without_names(text: str) -> str:
    """José de la Cruz is no sign of a language. A capitalized word that opens the text may be."""
    tokens = ["", *text.split(), ""]
    shapes = "".join(
        "N" if token.lstrip("\"'([")[:1].isupper() else "p" if token in _PARTICLES else "-" for token in tokens
    )
    named = {at for name in re.finditer(r"(?<=..)N(?:p{0,2}N)*", shapes) for at in range(*name.span())}
    return " ".join(token for at, token in enumerate(tokens) if at not in named)


def _character_groups(text: str) -> Iterator[str]:
    """Overlapping pairs of characters, or triples in an alphabet such as Thai, stand in for the unmarked words."""
    for run in UNSPACED_RUN.findall(unicodedata.normalize("NFKC", text)):
        if characters := words(run):
            size = 2 if characters[0] >= _FIRST_CJK else 3
            for start in range(max(1, len(characters) - size + 1)):
                yield " ".join(characters[start : start + size])


def _distinct(terms: list[str]) -> list[str]:
    return list({term.lower(): term for term in terms}.values())[:_MOST_LOOKUPS]
