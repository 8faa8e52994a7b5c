"""Tells templates, index pages and meeting notes from the records among which they lie."""

import re

from decisis.importers.adr.header import Fact
from decisis.importers.adr.markdown import Block, Page, labelled, words_of
from decisis.importers.adr.titles import Title, number_in
from decisis.importers.common.dates import is_date
from decisis.model.vocabulary import fold

INDEX = re.compile(r"(\d+[-_])?_?(readme|index|toc|summary|sidebar|contents)(\.\w\w)?", re.IGNORECASE)
HOUSEKEEPING = re.compile(r"contributing|code.of.conduct|licen[sc]e|change.?log|glossary", re.IGNORECASE)
_TEMPLATE = r"templates?|vorlagen?|modeles?|plantillas?|sjabloon|gabarit|шаблон|テンプレート|雛形|模板|szablon"
# Under a real number, these may be what a decision is about.
_SAMPLE = r"modelo|modello|muster|skeleton|boilerplate|blank|example|sample|tmpl|tpl|placeholder|copy ?me|my feature"
_FILLER = r"\d+|[xn]+|y{4}|mm|dd|m?adr|rfc|[a-z]ep|decision|record|proposal|de|d|short|long|full|minimal|bare|new|md"
_PLACEHOLDER = re.compile(r"\{.*\}|\[[^\]]*\]|<[^>]*>")
_DATE_PATTERN = re.compile(r"yyyy|aaaa|jjjj|\{\{|^\W*date\W*$", re.IGNORECASE)
_MEETING = r"meetings?|minutes|stand ?up|retro(?:spective)?|agenda|sync|protokoll|besprechung|reunion|reuniao|notulen"
_MINUTES = re.compile(rf"\b(?:(?:{_MEETING}|call) (?:notes|minutes)|minutes of|compte rendu|acta de)\b|議事録|会议纪要")
_ATTENDANCE = ("attendees", "attendance", "present", "agenda", "teilnehmer", "presents", "asistentes", "出席者")


def is_template_name(stem: str, folders: list[str]) -> bool:
    name, is_numbered = fold(stem), bool(int(number_in(stem) or 0))
    name = re.sub(r"^[a-z ]+ (?=0+ )", "", name)  # The project's initials.
    words = _TEMPLATE if is_numbered else f"{_TEMPLATE}|{_SAMPLE}"
    return bool(
        re.fullmatch(rf"(?:(?:{_FILLER}) ?)*(?:{words})(?: ?(?:{_FILLER}))*", name[:40])
        or (not is_numbered and re.match(rf"(?:(?:{_FILLER}) )*(?:{_TEMPLATE})\b", name[:40]))
        or any(re.fullmatch(_TEMPLATE, fold(folder)) for folder in folders)
    )


def is_template(
    page: Page, sections: dict[str, Block], facts: list[Fact], title: Title, number: str | None, *, has_choices: bool
) -> bool:
    """A real record may leave a blank unfilled, even its title, so it takes several signs, and more with a number."""
    is_numbered, name = bool(int(number or 0)), title.text
    if re.fullmatch(rf"(?:adr )?(?:{_TEMPLATE})", fold(name)) or (_PLACEHOLDER.fullmatch(name) and not is_numbered):
        return True
    parts = [page.under(sections[part]) for part in ("context", "decision") if part in sections]
    texts = [words_of(" ".join(block.text for block in blocks)) for blocks in parts]
    signs = [
        has_choices,
        any(fact.part == "date" and _DATE_PATTERN.search(fact.text) for fact in facts),
        bool(texts) and all(not text or _PLACEHOLDER.match(text) or text.endswith("?") for text in texts),
        bool(re.search(rf"\b(?:{_TEMPLATE})\b", fold(name)) or _PLACEHOLDER.search(name)),
    ]
    if title.is_blank:
        return any(signs) or not texts or not (is_numbered or any(is_date(fact.text) for fact in facts))
    return sum(signs) >= (3 if is_numbered else 2)


def is_meeting(page: Page, sections: dict[str, Block], names: list[str], number: str | None) -> bool:
    """`names` are the page's title, its file's name and its folders. It is for a page that states no status."""
    folded = [fold(name) for name in names]
    labels = [(labelled(line) or (line,))[0] for block in page.blocks[:20] for line in block.text.split("\n")]
    has_attendance = any(fold(label) in _ATTENDANCE for label in labels)
    is_named = any(re.search(rf"\b(?:{_MEETING})\b", name) for name in folded)
    if {"context", "decision"} <= sections.keys():
        return not number and has_attendance and any(map(_MINUTES.search, folded))
    is_titled = any(map(_MINUTES.search, folded)) or any(re.fullmatch(_MEETING, name) for name in folded)
    return is_titled or (has_attendance and (is_named or not number))
