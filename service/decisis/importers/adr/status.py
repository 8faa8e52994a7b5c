"""Chooses a record's status by an order of trust: metadata, then a labelled line or section, then title and folder."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from decisis.importers.adr.header import Fact
from decisis.importers.adr.links import is_claim
from decisis.importers.adr.markdown import LINK, Page, words_of
from decisis.importers.common.dates import is_date
from decisis.importers.common.records import Place
from decisis.importers.common.status import REFERENCE, RETIRED, STANDING, Stated, read_status
from decisis.model.vocabulary import fold, folder_status

_STAGES = ("PROPOSED", "ACTIVE", "COMPLETED", "REJECTED", "DEPRECATED", "SUPERSEDED")
_AGREEING = ({"PROPOSED"}, STANDING, RETIRED)
_BOX = re.compile(r"\[([ xX*]?)\]\s*|([☐☑☒])\s*")
# In a design, these head a section on something else more often than not.
_WEAK_LABELS = ("state", "current status", "stage", "zustand", "etat", "состояние")


@dataclass
class Status:
    value: str = "ACTIVE"
    fact: Fact | None = None
    places: list[Place] = field(default_factory=list)
    overruled: list[Fact] = field(default_factory=list)
    """What these say of a successor does not count."""
    is_unfilled: bool = False


def status_of(
    page: Page, front: list[Fact], stated: list[Fact], hints: list[Fact], warn: Callable[[str, int], None]
) -> Status:
    """`hints` are what the title and the folder's name say."""
    sources = [[fact] for fact in front if fact.part == "status"]
    sources += [facts] if (facts := [fact for fact in stated if fact.part == "status"]) else []
    read = [(facts, *_statement(facts)) for facts in sources]
    read = [one for one in read if one[2].status or not all(fold(fact.label) in _WEAK_LABELS for fact in one[0])]
    # A key that was left empty says less than any other place.
    read = [one for one in read if one[1].text.strip()] or ([] if hints else read)
    if not read and hints:
        return Status(read_status(hints[0].text).status or folder_status(hints[0].text) or "PROPOSED", hints[0])
    if not read:
        return Status()

    _, fact, said = read[0]
    status = Status(said.status or "PROPOSED", fact, is_unfilled="choices" in said.doubt)
    if said.status is None:
        doubt = f"{words_of(fact.text)[:60]!r} {said.doubt}" if fact.text.strip() else "is empty"
        warn(f"the status {doubt}, so the record counts as proposed", fact.line)
    for facts, other, meant in [*read, *(([hint], hint, read_status(hint.text)) for hint in hints if hint.label)]:
        if "choices" in meant.doubt:
            status.overruled += facts
        elif said.status and meant.status and not any({said.status, meant.status} <= one for one in _AGREEING):
            status.overruled += facts
            trusted = words_of(fact.text)[:60]
            warn(f"it says {words_of(other.text)[:60]!r} here, but its status {trusted!r} is trusted more", other.line)
        if said.status and meant.status and other not in hints:
            status.places += _places(page, other, meant)
    return status


def _read(fact: Fact) -> Stated:
    """The status may itself be a link or a badge. The words of any other link are another record's title."""
    text = _BOX.sub("", fact.text, count=1) if _BOX.match(fact.text) else fact.text
    if (link := LINK.match(text)) and (stated := read_status(link[2])).is_plain and len(link[2].split()) < 4:
        return stated
    return read_status(LINK.sub(f" {REFERENCE} ", text))


def _statement(facts: list[Fact]) -> tuple[Fact, Stated]:
    """The first statement counts. Some teams add a line for each change, so a later one that is plain overrides it."""
    boxes = [(fact, box[1] or box[2] or " ") for fact in facts for box in _BOX.finditer(fact.text)]
    if len(options := [(fact, mark) for fact, mark in boxes if _BOX.match(fact.text) and _read(fact).status]) > 1:
        ticked = [fact for fact, mark in options if mark not in " ☐"]
        if len(ticked) == 1 and len(_BOX.findall(ticked[0].text)) == 1:
            return ticked[0], _read(ticked[0])
        return facts[0], Stated(doubt="opens a list of choices")

    own = [(fact, _read(fact)) for fact in facts if not is_claim(fact.text)]
    dates = [fact for fact in facts if len(fact.text.split()) < 5 and is_date(words_of(fact.text))]
    first, *later = [one for one in own if one[1].status or one[0] not in dates] or [(facts[0], Stated())]
    changes = [(fact, said) for fact, said in later if _is_a_change(fact, said)]
    history = [first, *changes] if first[1].status else changes
    if not history or "choices" in first[1].doubt:
        return first
    days = {fact: day[0] for fact, _ in history if (day := re.search(r"\d{4}-\d\d-\d\d", words_of(fact.text)))}
    if all(fact in days for fact, _ in history):
        return max(history, key=lambda one: (days[one[0]], _STAGES.index(one[1].status or "")))
    statuses = {said.status for _, said in history}
    is_undated = not any(re.search(r"[1-9\ue000]", fact.text) for fact, _ in history)
    if is_undated and ((len(statuses) > 2 and statuses & RETIRED) or {"ACTIVE", "REJECTED"} <= statuses):
        return first[0], Stated(doubt="opens a list of choices")
    return max(history, key=lambda one: _STAGES.index(one[1].status or ""))


def _is_a_change(fact: Fact, said: Stated) -> bool:
    """A remark such as "Deprecated: the old flag" or "Amended by ADR-7" is no change of status."""
    if not said.is_plain:
        return False
    words = fold(LINK.sub(" 0 ", fact.text))
    rest = words.partition(said.words)[2].split()
    is_dated = bool(re.search(r"\b\d{4}\b", " ".join([*words.partition(said.words)[0].split(), *rest[:4]])))
    # As in "Superseded by ADR-7" and "Deprecated as of the move".
    says_since = said.status in RETIRED and bool(re.match(r"as of|since|in favou?r|by (?:adr )?\d", " ".join(rest)))
    names_successor = says_since or (said.status == "SUPERSEDED" and any(word.isdigit() for word in rest[:4]))
    return said.words != "amended" and (not rest or is_dated or names_successor)


def _places(page: Page, fact: Fact, said: Stated) -> list[Place]:
    """Markup that was converted gives its lines only roughly, and a value may stand below its label."""
    origin = page.origin(fact.line)
    for number in () if _BOX.match(fact.text) else (origin.line + offset for offset in (0, 1, -1, 2)):
        line = origin.written[number - 1] if 0 < number <= len(origin.written) else ""
        line = re.sub(r"~~.*?~~|<!--.*?-->|^.*(?:→|⇒|[-=]>)", lambda hidden: " " * len(hidden[0]), line)
        words, count = list(re.finditer(r"[^\W_]+", line)), len(said.words.split())
        for first, last in zip(words, words[count - 1 :], strict=False):
            if fold(line[first.start() : last.end()]) == said.words:
                return [Place(origin.file, number, first.start(), last.end())]
            if not said.words.isascii() and said.words in first[0]:
                return [Place(origin.file, number, first.start(), first.end())]
    return []
