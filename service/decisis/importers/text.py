"""Reads a text file as people save it."""

import codecs
import re
from pathlib import Path

from decisis.errors import Invalid, TooLarge

FILE_BYTES = 512 * 2**20
_LINE_END = re.compile(r"\r\n|\r|\n")
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_lines(path: Path, holding: str = "one JSON object on each line", limit: int = FILE_BYTES) -> list[str]:
    """UTF-8, or UTF-16 or UTF-32 with a mark, and any line ending. Other encodings cannot be told apart."""
    too_large = TooLarge(f"{path} is larger than {limit // 2**20} MiB. Split it, and begin with the older part.")
    try:
        if path.stat().st_size > limit:
            raise too_large
        with path.open("rb") as file:
            content = file.read(limit + 1)  # A pipe has no size.
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}. Name a file with {holding}.") from None
    if len(content) > limit:
        raise too_large

    encoding = next((encoding for mark, encoding in _MARKS if content.startswith(mark)), "utf-8")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_LINE_END.split(content[: error.start].decode(encoding, errors="replace")))
        raise Invalid(f"{path}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8.") from None
    if "\0" in text[:200]:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8, with {holding}.")
    # Files that were joined end to end keep a mark at the start of each part.
    return [line.removeprefix("\ufeff") for line in _LINE_END.split(text)]
