"""Scores commits, and the rules that a repository gives its agents, by the signs of a choice and of a reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bs4 import UnicodeDammit
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from decisis.client.commits import Commit, reverted
from decisis.client.git import Git
from decisis.model.records import digest

_RULE_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".cursor/rules/**/*.md*")
# A longer message has more of every word, and is mostly a list of squashed commits.
_SCORED_LENGTH = 1_200
# What the template of a pull request leaves in a message.
_TEMPLATE = re.compile(r"<!--.*?(?:-->|\Z)|^[-*] \[[ xX]\][^\n]*|^#+ [^\n]*", re.DOTALL | re.MULTILINE)


def _words(pattern: str) -> re.Pattern[str]:
    """For a text in lower case."""
    return re.compile(rf"\b(?:{pattern})\b")


_TURN = _words(
    r"abandon\w*|give up on|no longer (?:use|support)|(?:stop|avoid|don't|do not) us(?:e|ing)|drop \w+(?: \w+)? support"
    r"|(?:drop|remove) support|(?:switch|migrat|mov)\w* (?:back to|away)|(?:switch|migrate)\w* (?:[\w-]+ ){0,3}to"
    r"|replac(?:e[ds]?|ing) (?:\S+ ){1,5}(?:with|by)|go back to|standardi[sz]e on|adopt|prefer"
)
_VERDICT = re.compile(r"(?:\S+: )?(?:use|remove|drop|disable|deprecate|pin|stop|keep|retire)\b")
_CONTRAST = _words(r"instead of|rather than|in favou?r of|as opposed to")
_WEIGHING = _words(
    r"(?:we|i|team)(?:'ve| have| had| has)? (?:decided|chose|chosen|opted|agreed|considered|tried|evaluated)"
    r"|decided (?:to|against|not)|decision (?:was|is|to)|trade-?offs?"
    r"|(?:an|the|another|one) (?:alternative|other option)"
    r"|alternatives? (?:was|were|would)|downsides?|not worth|on balance|ruled out|turn(?:s|ed) out"
)
_REASON = _words(
    r"because|since|due to|so that|the reason|otherwise|to (?:avoid|prevent)|caus(?:es|ed|ing)|br(?:oke|eaks)"
    r"|as (?:it|this|they|we)|too (?:slow|much|many|complex|expensive)|unmaintained|(?:doesn't|does not|didn't) work"
)
_ROUTINE = _words(
    r"typos?|bump\w*|lint\w*|rubocop|whitespace|wip|changelog|readme|docs?|comments?|tests?|specs?|flak[ey]\w*"
    r"|fix(?:es|ed|up)?|renam\w+|refactor\w*|wording|backport|temporar\w+|accident\w*|mistake\w*"
)
_RULE = re.compile(
    r"(?:^|[.:;—-] )(?:never|always|do not|don't|avoid|prefer|only use)\b|^(?:no|use) "
    r"|\b(?:must|we use|forbidden|banned)\b"
)
_NOT_THIS = re.compile(r"\b(?:use|prefer)\b.{1,80}(?:[,(;—] ?(?:do )?(?:not|never)| over| instead| rather than)\b")
_PROCEDURE = _words(r"run|running|ask|read|consult|refer|check|commit(?:s|ting)?|prs?|pull requests?|users?|you|your")


@dataclass(frozen=True)
class Candidate:
    source: str
    """Ends in a hash, by which it is known again."""
    place: str
    """A commit's date, or a rule's line and heading."""
    title: str
    text: str
    score: float


def from_commits(commits: Sequence[Commit]) -> Iterator[Candidate]:
    undone = reverted(commits)
    for age, commit in enumerate(commits):
        if commit.hash in undone or "[bot]" in commit.author:
            continue
        prose = "\n".join(one.text for one in commit.paragraphs if not _is_footer(one.trailers))
        prose = " ".join(_TEMPLATE.sub("", prose).split())
        subject, body = commit.subject.lower(), prose[:_SCORED_LENGTH].lower()
        is_revert = bool(commit.reverts) or subject.startswith("revert")
        turns = bool(_TURN.search(subject))
        choice = (
            3 * turns
            + 2 * bool(_CONTRAST.search(subject))
            + (not turns and bool(_VERDICT.match(subject)) and len(body) > 30)
            + 2 * (is_revert and len(body) > 30)
            + 1.5 * bool(_CONTRAST.search(body) or _TURN.search(body))
            + 2 * min(len(set(_WEIGHING.findall(body))), 2)
        )
        if not choice:
            continue
        reasons = min(len(set(_REASON.findall(f"{subject} {body}"))), 2)
        score = choice + 1.5 * reasons + min(len(body) / 300, 1) - age / len(commits)
        score -= 3 * bool(_ROUTINE.search(subject)) + 2 * (commit.body.count("\n* ") > 1)
        if score >= 2:
            yield Candidate(commit.source, commit.time[:10], commit.subject, prose, score)


def _is_footer(trailers: list[tuple[str, str]]) -> bool:
    return any(key.endswith("-by") or key == "Change-id" for key, _ in trailers)


def from_rules(root: Path) -> Iterator[Candidate]:
    patterns = (f":(glob,icase)**/{name}" for name in _RULE_FILES)
    names = Git(root).text("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns).split("\0")
    # A file at the root may be one that git ignores.
    for name in sorted({*filter(str.isprintable, names), *_RULE_FILES}, key=lambda name: (name.count("/"), name)):
        path = root / name
        # A link in a stranger's repository could lead to any file of the user's.
        if not path.is_file() or root not in path.resolve().parents or not path.stat().st_size:
            continue
        for line, heading, text in _items(path):
            plain = re.sub(r"[*_]", "", text.lower()).replace("\u2019", "'")
            if (score := _rule_score(plain) - 0.5 * ("/" in name.removeprefix(".cursor/rules/"))) >= 2:
                yield Candidate(f"{name}#{digest(plain)}", f"line {line}{heading}", text, "", score)


def _rule_score(text: str) -> float:
    choice = 2 * bool(_RULE.search(text)) + 3 * bool(_NOT_THIS.search(text)) + 2 * bool(_WEIGHING.search(text))
    if not choice or len(text.split()) < 3:
        return 0
    # A long paragraph describes the code, and one that ends in a colon only leads to a list.
    doubts = (_PROCEDURE.search(text), len(text) > 400, text.endswith(":"))
    return 2.5 + choice + 1.5 * bool(_REASON.search(text)) - 2.5 * sum(map(bool, doubts))


def _items(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each paragraph and list item, with its line and heading."""
    markdown = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    tokens, heading = MarkdownIt().enable("table").use(front_matter_plugin).parse(markdown), ""
    for opening, token in pairwise(tokens):
        if opening.type == "heading_open":
            heading = f", under {token.content}"
        elif opening.type == "paragraph_open" and token.map:
            # In a file of plain text, each line is a rule.
            for rule in re.finditer(r"(?s).+?(?:\n(?=[A-Z])|\Z)" if not path.suffix else r"(?s).+", token.content):
                line = token.map[0] + 1 + token.content.count("\n", 0, rule.start())
                yield line, heading, " ".join(rule[0].split())
