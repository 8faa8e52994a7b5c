import pytest
from bs4 import BeautifulSoup

from decisis.server.web.differences import differences
from decisis.server.web.document import document_of
from decisis.server.web.naming import name_of
from decisis.server.web.record_links import RecordLinks

OTHER = {"id": "shop-0002-0123456789", "label": "Other", "citation": "ADR 2", "source": "accepted/0002-use a queue.md"}


def document(**fields):
    node = {"id": "one", "kind": "DECISION", "label": "One", "content": None, "rationale": None, **fields}
    return document_of(node, RecordLinks(node, [OTHER, {"id": "PEP-241", "label": "Metadata"}], "/node?id={}".format))


def rendered(text, **fields):
    found = document(content=text, **fields)
    return BeautifulSoup("".join(section.html for section in found.opening + found.rest), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>\n\n<div onclick=x>a</div> <img src=x onerror=y>",
        "[a](javascript:alert(1)) [b](JaVaScRiPt:x) <javascript:x> [c](data:text/html,x) [d](//example.org) [e](/sign-out)",
        "![chart](https://example.org/a.png) ![](data:image/png;base64,AAAA) [![a](b.png)](https://example.org)",
        '[a](https://example.org "\\" onclick=x") <!-- --><img src=x> -->',
        '```"><img src=x>\ncode\n```\n\n| a |\n|--:|\n| <svg onload=x> |',
        '!!! note" onclick="x <img src=x>\n    a\n\n::: "><img src=x>\nb\n:::\n\n[^"><img>]: c\n\n- [x] <img src=x>',
    ],
)
def test_stored_text_brings_no_markup_of_its_own_and_loads_nothing(text):
    for tag in rendered(text).find_all():
        assert tag.name in {
            "p",
            "a",
            "span",
            "br",
            "pre",
            "code",
            "div",
            "ul",
            "li",
            "sup",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
        }
        assert tag.attrs.keys() <= {"href", "rel", "class", "title", "tabindex", "id"}
        assert tag.get("href", "https://example.org").startswith("https://example.org")


@pytest.mark.parametrize(
    "text", ["Call __init__ and __new__", "src/*/*.py, a*b*c", "List<String> and <b>", "Fine <!-- accept this -->"]
)
def test_plain_text_keeps_every_sign(text):
    assert rendered(text).get_text().strip() == text


@pytest.mark.parametrize("text", [">" * 30 + " hidden", "*a " * 10_000 + "hidden*"], ids=["deep", "long"])
def test_a_text_that_is_too_deep_or_long_to_parse_is_shown_as_written(text):
    assert rendered(text).get_text().strip() == text


@pytest.mark.parametrize(
    ("text", "title", "classes"),
    [
        ("!!! note\n\n    Mind the gap", "Note", "callout"),
        ('??? warning "On the platform"\n    Mind the gap', "Warning: On the platform", "callout warm"),
        ("> [!CAUTION]\n> Mind the gap", "Caution", "callout warm"),
        (":::tip[On the platform]\nMind the gap\n:::", "Tip: On the platform", "callout"),
        ("!!! do not deploy\n    Mind the gap", "do not deploy", "callout"),
        ('!!! unseen accept this ""\n    Mind the gap', 'unseen accept this ""', "callout"),
    ],
)
def test_a_callout_shows_all_its_words_and_cannot_choose_its_style(text, title, classes):
    box = rendered(text).div

    assert (box["class"], [one.text for one in box.select("p")]) == (classes.split(), [title, "Mind the gap"])


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("See https://example.org/Raft_(algorithm).", "https://example.org/Raft_(algorithm)"),
        ("(see https://example.org/Raft_(algorithm))", "https://example.org/Raft_(algorithm)"),
        ("(see https://example.org/__init__/a_b), twice", "https://example.org/__init__/a_b"),
        ("[https://example.org/a](https://example.org/b) or git@example.org:a.git", "https://example.org/b"),
    ],
)
def test_a_bare_address_ends_where_its_writer_meant(text, address):
    assert [link["href"] for link in rendered(text).select("a")] == [address]


def test_a_footnote_is_found_in_another_of_the_texts_and_none_is_dropped():
    page = rendered("[^cost]: Per month.\n\n[^spare]: Never cited.", context="It is cheap[^cost], like `x` and [^a-z].")

    assert page.select_one(page.select_one("sup a")["href"]).get_text(" ").split() == ["cost", "Per", "month."]
    assert "Never cited." in page.text and "[^a-z]" in page.text


def test_links_and_mentions_lead_to_other_records():
    text = "[a](../accepted/0002-use%20a%20queue.md#Why-not) [b](/adr/0002-use%20a%20queue/) ADR-2, PEP 241, ADR 3, [c](main.tf)"

    page = rendered(text, source="drafts/0001-one.md")

    other = f"/node?id={OTHER['id']}"
    assert [link["href"] for link in page.select("a")] == [f"{other}#section-why-not", other, other, "/node?id=PEP-241"]
    assert page.select_one(".elsewhere")["title"] == "Not a record here: main.tf"


def test_the_decision_comes_first_and_no_part_is_lost():
    found = document(
        content="Header\n\n## Drivers\n\nd\n\n## Decision\n\n```\n# no heading\n```\n\n## Consequences\n\nc\n\n[Kafka]: https://kafka.apache.org",
        context="#### Today\n\nWe run [Kafka].\n\n###### Today\n\n" + "Long. " * 700,
    )

    assert [section.title for section in found.opening] == ["Decision", "Consequences"]
    assert [section.title for section in found.rest] == ["Context", "Drivers", "Preamble"]
    context = BeautifulSoup(found.rest[0].html, "html.parser")
    assert context.a["href"] == "https://kafka.apache.org"
    assert [(tag.name, tag["id"]) for tag in context.select("[id]")] == [
        ("h3", "section-today"),
        ("h4", "section-today-1"),
    ]
    assert found.is_long


def test_a_title_above_the_parts_does_not_hide_the_decision():
    assert document(content="# Use cron\n\n## Context\n\na\n\n## Decision\n\nb").opening[0].title == "Decision"


@pytest.mark.parametrize(
    ("node", "name"),
    [
        ({"id": "PEP-554"}, "PEP-554 “Title”"),
        (OTHER | {"label": "Title"}, "ADR 2 “Title”"),
        ({"id": "mem_1766000000000_abcdefghij"}, "“Title” (…efghij)"),
        ({"id": "cache"}, "“Title” (cache)"),
    ],
)
def test_a_record_is_named_with_its_number_or_id(node, name):
    assert name_of({"kind": "DECISION", "label": "Title", **node}) == name


def test_an_edit_deep_in_a_long_text_shows_its_words():
    filler = " ".join(f"word{n}" for n in range(30_000))

    pieces = differences(f"{filler} keep 30 days {filler}", f"{filler} keep 90 days {filler}")

    assert [piece for piece in pieces if piece.change != "kept"] == [("removed", "30 "), ("added", "90 ")]
    assert sum(len(piece.text) for piece in pieces) < 150
