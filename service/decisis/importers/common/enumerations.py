"""Splits a list that is written on one line, such as `(a) oak (b) cork`."""

import re
from string import ascii_lowercase

_MARK = re.compile(
    r"(?<![^\s,;|])(?:(?:option|alternative) (\w{1,2})\b\s*[-\u2013\u2014:.)=]?|[(\[](\w{1,4})[)\]]"
    r"|(\w{1,4})(?:\)|[.:](?=\s)))\s*",
    re.IGNORECASE,
)
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_SERIES = (list(ascii_lowercase), [str(number) for number in range(1, 100)], _ROMAN)


def enumerated(text: str) -> dict[str, str]:
    """Maps each letter or number to its item. It is empty unless the text counts from its start, to two at least."""
    marks = list(_MARK.finditer(text))
    if not marks or marks[0].start():
        return {}
    series = next((one for one in _SERIES if one[0] == _key(marks[0])), [])
    counted: list[re.Match[str]] = []
    for mark in marks:
        # An item may itself hold something like a mark, as in "(a) plan B: wait".
        if series[len(counted) : len(counted) + 1] == [_key(mark)] and mark.lastindex == marks[0].lastindex:
            counted.append(mark)
    ends = [*(mark.start() for mark in counted[1:]), len(text)]
    items = {
        _key(mark): re.sub(r"(?:[,;|/]| or| and| vs\.?| )+$", "", " ".join(text[mark.end() : end].split()))
        for mark, end in zip(counted, ends, strict=False)
    }
    return items if len(items) > 1 and all(items.values()) else {}


def _key(mark: re.Match[str]) -> str:
    return mark[mark.lastindex or 0].lower()
