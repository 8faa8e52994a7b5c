# ruff: noqa: RUF001
"""Finds the options that a record sets out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from decisis.importers.adr.markdown import Block, Page, words_of
from decisis.importers.common.enumerations import enumerated
from decisis.model.vocabulary import fold

OPTION_PARTS = ("options", "alternatives", "comparison")
OPTION = r"(?:option|alternative|solution|approach|variante?|opci[oó]n|op[cç][aã]o|optie|opzione|вариант|案|方案)"
NUMBERED = re.compile(rf"(?i:{OPTION} ?#?(\d+(?:\.\d+)?|[a-z])\b\s*[-–—:：.)]?|\(?(\d+|[a-z])(?:[:.)]| [-–—]) )\s*")
_MERITS = r"(?:(?:pros?|cons?|(?:dis)?advantages|benefits|drawbacks?|downsides|risks|trade.?offs?)(?: and | ?[&/] ?)?)+"
_MERITS_OF = re.compile(rf"{_MERITS}(?: of| for|:| [-–—]) (?:the )?(.+)|(.+?)(?::| [-–—]) {_MERITS}", re.IGNORECASE)
# A list below such a line holds reasons, and the line's subject is the option.
_ARGUES = re.compile(rf"(?:\b(?:because|since|reasons?|why|but)|^{_MERITS}(?: of .*)?):$|^{_MERITS}$", re.IGNORECASE)
_SUBJECT = re.compile(
    r"We (?:also )?(?:considered|rejected|looked at) (?!the(?:se|m| foll))(.+?)(?:[,.]| but| because| for the)"
    r"|(?!(?:It|This|These|They|We|All|Both|The following)\b)([^.,:]+?) (?:was|were|is|has been) "
)
# These head a part of the discussion, and name no option.
_ASIDE = re.compile(
    r"(?:(?:related|further|other|additional|external|useful|general|final|open|unresolved|future|prior|previous|existing"
    r"|evaluation|decision|comparison|selection|cost|detailed|option|options|key|see|implementation) )*"
    rf"(?:{_MERITS}|summary|comparison|conclusions?|links?|references?|resources|reading|art|works?|notes?|questions?"
    r"|issues|criteria|matrix|table|analysis|evaluation|assessment|recommendations?|overview|introduction|discussion"
    r"|assumptions|constraints|requirements|also|appendix|sources|footnotes|acknowledge?ments|credits|next steps"
    r"|out of scope|non goals|examples?|considerations|remarks|research|verdict|faq|history|changelog|information"
    r"|documents?|documentation|material|glossary|feedback)(?: (?:of|and|between) (?:the )?\w+)?|why not these"
    r"|why not the others|\w+ (?:considerations|criteria|references|links)|(?:notes?|remarks?) (?:on|about) .*"
    rf"|related .*|rejected|chosen|(?:this|that|each) {OPTION}|none\b.*|n a|tbd|todo"
    r"|not applicable||no (?:\w+ )?alternatives?\b.*|(?:what|how|is|are|why is|which|where) .*"
)


@dataclass
class Listed:
    names: list[str]
    heading: Block
    is_list: bool = False
    """Only the items of a list can be called by their position."""
    below: tuple[str, ...] = ()
    """The items under options that are headings. If one of these was chosen, the headings are only topics."""


def options_in(page: Page, sections: dict[str, Block]) -> Listed | None:
    for heading in (sections[part] for part in OPTION_PARTS if part in sections):
        if (listed := _listed(page, heading)).names:
            return listed
    numbered = [block for block in page.blocks if block.level > 1 and is_option_heading(block.text)]
    return Listed([words_of(block.text) for block in numbered], numbered[0]) if len(numbered) > 1 else None


def _listed(page: Page, heading: Block) -> Listed:
    blocks = page.under(heading)
    headings = [block for block in blocks if block.level and not block.part]
    if sum(is_option_heading(block.text) for block in headings) > 1:
        headings = [block for block in headings if NUMBERED.match(block.text)]
    top = min((block.level for block in headings), default=0)
    headed = _names([block.text for block in headings if block.level == top])
    if heading.part == "comparison":  # Pros and cons are lists too, so there only a heading names an option.
        return Listed(headed, heading)

    own = list(takewhile(lambda block: not block.level, blocks))
    leads, items, above = list[str](), list[str](), ""
    for block in own:
        if not block.depth:
            above = words_of(block.text)
            if block.bold or NUMBERED.match(above):
                leads += [_name(page, block)] if leads or not items else []  # Below a list, it is a remark.
            elif _ARGUES.search(above) and (subject := _SUBJECT.match(above)):
                leads.append(subject[1] or subject[2])
        # Below a long paragraph, a list is within the discussion of one alternative.
        is_within = _ARGUES.search(above) or (heading.part == "alternatives" and len(above) > 150)
        if block.opens_item and block.depth == 1 and (block.bold or not is_within):
            items.append(_name(page, block))
    inline = enumerated(words_of(own[0].text)) if len(own) == 1 else {}
    rows = [row[row[0].strip().isdigit() and len(row) > 1] for block in own for row in block.rows[1:]]
    items = _names(items)
    layouts = [headed, [f"({mark}) {text}" for mark, text in inline.items()], _names(leads), items, _names(rows)]
    # A single heading or bold line beside a list is about that list.
    names = items if len(headed) == 1 < len(items) and heading.part == "options" else next(filter(None, layouts), [])
    below = [words_of(block.text) for block in blocks[len(own) :] if block.opens_item and names is headed]
    return Listed(names, heading, names is items, () if any(map(NUMBERED.match, names)) else tuple(below))


def _names(texts: list[str]) -> list[str]:
    """`Pros of X` and `Cons of X` stand for X, unless they follow it."""
    names: list[str] = []
    for name in (words_of(text).rstrip(":：") for text in texts):
        if about := _MERITS_OF.fullmatch(name[:200]):
            name = about[1] or about[2]
        is_repeat = about and names and {*fold(name).split()} <= {*fold(names[-1]).split()}
        if not is_repeat and not _ASIDE.fullmatch(re.sub(r"^(?:\d+ )+", "", fold(name))[:80]):
            names.append(name)
    return list(dict.fromkeys(names))


def is_option_heading(text: str) -> bool:
    return bool((found := NUMBERED.match(text)) and found[1])


def _name(page: Page, block: Block) -> str:
    """Bold words are the name and the rest its description, unless they are only a number."""
    return page.marked(block.bold).rstrip(".") if NUMBERED.sub("", block.bold + " ").strip() else block.text


@lru_cache(maxsize=512)
def bare_name(option: str) -> str:
    """Returns an option's name, without its number and its description."""
    found = NUMBERED.match(option)
    return folded(re.split(r" [-–—]+ |: | \(", option[found.end() :] if found else option)[0])


@lru_cache(maxsize=512)
def folded(text: str) -> str:
    """C, C# and C++ stay apart."""
    return fold(re.sub(r"(?<=\w)#", "sharp", re.sub(r"(?<=[\w+])\+", "plus", text)))
