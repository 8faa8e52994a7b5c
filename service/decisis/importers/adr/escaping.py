"""Puts any text into a Markdown record so that it stays text, and takes it out again unchanged.

The escapes are character references, which every renderer shows as the character itself.
"""

import re
import sys

from decisis.model.records import trimmed

_REFERENCE = re.compile(r"&(amp|lt|#\d{1,7});")
_CODE = re.compile(r"(^```(?s:.*?)^```|`[^`\n]+`)", re.MULTILINE)
# An address in angle brackets is a link, and no HTML. Seven brackets would open a merge conflict.
_TAG = re.compile(r"<(?=[A-Za-z/!?]|<{6} )(?!(?:https?://|[\w.+-]{1,64}@)[^\s<>]{1,2000}>)")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


def reference(found: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in found[0])


def escape_line(text: str, also: str = "") -> str:
    """For a title or a name. `also` is a pattern for what else would be misread where the text will stand."""
    line = _escape(text).replace("\n", "&#10;")
    return re.sub(also, reference, line) if also else line


def escape_block(text: str, depth: int = 1) -> str:
    """Moves the text's own headings down by `depth` levels, so that none of them ends the section that holds it."""
    return re.sub(r"^(?=##+(?: |$))", "#" * depth, _escape(text), flags=re.MULTILINE)


def unescape_line(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if not found[1].startswith("#"):
            return {"amp": "&", "lt": "<"}[found[1]]
        code = int(found[1][1:])
        return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else found[0]

    return _REFERENCE.sub(character, text)


def unescape_block(lines: list[str], depth: int = 1) -> str:
    text = trimmed("\n".join(lines))
    return unescape_line(re.sub(rf"^#{{{depth}}}(?=##+(?: |$))", "", text, flags=re.MULTILINE))


def _escape(text: str) -> str:
    pieces = _CODE.split(_REFERENCE.sub(r"&amp;\1;", text))
    pieces[::2] = [re.sub(r"(?<=\n)#(?= )", reference, _TAG.sub("&lt;", prose)) for prose in pieces[::2]]
    return _UNPRINTABLE.sub(reference, re.sub(r"\A#(?= )", reference, "".join(pieces)))
