from itertools import product

import pytest

from tests.support import Refused, ids

FIRST_INSTANT, LAST_INSTANT = "0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z"
NODES = "query($filter: NodeFilter, $first: Int! = 50, $after: String) { nodes(filter: $filter, first: $first, after: $after) { totalCount nodes { id } pageInfo { hasNextPage endCursor } } }"
PAGED = """query($order: NodeOrder!, $filter: NodeFilter, $after: String, $last: Int, $before: String) {
  nodes(order: $order, filter: $filter, first: 2, after: $after, last: $last, before: $before) {
    totalCount nodes { id } pageInfo { hasPreviousPage hasNextPage startCursor endCursor }
  }
}"""


@pytest.fixture
async def stocked(api):
    await api.add("goal", "GOAL", createdAt="2020-01-01", tags=["CI", "slow"], workspace="web", author="ops")
    await api.log("plain", createdAt="2020-01-02", tags=["ci"], status="PROPOSED")
    await api.log(
        "full",
        createdAt="2020-01-03",
        domain="Billing",
        setsPrecedent=True,
        isException=True,
        exceptionType="vip",
        importance=9,
        policyApplied="refunds",
        participants=["finance"],
        approvedBy="audit",
        workspace="api",
    )
    await api.outcome("full", "FAILED", id="result", createdAt="2020-01-04")
    return api


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ({}, "result full plain goal"),
        ({"kinds": [], "tags": [], "workspaces": [], "outcomes": []}, "result full plain goal"),
        ({"kinds": ["GOAL", "OUTCOME", "GOAL"]}, "result goal"),
        ({"statuses": ["PROPOSED"]}, "plain"),
        ({"workspaces": ["web", "api", "web"]}, "result full goal"),
        ({"workspaces": ["WEB"]}, ""),
        ({"tags": ["Ci"]}, "plain goal"),
        ({"tags": ["ci", "SLOW"]}, "goal"),
        ({"author": "ops"}, "goal"),
        ({"since": "2020-01-02", "before": "2020-01-04"}, "full plain"),
        ({"since": "2020-01-04", "before": "2020-01-02"}, ""),
        ({"outcomes": ["PENDING"]}, "plain"),
        ({"domains": ["BILLING", "other"]}, "full"),
        ({"setsPrecedent": False}, "plain"),
        ({"isException": True}, "full"),
        ({"minImportance": 8}, "full"),
        ({"policyApplied": "refunds"}, "full"),
        ({"participant": "finance"}, "full"),
        ({"approvedBy": "audit"}, "full"),
        ({"approvedBy": "ops"}, ""),
        ({"updatedSince": "2021-01-01", "workspaces": ["web"]}, "goal"),
        ({"updatedBefore": "2021-01-01"}, ""),
        ({"kinds": ["GOAL"], "isException": False}, ""),
    ],
)
async def test_a_filter_gives_its_nodes_newest_first(stocked, filter, expected):
    page = await stocked.ask(NODES, filter=filter)

    assert (ids(page["nodes"]), page["totalCount"]) == (expected.split(), len(expected.split()))


async def test_every_order_pages_both_ways(api):
    await api.add_graph(
        {"id": id, "kind": kind, "label": id, "createdAt": f"2020-01-0{day}", "workspace": workspace}
        for id, kind, day, workspace in [
            ("a", "GOAL", 1, "web"),
            ("b", "ACTION", 2, "api"),
            ("c", "GOAL", 2, "api"),
            ("d", "GOAL", 2, "web"),
            ("e", "ACTION", 3, "web"),
        ]
    )
    await api.update("d", label="changed")
    await api.update("a", label="changed")
    orders = {"NEWEST": "edcba", "OLDEST": "abcde", "RECENTLY_UPDATED": "adecb", "LEAST_RECENTLY_UPDATED": "bceda"}

    for (order, expected), filter in product(orders.items(), [{}, {"workspaces": ["web", "api"]}]):

        async def page(order=order, filter=filter, **paging):
            found = await api.ask(PAGED, order=order, filter=filter, **paging)
            info = found["pageInfo"]
            assert found["totalCount"] == 5
            return info, ("".join(ids(found["nodes"])), info["hasPreviousPage"], info["hasNextPage"])

        info, first = await page()
        info, second = await page(after=info["endCursor"])
        info, third = await page(after=info["endCursor"])
        assert [first, second, third] == [
            (expected[:2], False, True),
            (expected[2:4], True, True),
            (expected[4:], True, False),
        ]
        info, back = await page(before=info["startCursor"])
        assert [back, (await page(before=info["startCursor"]))[1]] == [second, first]
        assert (await page(last=3))[1] == (expected[2:], True, False)


