import pytest


async def test_it_counts_what_was_taken_by_domain_policy_exception_and_confidence(api):
    await api.log_all(
        [
            {"label": "a", "domain": "CI", "outcome": "SUCCESSFUL", "confidence": 1, "policyApplied": "p"},
            {
                "label": "b",
                "domain": "ci",
                "outcome": "FAILED",
                "confidence": 0.9,
                "isException": True,
                "exceptionType": "waiver",
            },
            {"label": "c", "domain": "ci", "outcome": "PARTIAL", "confidence": 0.7},
            {"label": "d", "domain": "ci", "confidence": 0.1},
            {"label": "e", "outcome": "UNKNOWN"},
            {"label": "f", "outcome": "SUCCESSFUL", "status": "REJECTED"},
            {"label": "g", "outcome": "SUCCESSFUL", "workspace": "other"},
        ]
    )
    groups = " ".join(
        f"{name} {{ name decisions successRate }}"
        for name in ("byDomain", "byPolicy", "byExceptionType", "byConfidence")
    )

    record = await api.ask(
        f'{{ trackRecord(workspaces: ["default"]) {{ overall {{ decisions judged meanConfidence }} {groups} }} }}'
    )

    assert record.pop("overall") == {"decisions": 5, "judged": 3, "meanConfidence": pytest.approx(2.6 / 3)}
    assert {name: [tuple(one.values()) for one in found] for name, found in record.items()} == {
        "byDomain": [("ci", 4, 1 / 3)],
        "byPolicy": [("p", 1, 1)],
        "byExceptionType": [("waiver", 1, 0)],
        "byConfidence": [("70% to 80%", 1, 0), ("90% to 100%", 2, 0.5)],
    }
    assert await api.ask("{ workspaces }") == ["default", "other"]


async def test_a_policy_is_one_row_in_any_case_and_totals_each_decisions_latest_numbers(api):
    for id, policy in (("a", "Refunds"), ("b", "refunds"), ("c", "refunds")):
        await api.log(id, policyApplied=policy)
    await api.log("not-taken", policyApplied="refunds", status="REJECTED")
    await api.outcome("a", "PARTIAL", metrics={"cost": 100, "kept": {"seats": 3}})
    await api.outcome("a", "SUCCESSFUL", metrics={"cost": 120})
    await api.outcome("a", "FAILED", metrics={"cost": 1}, createdAt="2020-01-01")
    await api.outcome("b", "FAILED", metrics={"cost": 0.5, "churned": True, "note": "7d", "vast": 10**400, "all": [1]})
    await api.outcome("c", "FAILED", metrics=4)
    await api.outcome("not-taken", "FAILED", metrics={"cost": 9})

    record = await api.ask("{ trackRecord { byPolicy { name decisions metrics { name total mean decisions } } } }")

    [row] = record["byPolicy"]
    assert (row["name"], row["decisions"]) == ("refunds", 3)
    assert [tuple(metric.values()) for metric in row["metrics"]] == [
        ("cost", 120.5, 60.25, 2),
        ("kept.seats", 3, 3, 1),
        ("value", 4, 4, 1),
    ]


async def test_a_filter_narrows_it_and_a_policys_exceptions_are_totalled_apart(api):
    waiver = {"isException": True, "exceptionType": "waiver"}
    for id, cost, fields in (("a", 10, {}), ("b", 200, waiver), ("c", 300, waiver), ("d", 7, {"workspace": "other"})):
        await api.log(id, policyApplied="refunds", tags=["eu"], **fields)
        await api.outcome(id, "FAILED" if fields is waiver else "SUCCESSFUL", metrics={"cost": cost})
    await api.log("untagged", policyApplied="refunds")

    async def policies(arguments):
        part = "{ decisions failed metrics { total } }"
        return (await api.ask(f"{{ trackRecord({arguments}) {{ byPolicy {{ exceptions {part} others {part} }} }} }}"))[
            "byPolicy"
        ]

    assert await policies('workspaces: ["default"], filter: {tags: ["EU"], policyApplied: "Refunds"}') == [
        {
            "exceptions": {"decisions": 2, "failed": 2, "metrics": [{"total": 500}]},
            "others": {"decisions": 1, "failed": 0, "metrics": [{"total": 10}]},
        }
    ]
    for nothing in (
        'workspaces: ["default"], filter: {workspaces: ["other"]}',
        "filter: {kinds: [GOAL]}",
        "filter: {isTaken: false}",
    ):
        assert await policies(nothing) == []
