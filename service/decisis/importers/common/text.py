"""Reads a text file in the encodings and line endings that editors and spreadsheets save."""

import codecs
import logging
import re
from pathlib import Path

from bs4 import UnicodeDammit

from decisis.model.errors import Invalid, TooLarge

FILE_BYTES = 512 * 2**20
_LINE_END = re.compile(r"\r\n|\r|\n")
# The library mistakes an empty file for one that it could not decode, and logs a warning.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_lines(
    path: Path,
    holding: str = "one JSON object on each line",
    limit: int = FILE_BYTES,
    encoding: str | None = None,
    warnings: list[str] | None = None,
    content: bytes | None = None,
) -> list[str]:
    """A file that is not in the encoding stated for it is refused. Windows-1252 needs a caller that takes `warnings`.

    With `content`, the file is read as if it held that.
    """
    content = read_bytes(path, holding, limit) if content is None else content
    # Windows saves an empty file as a byte-order mark alone, which the library takes for two letters.
    found = decoded(b"" if content == codecs.BOM_UTF16_LE else content, encoding)
    stated, text = found.detector.sniffed_encoding or encoding, found.unicode_markup or ""
    is_expected = not text or found.original_encoding == found.find_codec(stated or "utf-8")
    way_out = "Save it as UTF-8" + ("" if warnings is None else ", or name its encoding with --encoding")
    if not (is_expected or (warnings is not None and not stated and found.original_encoding == "cp1252")):
        try:
            text = content.decode(stated or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise Invalid(f"{stated} is no known encoding. Name one such as cp1252, cp1251 or shift_jis.") from None
        except UnicodeDecodeError as error:
            line = len(_LINE_END.split(error.object[: error.start].decode(error.encoding, "replace")))
            cause = f"line {line} has the byte 0x{error.object[error.start]:02X}"
            raise Invalid(f"{path} is not {(stated or 'utf-8').upper()} text: {cause}. {way_out}.") from None
        is_expected = True
    if "\0" in text[:200]:
        raise Invalid(
            f"{path} is not {(stated or 'utf-8').upper()} text: it has NUL characters, as a binary file has, or UTF-16 "
            f"without a byte-order mark. {way_out}. It needs {holding}."
        )
    if not is_expected and warnings is not None:
        warnings.append(f"{path} is not UTF-8, and was read as Windows-1252. If that is wrong, give --encoding.")
    # Files that were joined end to end keep a byte-order mark at the start of each part.
    return [line.removeprefix("\ufeff") for line in _LINE_END.split(text)]


def decoded(content: bytes, encoding: str | None) -> UnicodeDammit:
    """A byte-order mark wins. Latin-1 takes any bytes, so it never comes to statistics, which misread short files."""
    return UnicodeDammit(content, user_encodings=[encoding or "utf-8", "cp1252", "latin-1"])


def read_bytes(path: Path, holding: str, limit: int) -> bytes:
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
    return content
