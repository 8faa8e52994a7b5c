from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from decisis.cli.review_formats import Format, print_review

TEXT = "**b** [a](http://a.example) <img src=x> `c` ``d @team #12 www.a.example &amp; :tada: \\\n::error::x %0A \x1b[2J"
PATH = "a,line=9::b\n%0A`.py"


@pytest.fixture
def review():
    source = {"path": PATH, "line": 3, "dependency": None, "commit": None}
    finding = {"description": TEXT, "origin": f"Brought up by {PATH}:3", "sources": [source], "paths": []}
    return {
        "findings": [finding | {"isWarning": True, "isAcknowledged": False}],
        "more": 0,
        "notes": [],
        "summary": None,
    }


def test_stored_text_is_no_markup_and_mentions_nobody(review, capsys):
    print_review(review, Format.MARKDOWN)

    inline = [token for block in MarkdownIt().parse(capsys.readouterr().out) for token in block.children or []]
    text, code = (" ".join(one.content for one in inline if one.type == kind) for kind in ("text", "code_inline"))
    assert [one.type for one in inline if one.type not in ("text", "code_inline")] == ["strong_open", "strong_close"]
    for word in ("**b**", "<img", "`c`", "``d", "@team", "#12", "www.a.example", "&amp;", ":tada:"):
        assert word in code and word not in text


def test_stored_text_stays_within_its_annotation(review, capsys):
    print_review(review, Format.GITHUB)

    [line] = capsys.readouterr().out.splitlines()
    _, command, message = line.split("::", 2)
    properties = dict(pair.split("=", 1) for pair in command.removeprefix("warning ").split(","))
    assert {name: unquote(value) for name, value in properties.items()} == {
        "file": PATH,
        "line": "3",
        "title": "Decisis",
    }
    assert "::error::x %0A" in unquote(message) and "\x1b" not in message


def test_stored_text_neither_begins_a_line_nor_steers_a_terminal(review, capsys):
    print_review(review, Format.TEXT)

    finding, origin = capsys.readouterr().out.splitlines()
    assert finding.startswith("- Warning: ") and origin.startswith("  Brought up by ") and "\x1b" not in finding
