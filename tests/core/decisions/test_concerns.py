import pytest

from tests.support import ERRORS, Refused, ids

REVISIT = f"""mutation($decision: ID!, $notes: String!, $id: ID) {{
    decisionRevisit(decision: $decision, notes: $notes, id: $id) {{ decision {{ concerns {{ at }} }} {ERRORS} }} }}"""


async def listed(api, arguments="first: 50"):
    return ids((await api.ask(f"{{ needingSecondLook({arguments}) {{ nodes {{ id }} }} }}"))["nodes"])


async def concerns(api, id="d", as_of=None):
    """For the present, it also checks that the list agrees."""
    found = (await api.decision(id, "concerns { reliance node { id } setback cause { id } }", as_of))["concerns"]
    assert as_of or (id in await listed(api)) == bool(found)
    return [(one["reliance"], one["node"]["id"], one["setback"], one["cause"]["id"]) for one in found]


async def revisit(api, decision="d", notes="It still holds.", id=None):
    return (await api.ask(REVISIT, decision=decision, notes=notes, id=id))["decision"]


async def suffer(api, setback, **dated):
    """Gives the node `premise` a setback, whose cause is the node `cause`."""
    if setback == "FAILED":
        await api.outcome("premise", "FAILED", id="cause", **dated)
        return
    await api.log("cause", **dated)
    await (
        api.supersede("premise", "cause") if setback == "SUPERSEDED" else api.link("cause", "CONTRADICTS", "premise")
    )


SETBACKS = pytest.mark.parametrize("setback", ["SUPERSEDED", "CONTRADICTED", "FAILED"])


@SETBACKS
async def test_a_setback_to_a_premise_is_a_concern_until_a_revisit_and_only_then_in_history(api, setback):
    await api.log("premise")
    await api.log("EVIDENCE", informedBy=["premise"])
    await api.log("POLICY", policyApplied="Premise")
    await api.log("REQUIREMENT")
    await api.link("REQUIREMENT", "REQUIRES", "premise")
    before = await api.now()
    await suffer(api, setback)
    between = await api.now()
    matches = (await api.search("premise", minSimilarity=0))["matches"]

    flagged = {match["decision"]["id"] for match in matches if "needs a second look" in match["reasons"][-1]}
    assert flagged == {"EVIDENCE", "POLICY", "REQUIREMENT"}
    for id in ("EVIDENCE", "POLICY", "REQUIREMENT"):
        assert await concerns(api, id) == [(id, "premise", setback, "cause")]
        assert await revisit(api, id) == {"concerns": []}
        assert await concerns(api, id) == await concerns(api, id, before) == []
        assert await concerns(api, id, between) == [(id, "premise", setback, "cause")]
    assert await api.ask("{ dueForRevisit { nodes { id } } }") == {"nodes": []}


@SETBACKS
async def test_a_setback_that_came_first_is_a_concern_only_for_a_policy_that_had_fallen(api, setback):
    await api.log("premise")
    await suffer(api, setback)
    await api.log("d", informedBy=["premise"], policyApplied="premise")

    assert await concerns(api) == ([] if setback == "CONTRADICTED" else [("POLICY", "premise", setback, "cause")])


@SETBACKS
async def test_imported_records_go_by_their_dates(api, setback):
    await api.log("premise", createdAt="2018-01-01")
    await api.log("earlier", createdAt="2019-01-01", informedBy=["premise"])
    await api.log("later", createdAt="2021-01-01", informedBy=["premise"])
    await api.log("unaware", informedBy=["premise"])
    await suffer(api, setback, createdAt="2020-01-01")

    assert await concerns(api, "later") == []
    assert await listed(api) == ["unaware", "earlier"]
    assert await api.decision("earlier", "concerns { at }") == {"concerns": [{"at": "2020-01-01T00:00:00+00:00"}]}


async def test_a_decision_does_not_rest_on_a_failure_that_it_avoided_or_on_what_it_replaced(api):
    await api.log("failure", outcome="FAILED")
    await api.log("old")
    await api.log("d", informedBy=["failure", "old"])
    await api.supersede("old", "d")
    await api.outcome("old", "FAILED")
    await api.outcome("failure", "FAILED")
    await api.log("other", supersedes=["failure"])

    assert await concerns(api) == []


async def test_a_later_setback_is_a_concern_again_but_a_repeated_failure_is_not(api):
    await api.log("premise")
    await api.log("d", informedBy=["premise"])
    await suffer(api, "FAILED")
    await api.outcome("d", "PARTIAL", id="result")
    await api.add("look", "REVISIT")
    await api.link("result", "LEADS_TO", "look")
    await api.outcome("premise", "FAILED")
    await api.update("cause", label="Reworded")
    assert await concerns(api) == []

    await api.log("new", supersedes=["premise"])

    assert await concerns(api) == [("EVIDENCE", "premise", "SUPERSEDED", "new")]


