# ruff: noqa: RUF001
"""Says which option a record chose. An option that it may have chosen is never called rejected."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from decisis.model.vocabulary import fold, part_named

OPTION = r"(?:option|alternative|solution|approach|variante?|opci[oó]n|op[cç][aã]o|optie|opzione|вариант|案|方案)"
NUMBERED = re.compile(rf"(?i:{OPTION} ?#?(\d+(?:\.\d+)?|[a-z])\b\s*[-–—:：.)]?|\(?(\d+|[a-z])(?:[:.)]| [-–—]) )\s*")
BECAUSE = re.compile(
    r"(?i)[,.]?\s*(?:\b(?:because|weil|parce que|porque|omdat|perché|потому что)\b|なぜなら|因为)"
    r"|, (?:since|denn|car)\b|,? as(?= (?:it|this) (?!is\b))"
)
_CHOSEN = r"(?:chosen|selected|accepted|adopted|preferred|recommended)(?: option| approach)?"
MARKED = re.compile(rf"\s*(?:[(\[]{_CHOSEN}[)\]]|[-–—←] {_CHOSEN}(?:$| because.*)|✅)", re.IGNORECASE)
_VERDICT = re.compile(
    r"(?i)(?:^|[.;:(\n—–] ?|- |\b(?:was|why|for) )"
    rf"(?:(?P<yes>{_CHOSEN}(?= ?(?:[.:)—–\n]|because|$)))|reject(?:ed|ion)|not {_CHOSEN})"
)
OBJECTS = re.compile(r"(?i)\b(?:but|however|too|not?|would|lacks?|requires|cons|bad|reject\w*|discard\w*|ruled out)\b")
# A clause with one of the first words speaks against what follows them, and with one of the last against all of it.
_AGAINST = re.compile(
    r"(?i)(?:\b(?:not|no(?!-)|never|without|instead of|rather than|(?<=\w )over|against|reject|drop|avoid|stop|nicht"
    r"|statt|pas|plutôt|en lugar de)|n['’]t|(?:^|(?<=[,;:]))[^,;:]*\b(?:(?:is|are|was|were|would|does)(?: not|n['’]t"
    r"| too)|will not be|rejected|ruled out))\b.*?(?=[,;:]|$| (?:but|we|in favou?r|and (?:use|adopt|move|switch))\b)"
    r"|\b(?:replac\w+|(?:mov|migrat|switch)(?:e|ed|ing)? (?:away )?from) .*?(?: with | by | to |$)|^because.*?,"
)
_TAKES = re.compile(r"\b(?:also|too|both|combin\w+|together|we(?: will|['’]ll)? (?:use|keep|adopt))\b", re.IGNORECASE)
_FILLER = re.compile(r"a|an|the|of|to|in|on|for|with|and|or|as|by|at|from|it|its|our|is|be|we|will|use|using|via")
UNCLEAR = "it is not clear what was chosen, so these options are kept as text only"
_MOST, _SOME = 0.65, 0.5


@dataclass
class Options:
    names: list[str]
    heading: str = "Options"
    line: int = 1
    is_list: bool = False
    """Only the items of a list can be called by their position."""
    below: list[str] = field(default_factory=list)
    """The items under options that are headings. If one of these was chosen, the headings are only topics."""

    def choose(self, named: str, prose: list[str], title: str, said: dict[str, str]) -> tuple[str | None, list[str]]:
        """Returns the chosen option, and those that were surely rejected. `said` is the discussion of each."""
        names, same = self.names, self.same(named)
        verdicts = {name: word for name in names if (word := _VERDICT.search(f"{name}\n{said.get(name, '')}"))}
        praised = [name for name, word in verdicts.items() if word["yes"]]
        marked = [one for one in names if MARKED.search(one) or (one in praised and verdicts[one].start() <= len(one))]
        dismissed = set(verdicts) - {*praised, *marked}
        call = re.sub(r"^\(?(\d+|[A-Za-z])(?:$|[.:)] |,)", lambda bare: f"option {bare[1].upper()} ", named)
        sentences = [call, *(one for text in prose[:3] for one in re.split(r"(?<=\S\S[.!;])\s|。", text)[:20])]
        claims = [BECAUSE.split(_AGAINST.sub(" ", text[:1000]))[0] for text in (*filter(None, sentences), title)]
        shares = [self._shares(claim) for claim in claims]
        opening = shares[:1] if named else [*shares[:2], shares[-1]]
        taken = [one for claim, it in zip(claims, shares, strict=True) if _TAKES.search(claim) for one in _favoured(it)]
        doubted = {*marked} if same else {*praised, *marked, *taken}
        if part_named(self.heading) != "alternatives":
            # The first sentence that touches an option has to settle it.
            first = next((_favoured(it) for it in opening if max(it.values()) >= _SOME), [])
            found = [same] if same else list({*marked, *first})
            is_topic = any(set() < _words(bare_name(one)) <= _words(folded(claims[0])) for one in self.below)
            if len(found) != 1 or (is_topic and not same):
                return None, names if dismissed == {*names} else []
        elif "reject" in fold(self.heading):
            found, doubted = marked, {*marked}
        else:
            # Alternatives mostly leave the chosen one out. They are rejected, unless they resemble the decision.
            objected = {one for one in names if OBJECTS.search(f"{one} {said.get(one, '')}") and not named}
            objected = dismissed if len(dismissed) == len(names) - 1 > 1 else objected
            doubted |= {one for one in names if any(it[one] >= _MOST for it in opening) and not same}
            doubted |= {one for one in names if any(it[one] >= _SOME for it in shares) and not same} - objected
            doubted |= {one for one in names if NUMBERED.match(one) and not named and not prose}  # Nothing is decided.
            found = [one for one in _favoured(shares[0]) if named or shares[0][one] >= 1 or not said.get(one)]
            found = [same] if same else marked or [one for one in found if one not in dismissed]
            found = found if len(found) == 1 and "other" not in fold(self.heading) else []
        rejected = [one for one in names if one not in found and (one in dismissed or one not in doubted)]
        return found[0] if found else named or None, rejected

    def same(self, name: str) -> str | None:
        equal = ([one for one in self.names if spelt(one) == spelt(name) != ""] for spelt in (folded, bare_name))
        return next((found[0] for found in equal if len(found) == 1), None)

    def meant_by(self, name: str) -> str | None:
        """People shorten or reword an option when they repeat it."""
        found = _favoured(self._shares(name))
        return self.same(name) or (found[0] if len(found) == 1 else None)

    def _shares(self, claim: str) -> dict[str, float]:
        """Returns how much of each option's name a sentence has. Its number counts for more than any name."""
        mark = r"#?(?:\d+(?:\.\d+)?|(?-i:[A-Z]))\b"
        calls = re.findall(rf"(?i)\b{OPTION}s? ?\(?({mark}(?:(?:, | and | [+&] ){mark})*)", claim)
        numbers = {number.lower() for number in re.findall(r"[\d.]+|[A-Z]", " ".join(calls))}
        said, own = _words(folded(claim)), {name: _words(bare_name(name)) for name in self.names}
        is_choice = len(own) > 1 and part_named(self.heading) != "alternatives"
        common = set.intersection(*own.values()) if is_choice else set()
        marks = [found and (found[1] or found[2]).lower() for found in map(NUMBERED.match, own)]
        if self.is_list:  # One item that begins with "Option 2" only refers to it.
            marks = [it if it and sum(map(bool, marks)) > 1 else str(at) for at, it in enumerate(marks, 1)]
        shares = {}
        for number, (name, words) in zip(marks, own.items(), strict=True):
            words = words - common or words
            shortened = _MOST if said - common and said <= _words(folded(name)) else 0
            shares[name] = 2 if number in numbers else max(len(words & said) / max(1, len(words)), shortened)
        whole = [own[name] for name in own if shares[name] == 1]  # "Redis Streams" does not name Redis too.
        return shares | {name: 0 for name in own if shares[name] == 1 and any(own[name] < other for other in whole)}


def _favoured(shares: dict[str, float]) -> list[str]:
    """Returns the options that a sentence may mean, if it names most of one."""
    best = max(shares.values())
    return [name for name, share in shares.items() if share > best - 0.3 and share >= _SOME] if best >= _MOST else []


def _words(text: str) -> set[str]:
    """Japanese and Chinese put no spaces between words, so there each character is one."""
    words = re.findall(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+", text)
    return {re.sub(r"(?<=\w{3})(?:ing|e?[ds]|e)$", "", word) for word in words if not _FILLER.fullmatch(word)}


@lru_cache(maxsize=512)
def bare_name(option: str) -> str:
    """Returns an option's name, without its number and its description."""
    found = NUMBERED.match(option)
    return folded(re.split(r" [-–—]+ |: | \(", option[found.end() :] if found else option)[0])


@lru_cache(maxsize=512)
def folded(text: str) -> str:
    """C, C# and C++ stay apart."""
    return fold(re.sub(r"(?<=\w)#", "sharp", re.sub(r"(?<=[\w+])\+", "plus", text)))
