"""A long text is reviewed step by step, to its end."""

import pytest

from decisis.core.review import review as reviews
from decisis.core.review.steps import steps_of

REVIEW = "isComplete notes summary findings { kind isWarning isStrong decision { id } }"
PROSE = " ".join(f"The canteen gets {count} new chairs, and the garden a hedge." for count in range(80))
RUNNERS = {"kind": "FAILED_BEFORE", "isWarning": True, "isStrong": True, "decision": {"id": "runners"}}


async def review(api, proposal):
    return await api.ask(f"query($text: String) {{ review(proposal: $text) {{ {REVIEW} }} }}", text=proposal)


@pytest.fixture
async def builds(api):
    await api.log("runners", label="Buy bigger runners", outcome="FAILED", outcomeNotes="The builds were no faster.")
    return api


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("It is slow. Let's cache it.", ["It is slow. Let's cache it."]),
        ("## Plan\r\n\r\n1. Read it\r\n   - [ ] Fix it\r\n---\r\n2) Read it", ["Plan", "Read it", "Fix it"]),
        ("read the code\nadd a cache", ["read the code", "add a cache"]),
        (f"- {'word ' * 12}end\n  of the item", [f"{'word ' * 12}end of the item"]),
        ("???", ["???"]),
    ],
)
def test_the_steps_are_the_items_and_lines(text, steps):
    assert steps_of(text) == steps


@pytest.mark.parametrize("text", [PROSE, "word " * 5_000 + "end", "x" * 5_000 + " end", "使用缓存。" * 300 + "end"])
def test_no_step_is_longer_than_a_model_reads_and_the_end_is_kept(text):
    steps = steps_of(text)

    assert max(map(len, steps)) <= 400 and text.endswith(steps[-1])


@pytest.mark.parametrize(
    "plan", [f"{PROSE} Buy bigger runners", "# Plan\n1. Paint the hall\n2. Buy bigger runners\n3. Order lunch"]
)
async def test_a_repeat_is_found_wherever_it_stands(builds, plan):
    found = await review(builds, plan)

    assert (found["findings"], found["isComplete"]) == ([RUNNERS], True)


@pytest.mark.parametrize(
    "opening", [f"{PROSE[:4_000]}. ", f"{PROSE * 2}\n\n{PROSE.replace('hedge', 'pond')}\n## Builds\n"]
)
async def test_a_long_decision_is_reviewed_to_its_end(builds, opening):
    await builds.log("year", label="The plan for the year", content=f"{opening}We will buy bigger runners.")

    found = await builds.ask(f'{{ decisionReview(id: "year") {{ {REVIEW} }} }}')

    assert [(one["decision"]["id"], one["kind"]) for one in found["findings"]] == [("runners", "FAILED_BEFORE")]


async def test_a_review_that_runs_out_of_time_says_so(builds, monkeypatch):
    monkeypatch.setattr(reviews, "CHANGE_SECONDS", 0)

    found = await review(builds, f"{PROSE} Buy bigger runners")

    assert not found["isComplete"] and "the last 57 of the text's 81 parts" in found["notes"][0]
    assert found["summary"] == "Nothing was found in what was looked at."


async def test_a_language_that_the_model_cannot_read_makes_the_review_incomplete(builds):
    found = await review(builds, "Wir kaufen größere Maschinen für die Builds, und das ist nicht teuer")

    assert not found["isComplete"] and "reads only English" in found["notes"][0]
