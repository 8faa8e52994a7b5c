import pytest

from decisis.core.decisions.summary import what_was_decided
from decisis.core.graph.nodes import Node


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, None),
        ({"content": "Finding status.", "action": "finding_status"}, None),
        ({"action": "kept_attributions"}, "Kept attributions"),
        ({"content": "Keep __all__\nattributions."}, "Keep __all__ attributions."),
        (
            {"content": "## Proposal\nNo.\n## Decision\n\n* Track `every` one\n* Use [soft](x) deletion\n## More\nNo."},
            "Track every one; Use soft deletion",
        ),
        ({"content": "## Entscheidung\n### Schema\n```\ncode\n```\nEine **Tabelle**."}, "Eine Tabelle."),
        ({"content": "Abstract\n========\n\nAdd a table.\n\nMotivation\n==========\n\nNo."}, "Add a table."),
        ({"content": "word " * 100}, "word " * 38 + "word…"),
    ],
)
def test_it_says_what_the_label_does_not(fields, expected):
    assert what_was_decided(Node({"label": "Finding status", **fields})) == expected


async def test_the_chosen_option_comes_before_the_text(api):
    logged = await api.log(label="Workflows", content="We follow option D.", chosen="D: Our own", select="summary")

    assert logged == {"summary": "D: Our own"}
