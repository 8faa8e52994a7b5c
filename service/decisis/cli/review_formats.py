"""Prints a review as text, as JSON, as Markdown for a pull request, or as annotations of GitHub Actions."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto

from decisis.cli.common import print_json
from decisis.cli.terminal import plain, print_line
from decisis.client.results import Finding, Review

_SEPARATORS = "%\r\n:,"
# Any other word could be markup, or what GitHub turns into a link, a mention or an emoji.
_PLAIN_WORD = re.compile(r"""(?!.*(?:www\.|gh-\d))(?:[^\W_]|[,.;'"()?!%\u2026-])+:?""", re.IGNORECASE)


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()
    MARKDOWN = auto()
    GITHUB = auto()


def print_review(review: Review, output: Format, says_nothing_found: bool = True) -> None:
    remarks = [*filter(None, [review["summary"] if says_nothing_found else None]), *review["notes"]]
    match output:
        case Format.JSON:
            print_json(review)
        case Format.TEXT:
            _print_text(review, remarks)
        case Format.MARKDOWN:
            _print_markdown(review, remarks)
        case Format.GITHUB:
            _print_annotations(review, remarks)


def _print_text(review: Review, remarks: Sequence[str]) -> None:
    for finding in review["findings"]:
        print_line((_mark(finding), "yellow"), (finding["description"], ""), indent="- ", hanging="  ")
        if origin := finding["origin"]:
            print_line((origin, "dim"), indent="  ")
    if review["more"]:
        print(f"- and {review['more']} more; `decisis review --first N` lists them.")
    for remark in remarks:
        print(remark)


def _print_markdown(review: Review, remarks: Sequence[str]) -> None:
    print("### Earlier decisions", end="\n\n" if review["findings"] else "\n")
    for finding in review["findings"]:
        mark = f"**{_mark(finding)}** " if _mark(finding) else ""
        print(f"- {mark}{_markdown(finding['description'])}")
        if origin := finding["origin"]:
            print(f"  - {_markdown(origin)}")
    if review["more"]:
        print(f"- and {review['more']} more")
    for remark in remarks:
        print(f"\n{remark}")


def _print_annotations(review: Review, remarks: Sequence[str]) -> None:
    """Annotates the first place that each finding has in the change."""
    for finding in review["findings"]:
        places = [(source["path"], source["line"]) for source in finding["sources"] if source["path"]]
        path, line = [*places, *((path, None) for path in finding["paths"]), (None, None)][0]
        level = "warning" if finding["isWarning"] and not finding["isAcknowledged"] else "notice"
        _annotate(level, f"{_mark(finding)} {finding['description']} {finding['origin'] or ''}", file=path, line=line)
    if review["more"]:
        _annotate("notice", f"There are {review['more']} more findings, which --first lists.")
    for remark in remarks:
        _annotate("notice", remark)


def _annotate(level: str, message: str, **place: object) -> None:
    properties = {**place, "title": "Decisis"}
    listed = ",".join(f"{name}={_escaped(str(value), _SEPARATORS)}" for name, value in properties.items() if value)
    print(f"::{level} {listed}::{_escaped(plain(message), '%')}")


def _mark(finding: Finding) -> str:
    return "Acknowledged:" if finding["isAcknowledged"] else "Warning:" if finding["isWarning"] else ""


def _markdown(text: str) -> str:
    """A backslash would stop markup, but not a mention. In a code span neither works."""

    def code(word: str) -> str:
        fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
        return f"{fence} {word} {fence}" if "`" in word else f"`{word}`"

    return " ".join(word if _PLAIN_WORD.fullmatch(word) else code(word) for word in plain(text).split())


def _escaped(text: str, characters: str) -> str:
    return "".join(f"%{ord(one):02X}" if one in characters else one for one in text)
