# ruff: noqa: RUF001
"""Reads one statement of a status. The status has to open it, and has to be about the whole record."""

import re
from dataclasses import dataclass

from decisis.model.times import month_of
from decisis.model.vocabulary import PARTLY, STATUS, STATUSES, fold

REFERENCE = "xrefx"
"""This word stands for a link or a record's number, while the words around it are read."""
PAUSE = "xsepx"
"""This word stands for the punctuation between two clauses."""
STANDING, RETIRED = {"ACTIVE", "COMPLETED"}, {"REJECTED", "DEPRECATED", "SUPERSEDED"}

PIECE = r"(?:sections?|parts?|paragraphs?|points?|clauses?|items?|rules?|steps?)"
THIS = (
    r"(?:(?:this|the|it|diese[rs]?|cette|cet|esta|este|dit|deze|questa|questo|это) "
    r"(?:(?:adr|rfc|decision|record|document|proposal|one|entscheidung|decisao|besluit|decisione|решение) )?)?"
    r"(?:(?:is|was|has|been|now|hereby|fully|currently|formally|later|wurde|wird|ist|a|ete|est|fue|foi) )*"
)
_OPENING = re.compile(
    rf"(?:(?:{PAUSE}|v?\d+|status|decision|update) )*{THIS}"
    rf"(?P<words>(?:(?:in|under|for|ready for|needs|en|em|request for|early) )?(?:(?P<partly>{PARTLY.pattern}) )?"
    rf"(?P<status>{STATUS.pattern}))"
)
# After any other word, the status is an adjective, as in "Deprecated endpoints are removed".
_GOES_ON = re.compile(
    rf"{REFERENCE}|v?\d.*|\w+(?:ly|mente)|by|on|in|at|as|with|without|for|after|and|but|since|because|per|via|due|from"
    r"|to|until|during|following|see|pending|today|again|adr|am|durch|von|vom|im|mit|seit|und|par|le|et|avec|por|el|em"
    r"|en|y|e|con|com|pel[oa]|door|op|met|da|dal|il|на|в|с|и"
)
_DENIED = re.compile(rf"(?:{PAUSE} )?(?:(?:no|not|false|nein|non|not yet)(?: {PAUSE})?$|(?:if|once|when|unless)\b)")
_IN_PART = re.compile(rf"(?:{PAUSE} )?(?:{PARTLY.pattern}|(?:for |in )?(?:{PIECE}|only)\b)")
NARROWED = re.compile(
    r"\b(?:in part|partly|partially|except|teilweise|partiellement|parcialmente|with (?:respect|regard)|regarding"
    rf"|concerning|insofar|as (?:to|regards|far)|(?:rest|remainder) \w*\s?stands)\b|\bonly ?(?:{PAUSE} ?)*$"
    rf"|(?:^|{PAUSE}) (?:but )?(?:{PIECE}|partial {PAUSE})\b"
    rf"|^by (?:{REFERENCE}|[a-z]+ \d+) for (?!.*\b(?:reasons?|details|simplicity|good)\b)"
)
# As in "Implemented, and later reverted" or "Closed: rejected".
_SINCE = re.compile(rf"(?:(?:{PAUSE}|and|but|\d+) )*(?:(?:(?:then|later|now|since) )+|(?=no longer))")
_ONLY_AN_END = ("closed", "decided", "final")
_NEGATED = re.compile(rf"(?:{PAUSE} )*{THIS}(?:not|no|never|won t|wont|nicht|non|pas|nao|niet|не)\b")
_UNSPACED = re.compile("[\u3040-\u9fff]")
_CHOICE = re.compile(r"[|/·•]|\s(?:or|oder|ou|o|of|или)\s|(,)")


@dataclass(frozen=True)
class Stated:
    status: str | None = None
    """None if it is unclear."""
    doubt: str = "is not known"
    words: str = ""
    """The words that give the status, folded."""
    is_plain: bool = False
    """Nothing follows them but a date, a name, a link or a remark that is set apart."""


