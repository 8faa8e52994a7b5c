"""Turns text into terms for the full-text index. Only plain words and hashes reach Lucene, never its syntax."""

import hashlib
import re
import unicodedata

# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, and Korean joins particles to its words.
# In these scripts each character is indexed as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
# The vowel signs of the Indian scripts are part of a word, though Python does not count them as letters.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_INDIC}]){{1,40}}")
# The same words, found several times as fast.
_ASCII_WORD = re.compile("[a-z0-9]{1,40}")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
UNSPACED_RUN = re.compile(f"(?:(?![\u3000-\u3004\u3008-\u3020\u30fb])[{_UNSPACED}])+")
_COMPOUND = re.compile(r"[A-Za-z0-9]+(?:(?:[-.]|_+)[A-Za-z0-9]+)*")
_IDENTIFIER = re.compile(
    r"""
    [A-Za-z].*[0-9]         # AUTH-4029, sha256
    | \w*[A-Za-z0-9]_       # cust_ref_no
    | [a-z]+[A-Z][a-z]      # maxRetries
    | ([A-Z][a-z]+){2}      # KeyError
    | [A-Z]{4,}$            # ECONNRESET
    | [a-z]{2,}\.[a-z]{2}   # package.json
    | [0-9]+[A-Za-z]+[0-9]  # 40P01, 0x1f
    | [0-9]+\.[0-9]+\.[0-9] # 1.2.3
    | [0-9]{5,}$            # 53300; shorter numbers are mostly amounts and years
    """,
    re.VERBOSE,
)
_SHORTEST_IDENTIFIER = 4
_NAME = re.compile(
    r"""
    \b[A-Za-z]{0,20}[a-z][A-Z][A-Za-z]{0,20}\b          # a capital inside a word: jOOQ, RabbitMQ
    | (?:(?<=[\w,;]\ )|(?<=\w/))["'`(\[*\u201c\u2018]*   # inside a sentence, perhaps after a quote,
      [A-Z\u00c0-\u00de][a-zA-Z\u00e0-\u017f]+\b          # a capitalized word: Temporal
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"(?<![A-Za-z0-9])([A-Za-z]{2,20})[-_ ]?#?0*([0-9]{1,8})(?![A-Za-z0-9])")
_SHORTEST_STEM, _LONGEST_STEM = 3, 5


def words(text: str) -> list[str]:
    """In lower case, which also keeps AND, OR and NOT from being operators."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def word_count(text: str) -> int:
    """Roughly. Without spaces, a word is about two characters."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text)) // 2)


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED_CHARACTER.match(word))


def stem(word: str) -> str:
    """A rough stem, for comparing words in this process. The index has a stemmer of its own."""
    if not word.isalpha() or len(word) <= _SHORTEST_STEM:
        return word
    return word.removesuffix("s")[:_LONGEST_STEM]


def label_term(text: str) -> str:
    """Two labels with the same words give the same term, whatever their case and punctuation."""
    return "label:" + " ".join(words(text))


def record_numbers(text: str) -> list[str]:
    """Every word that a number follows, in one spelling: `ADR 12` and `adr-0012` both give `adr-12`."""
    return [f"{series.lower()}-{number}" for series, number in _NUMBERED.findall(text)]


def number_in_id(id: str) -> str | None:
    """`PEP-484` and `billing-adr-12` end in a record's number. `support-in-2024` does not."""
    found = _NUMBERED.fullmatch(id) or re.search(r"(?<![A-Za-z0-9])(?:[A-Z]{2,20}|adr|rfc)[-_]?[0-9]{1,8}$", id)
    return record_numbers(found[0])[0] if found else None


def identifiers(text: str) -> list[str]:
    """Error codes, ticket numbers and names from code, each once: the terms that a model cannot tell apart."""
    found = dict.fromkeys(_COMPOUND.findall(text))
    return [term for term in found if len(term) >= _SHORTEST_IDENTIFIER and _IDENTIFIER.match(term)]


def names(text: str) -> list[str]:
    """The words that are written as names, each once. A line in title case or in capitals tells nothing."""
    lines = (line for line in text.splitlines() if not (line.isupper() or line.istitle()))
    return list(dict.fromkeys(re.sub(r"^\W+", "", name) for line in lines for name in _NAME.findall(line)))


def opaque(*parts: object) -> str:
    """One term that the analyzer neither splits nor stems, whatever the parts hold: it ends in a digit."""
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=10).hexdigest() + "0"
