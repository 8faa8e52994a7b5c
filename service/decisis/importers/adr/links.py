"""Finds the other records that a record names, and what it says of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from decisis.importers.adr.header import Fact
from decisis.importers.adr.markdown import LINK, Block, Page
from decisis.importers.adr.options import OPTION_PARTS
from decisis.importers.common.status import NARROWED, PAUSE, PIECE, REFERENCE, THIS, clauses, read_status
from decisis.model.records import Relation
from decisis.model.vocabulary import PARTLY, any_of, fold, words_for

_VERB = rf"(?:(?P<passive>{any_of(words_for('supersededBy'))})|(?P<active>{any_of(words_for('supersedes'))}))"
_CLAIM = re.compile(rf"{_VERB}(?: (?:the|adr|decision|record|o|a|la|le|l|die|den|{PAUSE}))* $")
# A date may stand inside the verb, or before it, and its day is no record's number.
_DAY = r"\(?(?:\d{4}-\d\d-\d\d|(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?, )?(?:19|20)\d\d\b)\)?"
_WHEN = re.compile(rf"(?:\b(?:on|in|as of) )?(?<![\w/-]){_DAY}(?![\w/-])")
_PIECE_NUMBER = re.compile(rf"(\b{PIECE}|§) ?\d[\d.]*(?:(?:, | and |-)\d[\d.]*)*", re.IGNORECASE)
_SUBJECT = re.compile(rf"(?:(?:note|update|status|warning|important|and|but|then|\d+|{PAUSE}) )*{THIS}")
_AND = re.compile(rf"(?:(?:and|und|et|y|e|en|и|adr|{PAUSE}) ?)*")
_CHANGED = "amended|superseded|replaced|extended|clarified|refined|updated|modified|changed"
_DONE_TO_IT = re.compile(rf"\b(?:{_CHANGED}) (?:in part )?(?:by|in) $")
_SCOPE = re.compile(rf"{PARTLY.pattern}|\b{PIECE}\b")
# What follows the name of a record may narrow the claim, or make it depend on something.
_NARROWED = re.compile(rf" (?:s |(?:{PAUSE} )?(?:but )?(?:only|where|if|once|when|upon)\b)|.*(?:{NARROWED.pattern})")
_REMARK = re.compile(r"^ ?(\([^()]*\)|[-\u2013\u2014,] (?!ADR|and )[A-Za-z]+ \d)")
_POINTER = re.compile(r"(?:^|\.\s)See (?:\ue000|[A-Z]+[- ]?\d)")
_LIMITED = re.compile(rf" (?:{PAUSE} )?(?:for|on (?:the|how|what)|in (?:the|its))\b")


@dataclass(frozen=True)
class Mention:
    relation: Relation
    line: int
    address: str | None
    number: str | None
    is_prose: bool = False
    """A supersession that is only said in running text needs the older record's status to confirm it."""
    is_loose: bool = False
    """A number such as that of an RFC may be another collection's, so it need not lead anywhere."""
    remark: str = ""
    """What follows the name, as in brackets. Unless that is the record's title, it may narrow the claim."""
    file: Path | None = None


def is_claim(text: str) -> bool:
    """Says whether a statement begins with what the record replaces or amends, which is not its status."""
    words = fold(LINK.sub(f" {REFERENCE} ", text))
    found = re.match(rf"{THIS}(?:{_VERB}|amends|extends|clarifies|refines|relates to|related|see)\b", words)
    # In German and French, `replaces` and `replaced` are spelled alike.
    return bool(found and not found["passive"] and re.search(rf"\d|{REFERENCE}", words[found.end() :][:40]))


def mentions_in(
    page: Page, facts: list[Fact], overruled: list[Fact], title: Block | None, series: str | None, is_superseded: bool
) -> list[Mention]:
    """`series` is what the collection calls its records, if that is not ADR."""
    finder = _Finder(series)
    mentions: list[Mention] = []
    lines: set[int] = set()
    for fact in facts:
        if fact.part in ("status", "supersedes", "supersededBy"):
            lines.update(range(fact.line, fact.line + fact.text.count("\n") + 1))
            text = fact.text if fact.part == "status" else f"{fact.label} {fact.text}"
            for mention in finder.find(text, fact.line, is_fact=True):
                is_overruled = fact in overruled and mention.relation is Relation.SUPERSEDED_BY
                mentions.append(as_link(mention) if is_overruled else mention)
        elif fact.line <= page.body_start and fact.part != "title":
            mentions += finder.find(f"{fact.label} {fact.text}", fact.line, is_prose=True)
    is_open = is_superseded and not any(mention.relation is Relation.SUPERSEDED_BY for mention in mentions)
    pointers = {fact.line + below for fact in facts for below in (0, 1) if _POINTER.search(fact.text)}
    if is_open and mentions and mentions[0].line in pointers:  # As in "Superseded. See ADR-7."
        mentions[0] = replace(mentions[0], relation=Relation.SUPERSEDED_BY)
    is_about_options = False
    for block in page.blocks:
        if 0 < block.level <= 2:
            is_about_options = block.part in OPTION_PARTS
        texts = [block.text] if not block.rows else [" ".join(row) for row in block.rows]
        for index, text in enumerate(texts if block is not title else ()):
            line = block.start + 1 + index + (index > 0)
            mentions += [
                one for one in finder.find(text, line, is_prose=is_about_options or None) if one.line not in lines
            ]
    places = ((one, page.origin(one.line)) for one in mentions)
    return [replace(one, line=origin.line, file=origin.file) for one, origin in places]


