import asyncio

import pytest

from tests.core.backup.test_backup import restore
from tests.support import Refused, everything, problems, tool

ACME, LABS = "customer:acme", "customer:acme-labs"


async def about(api, subject, order="NEWEST", **filter):
    """The labels, read two at a time."""
    query = """query($filter: NodeFilter, $order: NodeOrder!, $after: String) {
        nodes(filter: $filter, order: $order, first: 2, after: $after) { nodes { label } pageInfo { hasNextPage endCursor } } }"""
    labels, after = [], None
    while True:
        page = await api.ask(query, filter={"subject": subject, **filter}, order=order, after=after)
        labels += [node["label"] for node in page["nodes"]]
        if not page["pageInfo"]["hasNextPage"]:
            return labels
        after = page["pageInfo"]["endCursor"]


async def drawn(api):
    """What Neo4j Browser shows: each subject, with the number of its edges."""
    rows = await api.cypher("MATCH (s:DecisisSubject {tenant: $tenant}) RETURN s.name AS name, COUNT { (s)--() } AS n")
    return {row["name"]: row["n"] for row in rows}


async def test_a_list_has_exactly_one_subject_in_any_letter_case_and_order(api, other_api):
    for day, subject in enumerate(["Customer: Acme", LABS, ACME, "CUSTOMER:ACME"], 1):
        await api.log(f"d{day}", label=f"d{day}", subjects=[subject], createdAt=f"2024-01-0{day}", workspace=f"w{day}")
    await other_api.log(label="theirs", subjects=[ACME])
    await api.update("d1", importance=2)

    assert await about(api, "customer:ACME") == ["d4", "d3", "d1"]
    assert await about(api, ACME, "OLDEST") == ["d1", "d3", "d4"]
    assert await about(api, ACME, "RECENTLY_UPDATED") == ["d1", "d4", "d3"]
    assert await about(api, ACME, "LEAST_RECENTLY_UPDATED", workspaces=["w1", "w3"]) == ["d3", "d1"]
    assert await api.node("d1", "subjects") == {"subjects": ["Customer:Acme"]}
    assert await drawn(api) == {ACME: 3, LABS: 1}


@pytest.mark.parametrize("subject", ["acme", "customer:", " :acme"])
async def test_a_subject_needs_a_kind_and_a_name(api, subject):
    with pytest.raises(Refused, match="kind:name"):
        await api.log(subjects=[subject])
    with pytest.raises(Refused, match="kind:name"):
        await about(api, subject)


async def test_options_and_outcomes_follow_their_decision_until_nothing_is_left(api):
    await api.log("refund", label="Refund", subjects=[ACME], chosen="In full")
    await api.outcome("refund", "FAILED", id="left", notes="They left", subjects=["ticket:PAY-12"])
    assert sorted(await about(api, ACME)) == ["In full", "Refund", "They left"]

    await api.update("refund", subjects=[LABS])
    assert await api.node("left", "subjects") == {"subjects": ["ticket:PAY-12", LABS]}
    assert await drawn(api) == {LABS: 3, "ticket:pay-12": 1}

    await api.unlink("refund", "LEADS_TO", "left")
    assert await drawn(api) == {LABS: 2, "ticket:pay-12": 1}
    await api.delete("refund")
    await api.delete("left")
    assert await drawn(api) == {}
    assert await problems(api) == []


async def test_a_learning_follows_its_notes_and_forgets_a_deleted_one(api):
    first = await api.note("Invoices go by post", subjects=[ACME], author="one")
    await api.note("Invoices go by post", subjects=[LABS], author="two")
    assert await api.consolidated("subjects", subject="Customer:Acme") == [{"subjects": [ACME, LABS]}]

    await api.delete(first)

    assert await api.learnings(subject=ACME) == []
    assert await drawn(api) == {LABS: 2}
    assert f'"{ACME}"' not in str(await everything(api)).replace("'", '"')


async def test_a_search_finds_only_the_subject_however_many_others_are_nearer(api):
    await api.log_all([{"label": "Refund the late order", "subjects": [LABS]} for _ in range(80)])
    await api.log("ours", label="Refund half of an order that came late", subjects=[ACME])
    await api.indexed()

    assert await api.find("Refund the late order", subject="Customer:Acme") == ["ours"]


async def test_a_restore_in_parts_rebuilds_the_graph(api, other_api):
    await api.log(label="Refund", subjects=[ACME], chosen="In full", outcome="FAILED")

    for record in await everything(api):
        await restore(other_api, [record])

    assert await drawn(other_api) == await drawn(api) == {ACME: 3}
    assert await problems(other_api) == []


