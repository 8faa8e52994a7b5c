import pytest

from decisis.core.graph.nodes import Node
from decisis.core.review.findings import Finding
from decisis.core.review.wording import describe
from decisis.core.search.passages import Passage, PassageSource
from decisis.model.enums import FindingKind

QUEUE = Node({"id": "o", "kind": "OPTION", "label": "A queue"})
ON_QUEUE = Passage("It is one more server.", PassageSource.OPTION, option_id="o")


def said(kind, passage, fields, rejected=(QUEUE,), **finding):
    stored = {
        "id": "cron",
        "kind": "DECISION",
        "label": "Use cron",
        "status": "ACTIVE",
        "createdAt": "2025-03-01T00:00Z",
    }
    text = describe(Finding(kind, Node(stored | fields), [], list(rejected), passage, **finding), [], [])
    return text.removeprefix('"Use cron" [cron] (2025-03-01) ')


@pytest.mark.parametrize(
    ("kind", "fields", "fact"),
    [
        (FindingKind.FAILED_BEFORE, {"outcome": "FAILED"}, 'failed: "It ran twice".'),
        (FindingKind.REJECTED_BEFORE, {"status": "REJECTED", "rejectionReason": "No"}, 'was rejected, because "No".'),
        (FindingKind.REPLACED, {"status": "SUPERSEDED", "supersededReason": "Old"}, 'was replaced, because "Old".'),
    ],
)
def test_a_decisions_own_setback_is_never_given_as_the_reason_against_an_option(kind, fields, fact):
    text = said(kind, ON_QUEUE, fields, reason="It ran twice", lesson="It ran twice")

    assert text == f'{fact} It turned down "A queue", because "It is one more server."'


@pytest.mark.parametrize("fields", [{}, {"outcome": "FAILED"}, {"status": "SUPERSEDED"}, {"status": "REJECTED"}])
@pytest.mark.parametrize(
    ("passage", "lead"),
    [
        (ON_QUEUE, 'It turned down "A queue", because'),
        (Passage(ON_QUEUE.text, PassageSource.TEXT, "Alternatives"), 'Under "Alternatives" it says'),
        (Passage(ON_QUEUE.text, PassageSource.OUTCOME), "An outcome says"),
    ],
)
def test_a_passage_is_attributed_to_the_part_that_it_is_from(fields, passage, lead):
    assert f'{lead} "It is one more server."' in said(FindingKind.STANDING, passage, fields)


def test_an_option_is_not_told_without_the_failure_of_the_decision_that_turned_it_down():
    text = said(FindingKind.REJECTED_BEFORE, ON_QUEUE, {"outcome": "FAILED"}, turned_down=QUEUE, lesson="It ran twice.")

    assert text == 'failed: "It ran twice." It turned down "A queue", because "It is one more server."'


def test_a_long_reason_is_cut_to_what_speaks_against_the_option():
    reason = "- Good, because it scales.\n" * 20 + "- Bad, because it is one more server."
    option = Node({**QUEUE.properties, "rationale": reason})

    assert said(FindingKind.STANDING, None, {}, [option]) == (
        'stands. It turned down "A queue" ("Bad, because it is one more server.").'
    )