def as_link(mention: Mention) -> Mention:
    relation = Relation.INFORMS if mention.relation is Relation.SUPERSEDED_BY else Relation.CITES
    return replace(mention, relation=relation)


class _Finder:
    def __init__(self, series: str | None) -> None:
        letters = "(?i:ADR)" + (f"|{re.escape(series.upper())}|{re.escape(series)}" if series else "")
        named = rf"{LINK.pattern}|(?<![a-zA-Z0-9/])(?:{letters})[-_ ]?#?(\d{{1,6}})(?![0-9]|\.\d)"
        path = r"(?<![\w./-])([\w./-]+\.(?:md|rst|adoc)\b|[\w./-]*/\d+-[\w/-]+|\d{3,}-[a-z][\w-]+)"
        self._in_prose = re.compile(named)
        self._in_a_fact = re.compile(rf"{named}|{path}|(?<![\w./-])#?(\d{{1,6}})(?![\w/:]|[.-]\d)")

    def find(self, text: str, line: int, *, is_fact: bool = False, is_prose: bool | None = False) -> Iterator[Mention]:
        """With `is_prose` None, a text counts as prose unless it is nothing but its claim."""
        pattern = self._in_a_fact if is_fact else self._in_prose
        text = _PIECE_NUMBER.sub(r"\1", _WHEN.sub("", text)) if is_fact else text
        if not pattern.search(text):
            return
        remaining = pattern.finditer(text)
        masked = pattern.sub(f" {REFERENCE} ", text)
        sentences = re.split(r"(?<=[.!?])\s+" if is_fact else r"(?<=[.!?])\s+|\n(?=[A-ZÀ-Þ])", masked.strip())
        for sentence in sentences:
            *befores, after = f" {clauses(sentence)} ".split(REFERENCE)
            relation, before = Relation.CITES, ""
            for index, gap in enumerate(befores):
                if (named := next(remaining, None)) is None:
                    return
                before = (before + gap).lstrip()[-400:]
                if not (index > 0 and _AND.fullmatch(gap.strip())):
                    rest = next((one for one in [*befores[index + 1 :], after] if not _AND.fullmatch(one.strip())), "")
                    relation = _relation(before, rest, sentence, is_fact=is_fact)
                before += REFERENCE
                at = line + text.count("\n", 0, named.start())
                is_alone = len(sentences) == 1 and len(after.replace(PAUSE, "").split()) < 8
                is_alone = is_alone and not re.search(r"\b(?:because|since|which|as|so)\b", after)
                if mention := self._mention(named, relation, at, not is_alone if is_prose is None else is_prose):
                    yield mention

    def _mention(self, named: re.Match[str], relation: Relation, line: int, is_prose: bool) -> Mention | None:
        address, number = named[1], named[3]
        if address and address.startswith("#") and (inner := self._in_prose.search(named[2])):
            address, number = None, inner[3]
        elif address is None and number is None:
            # A bare number may be a count or a day, unless the words before it call for a record.
            if relation is Relation.CITES:
                return None
            address, number = named[4], named[5]
        is_loose = relation in (Relation.CITES, Relation.INFORMS) and "adr" not in named[0].lower()
        remark = _REMARK.findall(named.string[named.end() : named.end() + 300])
        return Mention(relation, line, address, number, is_prose, is_loose, "".join(remark))


def _relation(before: str, after: str, sentence: str, *, is_fact: bool) -> Relation:
    """Takes the folded words on either side of a record's name."""
    claim = _CLAIM.search(before)
    status = read_status(sentence).status if is_fact else None
    if claim and not _NARROWED.match(after) and _is_own(before[: claim.start()], opens_with_status=bool(status)):
        if status == "SUPERSEDED" and claim["passive"]:
            return Relation.SUPERSEDED_BY
        if not _LIMITED.match(after):
            return Relation.SUPERSEDED_BY if claim["passive"] else Relation.SUPERSEDES
    # This covers `Superseded, see ADR-7`, and languages such as Japanese in which the verb comes last.
    is_pointer = not claim and REFERENCE not in before and len(before.replace(PAUSE, "").split()) < 8
    if status == "SUPERSEDED" and is_pointer and not _DONE_TO_IT.search(before):
        return Relation.SUPERSEDED_BY
    is_passive = (claim and claim["passive"]) or _DONE_TO_IT.search(before)
    return Relation.INFORMS if is_passive else Relation.CITES


def _is_own(subject: str, *, opens_with_status: bool) -> bool:
    """Says whether the words before a verb leave the whole record as its subject, as in "Accepted, and supersedes"."""
    if _SUBJECT.fullmatch(subject):
        return True
    if not opens_with_status or _SCOPE.search(subject):
        return False
    pieces = re.split(rf"(?:{PAUSE}|\band|\bbut) ", subject)
    is_short = len(subject.replace(PAUSE, "").split()) < 10
    return is_short and (bool(_SUBJECT.fullmatch(pieces[-1])) if len(pieces) > 1 else len(subject.split()) == 1)
