"""Puts what users wrote into a line of ours, so that it cannot end that line, or the brackets or quotes around it."""

import re

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]+")
_DELIMITERS = '[]"<>'


def one_line(text: str) -> str:
    """Also leaves out what a model reads and a person does not see."""
    return _BLANKS.sub(" ", text).strip()


def escaped_id(id: str) -> str:
    """The escapes are those of JSON, so a model that copies the id into a call passes the real one."""
    return "".join(one if one.isprintable() and one not in _DELIMITERS else _escape(one) for one in id)


def id_in_prose(id: str) -> str:
    """An id of several words is quoted, since it could read as the rest of the sentence."""
    return f'"{escaped_id(id)}"' if " " in id else escaped_id(id)


def _escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    return "".join(f"\\u{unit}" for unit in units.split())
