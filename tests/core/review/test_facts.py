"""What a finding says is true, whole and rightly attributed."""

import pytest

from decisis.core.search.question import is_english
from tests.support import ERRORS

FINDINGS = "findings(withNotes: true) { kind isWarning isStrong description node { id } }"
ENGINE = "Orchestrate background jobs with our own engine"
OPTIONS = [
    {"label": "Temporal", "rationale": "It needs a cluster of its own."},
    {"label": "Airflow", "rationale": "Its scheduler wakes only once a minute, which delays every payout."},
]


async def review(api, proposal=None, **arguments):
    query = f"query($text: String, $paths: [String!]) {{ review(proposal: $text, paths: $paths) {{ {FINDINGS} }} }}"
    return (await api.ask(query, text=proposal, **arguments))["findings"]


async def log(api, label, **fields):
    query = f"mutation($input: DecisionInput!) {{ decisionLog(input: $input) {{ review {{ {FINDINGS} }} {ERRORS} }} }}"
    return (await api.ask(query, input={"label": label, **fields}))["review"]["findings"]


def ids(findings):
    return [finding["node"]["id"] for finding in findings]


async def test_the_file_of_a_failed_decision_tells_the_failure_first(api):
    await api.log_all([{"id": f"d{n}", "label": "Pool the connections", "paths": ["src/db/pool.py"]} for n in range(4)])
    await api.log(
        "wide", label="Cache", chosen="Redis", paths=["src/**"], outcome="FAILED", outcomeNotes="We oversold."
    )

    [first, *_] = await review(api, paths=["src/db/pool.py"])

    assert first["kind"] == "FAILED_BEFORE"
    assert first["description"].endswith(') failed: "We oversold." It governs "src/db/pool.py".')


@pytest.mark.parametrize("asked", [{"paths": ["jobs/run.py"]}, {"proposal": ENGINE}, {"proposal": "Temporal"}])
async def test_every_finding_on_a_standing_decision_names_what_it_turned_down(api, asked):
    await api.log("engine", label=ENGINE, options=OPTIONS, paths=["jobs/**"])

    [finding] = await review(api, **asked)

    assert all(finding["description"].count(text) == 1 for option in OPTIONS for text in option.values())


async def test_many_long_options_are_told_within_a_fixed_length(api):
    options = [{"label": f"Engine {n} {'long ' * 90}", "rationale": "It is slow. " * 500} for n in range(40)]
    await api.log("engine", label=ENGINE, options=options, paths=["jobs/**"])

    [finding] = await review(api, paths=["jobs/run.py"])

    assert len(finding["description"]) < 1_200 and finding["description"].endswith("and 34 more.")


async def test_a_successor_without_paths_takes_over_those_of_what_it_replaced(api):
    await api.log("old", paths=["jobs/**"])
    await api.log("middle", supersedes=["old"])
    await api.log("new", supersedes=["middle"])
    await api.log("proposed", supersedes=["new"], status="PROPOSED")
    assert ids(await review(api, paths=["jobs/run.py"])) == ["new"]

    await api.log("moved", supersedes=["new"], paths=["workers/**"])
    await api.log("last", supersedes=["moved"])

    assert await review(api, paths=["jobs/run.py"]) == []
    assert ids(await review(api, paths=["workers/run.py"])) == ["last"]


@pytest.mark.parametrize(
    "text",
    [
        "Why not use Temporal?",
        "Run the jobs on a drop-in queue like Temporal",
        "There is no reason to avoid Temporal for the background jobs",
        "We are not moving the background jobs to Temporal",
    ],
)
async def test_a_guess_at_a_denial_hides_no_rejection(api, text):
    await api.log("engine", label=ENGINE, options=OPTIONS)

    [finding] = await review(api, text)

    assert (finding["kind"], finding["isStrong"]) == ("REJECTED_BEFORE", True)
    assert 'turned down "Temporal", because "It needs a cluster of its own."' in finding["description"]


@pytest.mark.parametrize("is_indexed", [False, True])
async def test_a_failed_task_and_a_deviation_are_told_with_their_reasons(api, is_indexed):
    task = await api.note(
        "Run the tests in parallel with xdist", "done", outcome="FAILED", quality="They share a database."
    )
    deviation = await api.note(
        "Raising the pool size to 200 did not speed up the import", "deviation", actual="Postgres ran out of memory."
    )
    await api.note("Upgrade the linter", "done")
    if is_indexed:
        await api.indexed()

    [repeat] = await review(api, "Run the tests in parallel with xdist")
    [again] = await review(api, "Raise the pool size to 200 to speed up the import")

    assert ids([repeat, again]) == [task, deviation] and repeat["isWarning"] and again["isStrong"]
    assert 'failed: "They share a database."' in repeat["description"]
    assert 'Actual: "Postgres ran out of memory."' in again["description"]
    assert await review(api, "Upgrade the linter") == []
    query = '{ review(proposal: "Run the tests in parallel with xdist") { findings { decision { id } } } }'
    assert await api.ask(query) == {"findings": []}


