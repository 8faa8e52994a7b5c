import pytest

from decisis.core.graph.nodes import Node
from decisis.core.review.findings import Finding
from decisis.core.review.wording import _fact
from decisis.core.search.passages import Passage, PassageSource
from decisis.model.enums import FindingKind


@pytest.mark.parametrize(
    ("kind", "status", "fact"),
    [
        (FindingKind.FAILED_BEFORE, "ACTIVE", 'failed: "It ran twice"'),
        (FindingKind.REJECTED_BEFORE, "REJECTED", 'was rejected, because "It ran twice"'),
        (FindingKind.REPLACED, "SUPERSEDED", 'was replaced, because "It ran twice"'),
    ],
)
def test_a_decisions_own_setback_is_never_given_as_the_reason_against_an_option(kind, status, fact):
    decision, option = (
        Node({"id": "cron", "label": "Use cron", "status": status}),
        Node({"id": "o", "label": "A queue"}),
    )
    passage = Passage("It is one more server.", PassageSource.OPTION, option_id="o")

    assert _fact(Finding(kind, decision, [], [option], passage, reason="It ran twice")) == fact
