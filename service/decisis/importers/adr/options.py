# ruff: noqa: RUF001
"""Finds the options that a record sets out, and what it names as chosen."""

import re
from itertools import takewhile

from decisis.importers.adr.markdown import Block, Page, labelled, words_of
from decisis.importers.common.choice import BECAUSE, NUMBERED, OPTION, Options
from decisis.importers.common.enumerations import enumerated
from decisis.model.vocabulary import fold, part_named

OPTION_PARTS = ("options", "alternatives", "comparison")
_QUOTED = re.compile(r"""["“„«「'‘]\s*(.+?)\s*["”“»」'’](?=[,.;、。，]|$| (?:because|weil)\b)""")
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


def options_in(page: Page, sections: dict[str, Block]) -> Options:
    for heading in (sections[part] for part in OPTION_PARTS if part in sections):
        if (options := _listed(page, heading)).names:
            # Alternatives that lead up to the decision, or are compared, are the whole choice and not only the rest.
            is_before = heading.start < sections.get("decision", heading).start
            is_whole = (is_before or "comparison" in sections) and not re.search("reject|other", fold(heading.text))
            options.heading, options.line = "Options" if is_whole else words_of(heading.text), heading.start + 1
            return options
    numbered = [words_of(block.text) for block in page.blocks if block.level > 1 and is_option_heading(block.text)]
    return Options(numbered if len(numbered) > 1 else [])


def _listed(page: Page, heading: Block) -> Options:
    blocks = page.under(heading)
    headings = [block for block in blocks if block.level and not block.part]
    numbered = [block for block in headings if NUMBERED.match(block.text)]
    headings = numbered if len(numbered) > 1 else headings
    top = min((block.level for block in headings), default=0)
    headed = _names([block.text for block in headings if block.level == top])
    if heading.part == "comparison":  # Pros and cons are lists too, so there only a heading names an option.
        return Options(headed)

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
    return Options(names, is_list=names is items, below=[] if any(map(NUMBERED.match, names)) else below)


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


def stated_choice(page: Page, sections: dict[str, Block]) -> tuple[str, str]:
    """Returns X and Y of `Chosen option: "X", because Y`. A decision in prose may give only Y."""
    blocks = page.under(sections["decision"]) if "decision" in sections else page.blocks
    for index, block in enumerate(blocks):
        if (pair := labelled(words_of(block.text))) and part_named(pair[0]) == "chosen":
            quoted = _QUOTED.match(text := pair[1])
            because = BECAUSE.search(text, quoted.end() if quoted else 0)
            name = quoted[1] if quoted else text[: because.start() if because else None].strip(' .,"“”')
            return name, _reason(text[because.end() :], block, blocks[index + 1 :]) if because else ""
    text = words_of(blocks[0].text) if "decision" in sections and blocks else ""
    because = BECAUSE.search(text.partition(". ")[0])
    return "", _reason(text[because.end() :], blocks[0], blocks[1:]) if because else ""


def _reason(text: str, block: Block, later: list[Block]) -> str:
    """Returns the reason, with any list that continues it."""
    items = takewhile(lambda item: item.depth > block.depth, later)
    lines = [f"{'  ' * (item.depth - 1)}- {words_of(item.text)}" for item in items]
    return "\n".join([text.lstrip(" :,"), *lines]).strip()
