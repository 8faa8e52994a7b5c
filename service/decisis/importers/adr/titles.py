# ruff: noqa: RUF001
"""Finds a record's title, and takes its number, date and status out of it."""

import re
from dataclasses import asdict, dataclass, replace

from decisis.importers.adr.header import Fact
from decisis.importers.adr.markdown import FACTS, Block, Page, labelled, words_of
from decisis.importers.common.dates import is_date
from decisis.importers.common.status import read_status
from decisis.model.vocabulary import fold, part_named

DATED_NAME = re.compile(r"((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)")
_NUMBERED_NAME = re.compile(
    r"(?:((?:[a-z]{1,8}[-_]){0,2}?[a-z]{1,8})[-_ ]?(?=\d{3})|(adr|rfc)[-_ ]?)?(\d{1,6})(?![^\W_])", re.IGNORECASE
)
_KINDS = r"(?i:architectur(?:e|al) decision(?: record)?|decision(?: record)?|M?ADR)"
_SEPARATOR = r"(?:\s*[:：|·–—]\s*|[.)](?:\s+|$)|\s+-+\s+|\s*$)"
_NUMBER = re.compile(
    rf"(?P<open>\[)?(?:(?P<kind>{_KINDS})|(?P<series>[A-Z][A-Za-z]{{0,11}}(?:-[A-Za-z]{{1,12}}){{0,3}}))?[-_ ]?#?"
    rf"(?P<number>\d{{1,6}}|N{{3,}}|X{{3,}})(?(open)\])(?:(?P<separator>{_SEPARATOR})|\s+|-(?=[^\W\d]))"
)
_KIND_ALONE = re.compile(rf"\[(?:{_KINDS}|RFC)\]\s*|(?:{_KINDS}|RFC)(?:\s*[:：–—]\s*|\s+-\s+|$)")
# A record may have kept the title of the template that it was copied from.
_UNCHANGED = re.compile(rf"(?:.* - )?{_KINDS}|.* - {_KINDS} [Tt]emplate|(?!ADR)[A-Z]{{3}} [Tt]emplate")
_BLANK = re.compile(
    r"(?:(?:number|nummer|numero|adr|x+|n+|your|decision|short|descriptive|kurzer|the) )*(?:title|titel|titre|titulo"
    r"|titolo)(?: (?:court|here|goes here|of the (?:adr|decision)|de la decision))?|.*short title.*"
)
_REPLACES = re.compile(r"(?:\(|[-–—;] )(?:super[sc]edes|replaces) ([§#]?[A-Z]{0,8}[- ]?\d+)\)?$", re.IGNORECASE)
_SERIES = ("D", "DD", "DR", "DEC", "AD", "RFC", "RFD", "PEP", "KEP")
DAY = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}"
TIME = r"[T ]\d\d[:-]?\d\d(?:[:-]?\d\d(?:\.\d+)?)?(?:Z| ?UTC|[+-]\d\d:?\d\d)?"
_DATES = (
    re.compile(rf"^[\[(]?({DAY})(?:{TIME})?[\])]?(?:{_SEPARATOR}|\s+)"),
    re.compile(rf"\s*[\[(]\s*({DAY})(?:{TIME})?[\])]$"),
    re.compile(rf"\s*[-–—·|] \s*({DAY})(?:{TIME})?(?=[\])]?$)"),
)
_TAGS = (
    re.compile(r"^\W*?[\[(]([^\[\]()]+)[\])]\s*[-–—:]?\s*"),
    re.compile(r"\s*[\[(]([^\[\]()]+)[\])]$"),
    re.compile(r"^(\w+)\s*(?::| [-–—]) "),
    re.compile(r" [-–—] ([^–—]+)$"),
)
_TAG = re.compile(r"super[sc]e+ded|deprecated|obsolete|rejected|withdrawn|draft|wip|proposed|accepted|replaced by")
GENERIC = re.compile(
    r"(?:\d+ )*(?:summary|abstract|overview|introduction|meta(?:data)?|(?:table of )?contents|toc|change ?log|goals?"
    r"|tl dr|description|purpose|scope|preamble|synopsis|executive summary|zusammenfassung|resume|resumen|概要)"
)


@dataclass
class Title:
    text: str
    series: str | None = None
    """The letters before its number, such as ADR or D."""
    number: str | None = None
    date: str | None = None
    status: str | None = None
    supersedes: str | None = None
    is_blank: bool = False
    """The page still has the title of its template, so this one is from the file's name."""


def number_in(stem: str) -> str | None:
    found = None if DATED_NAME.match(stem) else _NUMBERED_NAME.match(stem)
    # Only a name that is known for records may have several words before its number.
    return found[3] if found and not re.fullmatch(r"(?!.*adr).*[-_].*", found[1] or "", re.IGNORECASE) else None


def series_in(stem: str) -> str | None:
    found = _NUMBERED_NAME.match(stem) if number_in(stem) else None
    return found and (found[1] or found[2])