async def test_a_task_that_mostly_succeeds_interrupts_nobody(api):
    for outcome in ("SUCCESS", "FAILED", "SUCCESS", "SUCCESS"):
        await api.note("Run the tests", "done", outcome=outcome)

    [finding] = await review(api, "Run the tests")

    assert not (finding["isWarning"] or finding["isStrong"])
    assert finding["description"].endswith("Of 4 like tasks: 3 succeeded, 1 failed.")


async def test_the_policy_that_a_decision_names_is_quoted_with_what_holds_now(api):
    await api.log("v1", label="Goodwill", action="goodwill_limit", rationale="At most 20% off.")
    await api.log_all([{"id": f"d{n}", "label": "Give Acme a free month"} for n in range(5)])
    [policy, *_] = await log(api, "Give Acme a free month", policyApplied="GOODWILL_LIMIT")
    assert (ids([policy]), policy["isWarning"]) == (["v1"], False) and "At most 20% off." in policy["description"]

    await api.log("v2", label="Goodwill, revised", rationale="At most 10% off.", supersedes=["v1"])
    [policy, *_] = await log(api, "Give Acme a free month", policyApplied="v1")
    [excepted, *_] = await log(api, "Give Acme a year", policyApplied="v1", isException=True, exceptionType="key")

    assert (policy["kind"], policy["isWarning"], excepted["isWarning"]) == ("REPLACED", True, False)
    assert policy["description"] == excepted["description"]
    assert (
        'What holds now: "Goodwill, revised" [v2]. The reason for that is "At most 10% off."' in policy["description"]
    )


@pytest.mark.parametrize(("successes", "is_warning"), [(13, False), (1, True)])
async def test_a_failure_among_mostly_successes_is_counted_and_is_no_warning(api, successes, is_warning):
    def discount(n):
        return {"label": "approved_discount", "context": f"Customer {n} asked for 10% off at renewal"}

    await api.log_all([{**discount(n), "outcome": "SUCCESSFUL"} for n in range(successes)])
    await api.log("lost", **discount(50), outcome="FAILED", outcomeNotes="They left anyway.")
    await api.log("chairs", label="Order new chairs", outcome="SUCCESSFUL")

    [failure, *_] = await log(api, **discount(99))

    assert (ids([failure]), failure["isWarning"]) == (["lost"], is_warning)
    assert failure["description"].startswith('"Approved discount: Customer 50 asked for 10% off at renewal" [lost]')
    assert failure["description"].endswith(f"Of {successes + 1} like decisions: {successes} succeeded, 1 failed.")


@pytest.mark.parametrize("name", ["John Miller", "José Müller", "José de la Peña"])
async def test_an_accented_name_does_not_turn_meaning_off(api, name):
    await api.log("refund", label="Refund a customer for damaged items", outcome="FAILED")

    assert ids(await review(api, f"Reimburse {name} for broken goods")) == ["refund"]
    assert is_english(f"Reimburse {name} and Zoë van der Bühl for the café's crème brûlée")


async def test_a_decision_under_a_policy_that_was_already_replaced_needs_a_second_look(api):
    await api.log("v1")
    await api.log("v2", supersedes=["v1"], policyApplied="v1")
    await api.log("late", policyApplied="v1")
    await api.log("exception", policyApplied="v1", isException=True, exceptionType="key")
    await api.log("avoids", informedBy=["v1"])
    await api.log("requires")
    await api.link("requires", "REQUIRES", "v1")

    async def needing():
        return {node["id"] for node in (await api.ask("{ needingSecondLook { nodes { id } } }"))["nodes"]}

    assert await needing() == {"late", "requires"}
    await api.add("revisit", "REVISIT")
    await api.link("late", "LEADS_TO", "revisit")
    assert await needing() == {"requires"}


async def test_an_option_that_lost_in_one_case_and_worked_in_another_is_no_warning(api):
    await api.log("refund", label="approved_refund", context="It came broken", alternatives=["Offer store credit"])
    assert (await review(api, "Offer store credit"))[0]["isWarning"]
    await api.log(label="offer_store_credit", context="They changed their mind", outcome="SUCCESSFUL")

    [finding] = [one for one in await review(api, "Offer store credit") if one["node"]["id"] == "refund"]

    assert not finding["isWarning"] and finding["description"].endswith("One decision took this option: 1 succeeded.")
