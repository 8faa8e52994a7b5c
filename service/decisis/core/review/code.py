"""Tells a file's code from its comments, docstrings and sentences, which often name the very thing that it avoids."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, String, is_token_subtype

from decisis.core.review.patch import LINE_LENGTH, ChangedFile

_NOT_CODE = {"Markdown", "reStructuredText", "Text only", "TeX", "Org Mode", "Groff", "Gettext Catalog", "Diff"}
_DROPPED, _KEPT = (Comment, String.Doc, Keyword), (Comment.PreprocFile, Keyword.Type)
# So many words in a string or in a row are written for people. A hunk may begin inside a comment.
_SENTENCE_WORDS = 4
_SENTENCE = re.compile(rf"(?<!\S)(?:[^\W\d_]+ +){{{_SENTENCE_WORDS - 1}}}[^\W\d_]+")


def is_code(path: str) -> bool:
    return _lexer(PurePosixPath(path).name) is not None


def added_code(file: ChangedFile) -> dict[int, str]:
    """Maps the number of each added line to the names and values on it."""
    code: dict[int, str] = {}
    if lexer := _lexer(PurePosixPath(file.path).name):
        for _, run in groupby(enumerate(file.added), lambda pair: pair[1] - pair[0]):
            numbers = [number for _, number in run]
            text = "".join(_names(lexer, "".join(f"{file.added[number][:LINE_LENGTH]}\n" for number in numbers)))
            code.update(zip(numbers, text.split("\n"), strict=False))
    return {number: line for number, line in code.items() if not _SENTENCE.search(line)}


def _names(lexer: Lexer, text: str) -> Iterator[str]:
    for is_string, group in groupby(
        lexer.get_tokens_unprocessed(text), lambda token: is_token_subtype(token[1], String)
    ):
        tokens = list(group)
        is_sentence = is_string and len("".join(value for _, _, value in tokens).split()) >= _SENTENCE_WORDS
        for _, kind, value in tokens:
            is_dropped = is_sentence or (kind not in _KEPT and any(is_token_subtype(kind, one) for one in _DROPPED))
            yield " " + "\n" * value.count("\n") if is_dropped else value


@lru_cache(maxsize=1_000)
def _lexer(name: str) -> Lexer | None:
    kind = find_lexer_class_for_filename(name)
    return kind() if kind and kind.name not in _NOT_CODE else None