async def test_events_tell_of_a_node_that_joins_leaves_or_is_deleted(api):
    query = "query($subject: String) { events(fromStart: true, subject: $subject) { events { nodeId type } } }"
    await api.log("ours", subjects=[ACME])
    await api.log("theirs", subjects=[LABS])
    await api.update("ours", subjects=[])
    await api.update("ours", importance=1)
    await api.delete(gone := (await api.log(subjects=[ACME]))["id"])
    await api.delete("theirs")

    events = (await api.ask(query, subject="customer:Acme"))["events"]

    assert [tuple(one.values()) for one in events] == [("ours", "ADDED"), ("ours", "UPDATED"), (gone, "DELETED")]
    assert (await api.ask("{ events(last: 1) { events { fields } } }"))["events"] == [{"fields": []}]


async def test_a_learning_has_the_subjects_of_all_its_notes(api, other_api):
    first = await api.note("Invoices go by post", "learning", subjects=[ACME], createdAt="2020-01-01")
    [learning] = await api.consolidated()
    notes = [{"id": f"n{n}", "kind": "OBSERVATION", "label": "Post", "subjects": [LABS]} for n in range(101)]
    await api.add_graph(notes, [{"from": one["id"], "to": learning["id"], "type": "INFORMED"} for one in notes])
    await restore(other_api, await everything(api))

    for one in (api, other_api):
        assert await one.learnings("subjects", subject=ACME) == [{"subjects": [ACME, LABS]}]
    await api.unlink(first, "INFORMED", learning["id"])
    assert await api.learnings(subject=ACME) == []
    assert await problems(api) == []


async def test_a_pruned_selection_leaves_no_subject(api):
    await api.apply(tool(deny="a") | {"subjects": [LABS]})
    await api.select(subjects=[ACME])
    assert await drawn(api) == {ACME: 1, LABS: 1}

    await api.ask('mutation { selectionPrune(before: "2999-01-01") { pruned } }')
    await api.apply(tool(deny="a"))

    assert await drawn(api) == {}


@pytest.mark.parametrize(
    "edit", ["SET node.subjects = ['customer:x']", "REMOVE node.subjects", "MATCH (node)-[a:ABOUT]->() DELETE a"]
)
async def test_a_check_finds_and_repairs_the_edges_of_subjects(api, edit):
    await api.log("edited", subjects=[ACME], chosen="This")
    await api.cypher(f"MATCH (node:Node {{tenant: $name, id: 'edited'}}) {edit}", name=api.tenant)

    assert "ABOUT edges" in str(await problems(api))
    await api.ask("mutation { storeRepair { userErrors { message } } }")
    assert await problems(api) == []


async def test_a_subject_survives_losing_its_last_node_while_others_join(api):
    for round in range(5):
        subjects = [f"customer:{round}"]
        await api.log(f"old{round}", subjects=subjects)
        await asyncio.gather(api.update(f"old{round}", subjects=[]), *(api.log(subjects=subjects) for _ in range(3)))

    assert await drawn(api) == {f"customer:{round}": 3 for round in range(5)}


async def test_a_review_prefers_and_names_the_same_subject(api):
    query = """query($subjects: [String!]) { review(proposal: "Give a 15% discount on the renewal", subjects: $subjects) {
        findings { description node { id } } } }"""
    await api.log_all([{"label": "Give a 15% discount on the renewal", "subjects": [LABS]} for _ in range(20)])
    await api.log("march", label="Take 20% off the yearly price", subjects=[ACME], createdAt="2025-03-04")
    await api.log("unrelated", label="Move the nightly backup to Frankfurt", subjects=[ACME])
    await api.indexed()

    first, *others = (await api.ask(query, subjects=["Customer:Acme"]))["findings"]

    assert first["node"]["id"] == "march"
    assert '(2025-03-04, also about "customer:acme")' in first["description"]
    assert not any("also about" in one["description"] for one in others)
    assert "march" not in str(await api.ask(query))
    await api.log("again", label="Give a 15% discount on the renewal", subjects=[ACME])
    stored = await api.ask('{ decisionReview(id: "again") { findings { node { id } } } }')
    assert stored["findings"][0]["node"]["id"] == "march"
    assert await api.ask('{ decisionContext(id: "again") { entities } }') == {"entities": [ACME]}
