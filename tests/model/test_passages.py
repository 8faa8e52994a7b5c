import pytest

from decisis.model.passages import plain_text, quote_of


def weighed(label, chosen=False):
    return {"source": "OPTION", "option": {"chosen": chosen, "option": {"label": label}}}


@pytest.mark.parametrize(
    ("passage", "worded"),
    [
        (weighed("Option 2: Temporal"), "Turned down Temporal: Too much to run."),
        (weighed("C: Build our own", chosen=True), "Chose Build our own: Too much to run."),
        (weighed("Kafka") | {"text": "Kafka"}, "Turned down Kafka"),
        ({"heading": "Consequences"}, "Consequences: Too much to run."),
        ({"source": "OUTCOME"}, "Outcome: Too much to run."),
        ({}, "Too much to run."),
        ({"source": "LABEL"}, "None"),
    ],
)
def test_a_passage_says_what_it_is_part_of(passage, worded):
    plain = {"text": "Too much\nto [run](https://example.org).", "source": "TEXT", "heading": None, "option": None}

    assert str(quote_of(plain | passage)) == worded


@pytest.mark.parametrize(
    ("status", "lead"), [("ACTIVE", "Chose"), ("PROPOSED", "Proposes"), ("REJECTED", "Had proposed")]
)
def test_only_a_decision_that_was_taken_is_said_to_have_chosen(status, lead):
    assert str(quote_of(weighed("Kafka", chosen=True) | {"text": "Kafka"}, status)) == f"{lead} Kafka"


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        (
            "We gain:\n\n* speed\n  - and\n    more\n1. It is lean.\n2) Cheap[^1]",
            "We gain: speed; and more; It is lean. Cheap",
        ),
        ("> [!NOTE]\n> Drain it.\n```sh\nmake\n```", "Drain it. make"),
        ("It takes 2 * 3 - 1\n> 5 ms since\n2020. *Really*", "It takes 2 * 3 - 1 > 5 ms since 2020. *Really*"),
    ],
)
def test_a_quote_has_no_markers(markdown, plain):
    assert plain_text(markdown) == plain