async def test_a_time_of_change_divides_the_nodes(api):
    await api.add("early", "GOAL")
    await api.add("edited", "GOAL")
    await api.update("edited", label="changed")
    then = (await api.node("edited", "updatedAt"))["updatedAt"]

    for order in ("NEWEST", "RECENTLY_UPDATED"):
        assert ids((await api.ask(PAGED, order=order, filter={"updatedSince": then}))["nodes"]) == ["edited"]
        assert ids((await api.ask(PAGED, order=order, filter={"updatedBefore": then}))["nodes"]) == ["early"]


async def test_paging_that_makes_no_sense_is_refused(api):
    await api.add("goal", "GOAL")
    cursor = (await api.ask(PAGED, order="NEWEST"))["pageInfo"]["endCursor"]

    for paging, message in [
        ({"order": "RECENTLY_UPDATED", "after": cursor}, "after is not a cursor"),
        ({"before": "nonsense"}, "before is not a cursor"),
        ({"after": cursor, "before": cursor}, "one or the other"),
        ({"last": 0}, "last"),
    ]:
        with pytest.raises(Refused, match=message):
            await api.ask(PAGED, **{"order": "NEWEST", **paging})
    with pytest.raises(Refused, match="cannot filter by approvedBy"):
        await api.ask('{ recall(query: "goal", filter: {approvedBy: "audit"}) { unindexed } }')


async def test_the_other_lists_count_all_their_pages(api):
    for id in "ab":
        await api.add(f"goal-{id}", "GOAL")
        await api.log(f"old-{id}")
        await api.log(id, revisitAfter="2020-01-01", informedBy=[f"old-{id}"])
        await api.log(f"new-{id}", supersedes=[f"old-{id}"])

    for field in ("activeGoals", "dueForRevisit", "needingSecondLook"):
        query = (
            f"query($after: String) {{ {field}(first: 1, after: $after) {{ totalCount pageInfo {{ endCursor }} }} }}"
        )
        first = await api.ask(query)
        second = await api.ask(query, after=first["pageInfo"]["endCursor"])
        assert (first["totalCount"], second["totalCount"]) == (2, 2)


@pytest.mark.parametrize("field", ["nodes", "activeGoals"])
async def test_pages_skip_and_repeat_nothing_among_equal_times_and_new_writes(api, field):
    await api.add_graph(
        {"id": f"g{n}", "kind": "GOAL", "label": "g", "createdAt": f"2020-01-0{1 + n // 4}"} for n in range(9)
    )
    query = f"query($after: String) {{ {field}(first: 3, after: $after) {{ nodes {{ id }} pageInfo {{ hasNextPage endCursor }} }} }}"
    seen, more, after = [], [], None

    for _ in range(3):
        page = await api.ask(query, after=after)
        seen += ids(page["nodes"])
        more.append(page["pageInfo"]["hasNextPage"])
        after = page["pageInfo"]["endCursor"]
        await api.add(kind="GOAL")

    assert (seen, more) == ([f"g{n}" for n in range(8, -1, -1)], [True, True, False])