def clauses(text: str) -> str:
    """Folds the text, and keeps the ends of its clauses."""
    return fold(re.sub(r"[,;:()\[\]—–、，（）.!|/]|\s-+\s|→|[-=]>", f" {PAUSE} ", text.replace("§", " section ")))


def read_status(text: str) -> Stated:
    text = re.sub(r":[a-z_]{2,40}:", " ", text[:2000])  # Emoji by name.
    steps = re.split(r"→|⇒|[-=]>", text)
    if len(steps) > 1 and all(_opening(step).status for step in steps):
        return _opening(steps[-1])
    if _lists_choices(text):
        return Stated(doubt="is a list of choices")
    return _opening(text)


def _lists_choices(text: str) -> bool:
    # Brackets after a status may hold the template's hint.
    first = re.split(r"(?<=\w)\s*[({\[]|\.\s", text[:500])[0]
    pieces = [piece for piece in _CHOICE.split(first) if piece and piece != ","]
    found = [stated.status for piece in pieces if (stated := _opening(piece)).is_plain]
    differ = len(set(found)) > 1 and not set(found) <= STANDING and not set(found) <= RETIRED
    return differ and (len(found) > 2 or not all(_CHOICE.findall(first)))


def _opening(text: str) -> Stated:
    sentence = re.split(r"(?<=[^\W\d]{3}[.!])\s|。", text.strip()[:500])[0]
    words = " ".join(
        "0" if len(word) < 10 and word.isalpha() and not STATUS.match(word) and month_of(word) else word
        for word in clauses(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", sentence)).split()
    )
    if not (found := _OPENING.match(words)):
        if _UNSPACED.search(words):
            return _unspaced(words)
        return Stated(doubt="is a negation") if _NEGATED.match(words) else Stated()
    status, rest = STATUSES[found["status"]], words[found.end() :].strip()
    following = rest.partition(PAUSE)[0].split()
    is_plain = not following or bool(_GOES_ON.fullmatch(following[0]))
    if status == "PROPOSED":
        return Stated(status, "", found["words"], is_plain and len(following) < 8)
    since = _SINCE.match(rest) or (re.match(f"{PAUSE} |as ", rest) if found["status"] in _ONLY_AN_END else None)
    if since and (then := _opening(rest[since.end() :])).status in RETIRED:
        return then
    if _DENIED.match(rest) or re.match(r"[^(,;:—–]*\?", sentence):
        return Stated(doubt="is a question, a condition or a negation")
    if found["partly"] or _IN_PART.match(rest) or (status in RETIRED and NARROWED.search(rest)):
        if status == "REJECTED":
            return Stated(doubt="is about a part of the record")
        return Stated("ACTIVE", "", found["words"], is_plain)
    if not is_plain:
        other = STATUS.match(rest)
        if other and STATUSES[other[0]] == "PROPOSED" and len(following) == 1:
            return Stated("PROPOSED", "", f"{found['words']} {other[0]}")  # Such as "Final draft".
        if status in RETIRED or len(following) > 1 or (other and STATUSES[other[0]] not in STANDING):
            return Stated(doubt="is prose")
    return Stated(status, "", found["words"], is_plain and len(following) < 8)


def _unspaced(words: str) -> Stated:
    """In Japanese and Chinese the verb may come last, so a short clause has to do."""
    clause = next((one.strip() for one in words.split(PAUSE) if _UNSPACED.search(one)), "")
    found = STATUS.search(clause)
    if not found or len(re.sub(rf"{REFERENCE}|[\da-z ]", "", clause)) > 16:
        return Stated()
    if re.search("[未不非没]|ない|ません|ず|予定", clause.replace(found[0], "")):
        return Stated(doubt="is a negation")
    status = STATUSES[found[0]]
    is_partial = status not in ("PROPOSED", "REJECTED") and PARTLY.search(clause)
    return Stated("ACTIVE" if is_partial else status, "", found[0], True)
