# ruff: noqa: RUF001
"""Says which option a record chose. An option that it may have chosen is never called rejected."""

import re
from itertools import takewhile

from decisis.importers.adr.markdown import Block, Page, labelled, words_of
from decisis.importers.adr.options import NUMBERED, OPTION, Listed, bare_name, folded
from decisis.model.vocabulary import fold, part_named

BECAUSE = re.compile(
    r"[,.]?\s*(?:\b(?:because|weil|parce que|porque|omdat|perché|потому что)\b|なぜなら|因为)|, (?:since|denn|car)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""["“„«「'‘]\s*(.+?)\s*["”“»」'’](?=[,.;、。，]|$| (?:because|weil)\b)""")
_CHOSEN = r"(?:chosen|selected|accepted|adopted|preferred|recommended)(?: option| approach)?"
MARKED = re.compile(rf"\s*(?:[(\[]{_CHOSEN}[)\]]|[-–—←] {_CHOSEN}(?:$| because.*)|✅)", re.IGNORECASE)
_VERDICT = re.compile(
    r"(?i)(?:^|[.;:(\n—–] ?|- |\b(?:was|why|for) )"
    rf"(?:(?P<yes>{_CHOSEN}(?= ?(?:[.:)—–\n]|because|$)))|reject(?:ed|ion)|not {_CHOSEN})"
)
_OBJECTS = re.compile(r"\b(?:but|however|too|not?|would|lacks?|requires|cons|bad)\b|n['’]t\b", re.IGNORECASE)
# A clause with one of the first words speaks against what follows them, and with one of the last against all of it.
_AGAINST = re.compile(
    r"(?i)(?:\b(?:not|no|never|without|instead of|rather than|over|against|reject|drop|avoid|stop|nicht|statt|pas"
    r"|plutôt|en lugar de)|n['’]t)\b[^,;:]*"
    r"|\b(?:replac\w+|(?:mov|migrat|switch)(?:e|ed|ing)? (?:away )?from) .*?(?: with | by | to |$)"
    r"|(?:^|(?<=[,;:]))[^,;:]*\b(?:(?:is|are|was|were|would|will|does)(?: not|n['’]t| too)|rejected|ruled out)\b[^,;:]*"
)
_TAKES = re.compile(r"\b(?:also|too|both|combin\w+|together|we(?: will|['’]ll)? (?:use|keep|adopt))\b", re.IGNORECASE)
_FILLER = re.compile(r"a|an|the|of|to|in|on|for|with|and|or|as|by|at|from|it|its|our|is|be|we|will|use|using|via")
_MOST, _SOME = 0.65, 0.5


def stated_choice(page: Page, sections: dict[str, Block]) -> tuple[str, str]:
    """Returns X and Y of `Chosen option: "X", because Y`. A decision in prose may give only Y."""
    blocks = page.under(sections["decision"]) if "decision" in sections else page.blocks
    for index, block in enumerate(blocks):
        name, text = "", words_of(block.text)
        if (pair := labelled(text)) and part_named(pair[0]) == "chosen":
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


def choose(
    page: Page, sections: dict[str, Block], title: str, listed: Listed, said: dict[str, str]
) -> tuple[str | None, list[str]]:
    """Returns the chosen option and those that were surely rejected. `said` is the discussion of each."""
    named, names, heading = stated_choice(page, sections)[0], listed.names, listed.heading
    verdicts = {name: found for name in names if (found := _VERDICT.search(f"{name}\n{said.get(name, '')}"))}
    praised = [name for name, found in verdicts.items() if found["yes"]]
    marked = [one for one in names if MARKED.search(one) or (one in praised and verdicts[one].start() <= len(one))]
    dismissed = set(verdicts) - {*praised, *marked}
    blocks = page.under(sections["decision"]) if "decision" in sections else []
    # The options may be set out inside the decision's own section.
    prose = [words_of(one.text) for one in blocks if not heading.start <= one.start < page.end_of(heading)]
    call = re.sub(r"^\(?(\d+|[A-Za-z])(?:$|[.:)] |,)", lambda bare: f"option {bare[1].upper()} ", named)
    sentences = [call, *(one for text in prose[:3] for one in re.split(r"(?<=\S\S[.!;])\s|。", text)[:20])]
    claims = [_AGAINST.sub(" ", BECAUSE.split(text[:1000])[0]) for text in (*filter(None, sentences), title)]
    shares = [_shares(claim, listed) for claim in claims]
    opening, same = [*shares[:2], shares[-1]], same_option(named, names)
    taken = (share for claim, share in zip(claims, shares, strict=True) if _TAKES.search(claim))
    doubted = {*marked} if same else {*praised, *marked, *(one for share in taken for one in _favoured(share))}
    if heading.part != "alternatives":
        found = next(filter(None, map(_favoured, opening[:1] if named else opening)), [])
        found = [same] if same else list({*marked, *found})
        is_topic = not same and any(set() < _words(bare_name(one)) <= _words(folded(claims[0])) for one in listed.below)
        if len(found) != 1 or is_topic:
            return None, []
    elif "reject" in fold(heading.text):
        found, doubted = marked, {*marked}
    else:
        # Such a list mostly leaves the chosen one out. Its options are rejected, unless they resemble the decision.
        objected = {one for one in names if _OBJECTS.search(f"{one} {said.get(one, '')}")}
        objected = dismissed if len(dismissed) == len(names) - 1 > 1 else objected
        doubted |= {one for one in names if max(it[one] for it in opening) >= (1 if one in objected else _SOME)}
        found = [one for one in _favoured(shares[0]) if shares[0][one] >= 1 or not (said.get(one) or one in objected)]
        found = [same] if same else marked or [one for one in found if one not in dismissed]
        found = found if len(found) == 1 and "other" not in fold(heading.text) else []
    rejected = [one for one in names if one not in found and (one in dismissed or one not in doubted)]
    return found[0] if found else None if doubted - dismissed else named or None, rejected


def _favoured(shares: dict[str, float]) -> list[str]:
    """Returns the options that a sentence may mean, if it names most of one."""
    best = max(shares.values())
    return [name for name, share in shares.items() if share > best - 0.3 and share >= _SOME] if best >= _MOST else []


def _shares(claim: str, listed: Listed) -> dict[str, float]:
    """Returns how much of each option's name a sentence has, counting the words that not all options share."""
    mark = r"#?(?:\d+(?:\.\d+)?|(?-i:[A-Z]))\b"
    calls = re.findall(rf"(?i)\b{OPTION}s? ?\(?({mark}(?:(?:, | and | [+&] ){mark})*)", claim)
    numbers = {number.lower() for number in re.findall(r"[\d.]+|[A-Z]", " ".join(calls))}
    said, own = _words(folded(claim)), {name: _words(bare_name(name) or folded(name)) for name in listed.names}
    common = set.intersection(*own.values()) if len(own) > 1 and listed.heading.part != "alternatives" else set()
    marks = [found and (found[1] or found[2]).lower() for found in map(NUMBERED.match, own)]
    marks = [str(number + 1) for number in range(len(own))] if listed.is_list and not marks[0] else marks
    shares = {}
    for number, (name, words) in zip(marks, own.items(), strict=True):
        words = words - common or words
        is_shortened = bool(said - common) and said <= _words(folded(name))
        shares[name] = 2 if number in numbers else max(len(words & said) / max(1, len(words)), is_shortened * _MOST)
    # "Redis Streams" does not name Redis too.
    whole = [own[name] for name in own if shares[name] == 1]
    return shares | {name: 0 for name in own if shares[name] == 1 and any(own[name] < other for other in whole)}


def _words(text: str) -> set[str]:
    """Japanese and Chinese put no spaces between words, so there each character is one."""
    words = re.findall(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+", text)
    return {re.sub(r"(?<=\w{3})(?:ing|e?[ds]|e)$", "", word) for word in words if not _FILLER.fullmatch(word)}


def same_option(name: str, options: list[str]) -> str | None:
    equal = ([option for option in options if same(option) == same(name) != ""] for same in (folded, bare_name))
    return next((found[0] for found in equal if len(found) == 1), None)


def meant_by(name: str, listed: Listed) -> str | None:
    """People shorten or reword an option when they repeat it."""
    found = _favoured(_shares(name, listed))
    return same_option(name, listed.names) or (found[0] if len(found) == 1 else None)