@pytest.mark.parametrize("field", ["nodes", "activeGoals"])
async def test_the_first_and_the_last_instant_are_listed(api, field):
    times = {"c": LAST_INSTANT, "b": LAST_INSTANT, "a": FIRST_INSTANT}
    await api.add_graph({"id": id, "kind": "GOAL", "label": id, "createdAt": time} for id, time in times.items())
    query = (
        f"query($after: String) {{ {field}(first: 1, after: $after) {{ nodes {{ id }} pageInfo {{ endCursor }} }} }}"
    )
    seen, after = [], None

    for _ in range(4):
        page = await api.ask(query, after=after)
        seen, after = seen + ids(page["nodes"]), page["pageInfo"]["endCursor"]

    assert seen == ["c", "b", "a"]
    for bound, time, expected in [
        ("since", FIRST_INSTANT, "cba"),
        # A date ahead of the clock is filtered as the time of the write.
        ("since", LAST_INSTANT, ""),
        ("since", "2020-01-01", "cb"),
        ("before", FIRST_INSTANT, ""),
        ("before", LAST_INSTANT, "cba"),
    ]:
        assert ids((await api.ask(NODES, filter={bound: time}))["nodes"]) == list(expected)


@pytest.mark.parametrize("time", [FIRST_INSTANT, LAST_INSTANT])
async def test_the_first_and_the_last_instant_are_found(api, time):
    await api.log("d", label="Cache the layers", createdAt=time, chosen="A cache", alternatives=["A proxy"])
    await api.note("Lunch is at noon", "learning", createdAt=time)

    found = [await api.find("Cache the layers", **bound) for bound in ({}, {"since": time}, {"before": time})]

    assert found == ([["d"], ["d"], []] if time == FIRST_INSTANT else [["d"], [], ["d"]])
    assert len((await api.decision("d", "options { chosen }"))["options"]) == 2
    assert [learning["content"] for learning in await api.consolidated(minConfidence=0)] == ["Lunch is at noon"]


async def test_active_goals_leave_out_the_closed_and_recent_decisions_leave_out_none(stocked):
    await stocked.add("done", "GOAL", status="COMPLETED")
    await stocked.add("here", "GOAL")

    assert ids((await stocked.ask("{ activeGoals { nodes { id } } }"))["nodes"]) == ["here", "goal"]
    assert ids((await stocked.ask('{ activeGoals(workspaces: ["web"]) { nodes { id } } }'))["nodes"]) == ["goal"]
    assert ids(await stocked.ask("{ recentDecisions { id } }")) == ["full", "plain"]
    assert ids(await stocked.ask('{ recentDecisions(workspaces: ["default"]) { id } }')) == ["plain"]


async def test_nodes_are_found_by_parts_of_their_label_or_id_with_an_exact_match_first(api):
    await api.add("first", "GOAL", label="Fast builds")
    await api.add("second", "GOAL", label="Builds that are FAST")
    await api.add("builds-3", "OPTION", label="Breakfast")
    query = "query($text: String!, $kinds: [Kind!]) { nodesByTitle(text: $text, kinds: $kinds) { id } }"

    assert ids(await api.ask(query, text="fast builds")) == ["first", "builds-3", "second"]
    assert ids(await api.ask(query, text="bui", kinds=["OPTION"])) == ["builds-3"]


@pytest.mark.parametrize("keys", [1, 2, 3, 7, 500])
async def test_every_workspace_is_listed_however_its_nodes_fall_into_the_reads(api, monkeypatch, keys):
    monkeypatch.setattr("decisis.core.graph.listing._KEYS_AT_ONCE", keys)
    for number, workspace in enumerate("abbbbcd"):
        await api.add(f"goal-{number}", "GOAL", workspace=workspace)

    assert await api.ask("{ workspaces }") == ["a", "b", "c", "d"]

    monkeypatch.setattr("decisis.core.graph.listing._WORKSPACES", 3)
    assert await api.ask("{ workspaces }") == ["a", "b", "c"]
