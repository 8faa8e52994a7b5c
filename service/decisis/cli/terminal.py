"""Prints stored text for a reader: safely, and on a terminal also coloured and wrapped."""

import os
import re
import shutil
import sys
from typing import Literal

Style = Literal["", "bold", "dim", "green", "yellow", "cyan"]

_CODES = {"bold": 1, "dim": 2, "green": 32, "yellow": 33, "cyan": 36}
# Control characters, and the marks that reorder what follows them.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Stored text on one line, with nothing in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", " ".join(text.split()))


def print_line(*pieces: tuple[str, Style], indent: str = "", hanging: str | None = None) -> None:
    """`hanging` begins the lines that wrapping adds. Into a pipe nothing is wrapped, so that grep sees all of it."""
    on_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if on_terminal else sys.maxsize
    coloured = on_terminal and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR")
    words: list[str] = []
    column = len(indent)
    for text, style in pieces:
        for word in plain(text).split():
            if words and column + len(word) > width:
                print(indent + " ".join(words))
                indent = indent if hanging is None else hanging
                words, column = [], len(indent)
            words.append(f"\x1b[{_CODES[style]}m{word}\x1b[0m" if style and coloured else word)
            column += len(word) + 1
    print((indent + " ".join(words)).rstrip())
