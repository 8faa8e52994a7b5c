"""Changes some lines of a file, and keeps its encoding and its other bytes."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from decisis.importers.common.text import decoded

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Unsafe(Exception):
    """The message says why the file is left alone."""


def with_text(content: bytes, encoding: str | None, edit: Callable[[str], str]) -> bytes:
    codec = (decoded(content, encoding).original_encoding if content else encoding) or "utf-8"
    text = content.decode(codec, errors="replace")  # This keeps a byte-order mark.
    try:
        if text.encode(codec) == content:
            return edit(text).encode(codec)
    except UnicodeError:
        pass
    raise Unsafe(f"saving it as {codec} would change other bytes")


def with_lines(content: bytes, encoding: str | None, edit: Callable[[list[str]], list[str]]) -> bytes:
    """`edit` gets the lines without their endings."""

    def edited(text: str) -> str:
        whole = LINE.findall(bare := text.removeprefix("\ufeff"))
        before = [line.rstrip("\r\n") for line in whole]
        if (after := edit(list(before))) == before:
            return text
        newline = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
        kept = {new: whole[old] for old, new in _matches(before, after).items() if whole[old] != before[old]}
        return text.removesuffix(bare) + "".join(kept.get(at, line + newline) for at, line in enumerate(after))

    return with_text(content, encoding, edited)


def patched(lines: list[str], old: list[str], new: list[str]) -> list[str]:
    """Makes the changes from `old` to `new` in `lines`, which is `old` with what people have added or reworded."""
    places, result = _matches(old, lines), [[line] for line in lines]
    for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=len(old) > 2_000).get_opcodes():
        if kind != "equal":
            for at in places.keys() & range(start, end):
                result[places[at]].pop(0)
            result[next((places[at] for at in range(end - 1, -1, -1) if at in places), 0)] += new[first:last]
    return [line for group in result for line in group]


def _matches(one: list[str], other: list[str]) -> dict[int, int]:
    blocks = SequenceMatcher(None, one, other, autojunk=len(one) > 2_000).get_matching_blocks()
    return {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