def title_heading(page: Page) -> Block | None:
    """The first heading, or a later one that has only sections such as Status before it and heads no section."""
    headings = [block for block in page.blocks if block.level]
    others = [one for one in headings if one.part not in FACTS]
    others = [one for one in others if part_named(one.text.partition(":")[0]) not in ("status", "date")]
    if not others or (first := others[0]).part or GENERIC.fullmatch(fold(words_of(first.text))):
        return None
    is_alone = sum(block.level == first.level for block in (others if first.level == 1 else headings)) == 1
    if first is headings[0]:
        return first if first.level == 1 or is_alone or first is page.blocks[0] else None
    is_apart = (is_alone and first.level <= headings[0].level) or not page.under(first)
    return first if is_apart and not read_status(first.text).is_plain else None


def title_of(front: list[Fact], stated: list[Fact], heading: Block | None, stem: str, number: str | None) -> Title:
    """Front matter comes before the heading, unless it only repeats the file's name."""
    in_front = [fact.text for fact in front if fact.part == "title" and fold(fact.label) not in ("name", "subject")]
    slugs = [text for text in in_front if text == stem or re.fullmatch(r"[a-z\d]+(?:[-_][a-z\d]+)+", text)]
    texts = [text for text in in_front if text not in slugs]
    texts += [heading.text, heading.struck] if heading else []
    texts += [fact.text for fact in (*stated, *front) if fact.part == "title"]
    titles = [split_title(words_of(text), number) for text in texts]
    titles = [title for title in titles if not (int(number or 0) and _UNCHANGED.fullmatch(title.text))]
    whole = Title("")
    for title in titles:
        whole = replace(title, **{name: value for name, value in asdict(whole).items() if value})
    is_blank = bool(_BLANK.fullmatch(fold(whole.text)) or re.fullmatch(r"\{.*\}", whole.text))
    return replace(whole, text=whole.text if whole.text and not is_blank else _from_name(stem), is_blank=is_blank)


def split_title(text: str, number: str | None) -> Title:
    """`number` is the one in the file's name."""
    title = Title(text)
    if replaced := _REPLACES.search(text):
        title.text, title.supersedes = text[: replaced.start()].rstrip(), replaced[1].replace("§", "#")
    if number and (inner := re.match(rf".{{1,40}}? - [A-Z][\w-]{{1,30}}-{number} - ", text)):
        title.text = title.text[inner.end() :]  # The project's name and the record's id.
    for _ in range(3):
        _take_status(title)
        for pattern in _DATES:
            if not title.date and (found := pattern.search(title.text)) and is_date(found[1]):
                title.text, title.date = pattern.sub("", title.text), found[1]
        _take_number(title, number)
    pair = labelled(title.text)
    if pair and part_named(pair[0]) == "title" and fold(pair[0]) not in ("name", "subject"):
        title.text = pair[1]
    return title


def _take_number(title: Title, own: str | None) -> None:
    found = _NUMBER.match(title.text)
    if not found or DATED_NAME.match(title.text):
        if alone := _KIND_ALONE.match(title.text):
            title.text = title.text[alone.end() :]
        return
    number, series = found["number"], found["series"]
    known = title.number or own
    is_own = not number.isdigit() or (known is not None and known.isdigit() and int(known) == int(number))
    is_set_off = found["separator"] is not None or bool(found["open"])
    is_padded = number.startswith("0") and len(number) > 1
    if title.number:
        # As in "7. ADR-007: Queues".
        is_prefix = is_own and is_set_off and (series in (None, title.series) or is_padded)
    elif series:
        # "SHA-256: ...", "S3: ..." and "Java 17: ..." have no record's number.
        is_usual = series in _SERIES or "ADR" in series or is_padded
        is_own_series = is_own and is_set_off and series.isupper() and not found[0].startswith(series + number)
        is_prefix = is_own_series or (is_usual and (is_own or is_set_off or not own))
    elif found["kind"]:
        is_prefix = is_set_off or is_own or not own or found["kind"].isupper()
    else:
        is_year = re.fullmatch(r"(?:19|20)\d\d", number) and not is_own
        is_prefix = (is_set_off and not is_year) or is_padded or (is_own and found[0].endswith(" "))
    if is_prefix:
        title.text, title.number = title.text[found.end() :], number
        title.series = title.series or series or (found["kind"] and "ADR")


def _take_status(title: Title) -> None:
    for pattern in _TAGS:
        if not title.status and (found := pattern.search(title.text)):
            stated = read_status(found[1])
            is_marked = "[" in found[0] or found[1].isupper() or _TAG.search(fold(found[1]))
            if stated.is_plain and is_marked and stated.words != "rfc":
                title.text, title.status = pattern.sub("", title.text), found[1]


def _from_name(stem: str) -> str:
    prefix = DATED_NAME.match(stem) or (_NUMBERED_NAME.match(stem) if number_in(stem) else None)
    words = " ".join(re.sub("[-_]", " ", stem[prefix.end() if prefix else 0 :]).split()) or stem
    return words[0].upper() + words[1:]