@pytest.mark.parametrize(
    ("setback", "undo"),
    [
        ("SUPERSEDED", lambda api: api.unlink("cause", "SUPERSEDES", "premise")),
        ("SUPERSEDED", lambda api: api.unlink("premise", "INFORMED", "d")),
        ("CONTRADICTED", lambda api: api.update("cause", status="REJECTED")),
        ("FAILED", lambda api: api.outcome("premise", "SUCCESSFUL")),
        ("FAILED", lambda api: api.update("cause", result="PARTIAL")),
        ("FAILED", lambda api: api.log("new", supersedes=["d"])),
    ],
)
async def test_a_concern_ends_with_its_grounds(api, setback, undo):
    await api.log("premise")
    await api.log("d", informedBy=["premise"])
    await suffer(api, setback)
    then = await api.now()

    await undo(api)

    assert await concerns(api) == []
    assert await concerns(api, as_of=then) == [("EVIDENCE", "premise", setback, "cause")]


async def test_an_outcome_that_is_corrected_to_a_failure_counts_from_then(api):
    await api.log("premise")
    await api.outcome("premise", "SUCCESSFUL", id="result")
    await api.log("d", informedBy=["premise"])

    await api.update("result", result="FAILED")

    assert await concerns(api) == [("EVIDENCE", "premise", "FAILED", "result")]


async def test_a_required_task_that_fails_is_a_concern(api):
    await api.log("d")
    task = await api.note("Upgrade the parser", "done", outcome="FAILED")
    await api.link("d", "REQUIRES", task)

    assert [concern[:3] for concern in await concerns(api)] == [("REQUIREMENT", task, "FAILED")]


async def test_the_list_is_paged_by_importance_and_then_by_age(api):
    await api.log("premise", workspace="elsewhere")
    for id, importance in (("old", 7), ("vital", 10), ("new", 7)):
        await api.log(id, importance=importance, informedBy=["premise"])
    await api.log("web", workspace="web", importance=1, informedBy=["premise"])
    await suffer(api, "FAILED")

    cursor = (await api.ask("{ needingSecondLook(first: 2) { pageInfo { endCursor } } }"))["pageInfo"]["endCursor"]

    assert await listed(api, 'workspaces: ["default"]') == ["vital", "new", "old"]
    assert await listed(api, f'after: "{cursor}"') == ["old", "web"]


async def test_a_discount_under_a_replaced_refund_policy_is_found_with_a_flag(api):
    await api.log("refunds", label="Offer discounts of up to 30% to keep a customer", action="Refund_Policy")
    discount = "Gave a 25% discount to a customer who wanted to cancel"
    await api.log("d", label=discount, policyApplied="refund_policy", outcome="SUCCESSFUL")
    await api.log("cap", label="No discounts above 20%", action="refund_policy", supersedes=["refunds"])
    await api.log("strict", label="No discounts above 10%", supersedes=["cap"])

    match = (await api.search("A customer wants to cancel. Give a 25% discount?"))["matches"][0]
    [concern] = (await api.decision("d", "concerns { at current { id } description }"))["concerns"]

    assert match["decision"] == {"id": "d"}
    assert "needs a second look: its policy refunds was superseded, and strict holds now" in match["reasons"]
    assert concern["current"] == [{"id": "strict"}]
    assert concern["description"] == (
        'Its policy [refunds] "Offer discounts of up to 30% to keep a customer" '
        f'was superseded on {concern["at"][:10]}. Now current: [strict] "No discounts above 10%".'
    )


async def test_a_revisit_is_safe_to_repeat_settles_a_date_and_needs_a_decision_and_notes(api):
    await api.log("d", revisitAfter="2020-01-01", workspace="web")
    await api.log("other")
    for _ in range(2):
        await revisit(api, id="look")

    assert await api.ask("{ dueForRevisit { nodes { id } } }") == {"nodes": []}
    assert await api.node("look", "kind workspace") == {"kind": "REVISIT", "workspace": "web"}
    for wrong, message in (({"decision": "look"}, "Name a decision"), ({"notes": " "}, "INVALID: notes")):
        with pytest.raises(Refused, match=message):
            await revisit(api, **wrong)
    with pytest.raises(Refused, match="ID_TAKEN"):
        await revisit(api, "other", id="look")


@pytest.mark.parametrize("setback", ["SUPERSEDED", "FAILED"])
async def test_a_recent_list_says_when_it_has_left_out_older_setbacks(api, monkeypatch, setback):
    monkeypatch.setattr("decisis.core.decisions.concerns.RECENT_SETBACKS", 2)
    glance = "{ needingSecondLook(recent: true) { nodes { id } count(upTo: 5) { value isExact } } }"

    for name in "abc":
        await api.log(f"premise {name}")
        await api.log(name, informedBy=[f"premise {name}"])
        if setback == "FAILED":
            await api.outcome(f"premise {name}", "FAILED")
        else:
            await api.log(supersedes=[f"premise {name}"])
        if name == "a":
            assert (await api.ask(glance))["count"] == {"value": 1, "isExact": True}
            assert "latest setbacks" not in await api.ask("{ briefing }")

    assert await api.ask(glance) == {"nodes": [{"id": "c"}, {"id": "b"}], "count": {"value": 2, "isExact": False}}
    assert "Only the latest setbacks were looked at." in await api.ask("{ briefing }")
    assert await listed(api) == ["c", "b", "a"]
