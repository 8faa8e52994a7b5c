import asyncio
import json

import pytest

from decisis.client import operations
from decisis.core.auth.authenticator import Principal
from decisis.core.events import feed
from decisis.core.graph.change import NewNode, run_change
from decisis.model.enums import Kind
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import execute
from tests.support import Refused, everything, fill, tool
from tests.test_docs import blocks

ALL_KINDS = [kind.value for kind in Kind]


def told(events):
    return [f"{event['type']} {event['nodeId']}" for event in events]


async def test_without_a_cursor_it_begins_now_and_a_cursor_goes_on(api):
    await api.add("earlier")
    now = await api.events()
    await api.add("later", author="ops", workspace="web")

    page = await api.events(after=now["cursor"])

    assert now["events"] == []
    assert page["events"] == [
        {
            "cursor": page["cursor"],
            "type": "ADDED",
            "nodeId": "later",
            "node": {"label": "later"},
            "kind": "OBSERVATION",
            "workspace": "web",
            "status": "ACTIVE",
            "revision": 1,
            "fields": [],
            "edge": None,
            "author": "ops",
            "keyName": None,
            "recordedAt": (await api.node("later", "updatedAt"))["updatedAt"],
        }
    ]
    assert await api.events(after=page["cursor"]) == {"events": [], "cursor": page["cursor"], "hasMore": False}
    assert told((await api.events(fromStart=True))["events"]) == ["ADDED earlier", "ADDED later"]


async def test_each_change_to_the_graph_is_told_in_order_and_a_retry_or_a_refusal_is_not(api):
    for _ in range(2):
        await api.draw("a>b")
        await api.log("c", status="PROPOSED")
    await api.log("d", status="PROPOSED")
    start = (await api.events())["cursor"]
    await api.update("a", label="Changed", tags=["x"], author="editor")
    for _ in range(2):
        await api.link("a", "BLOCKS", "b")
    with pytest.raises(Refused):
        await api.link("a", "BLOCKS", "missing")
    await api.unlink("a", "BLOCKS", "b")
    await api.update("c", status="ACTIVE")
    await api.update("d", status="REJECTED")
    await api.supersede("b", "c")
    await api.delete("c")

    events = (await api.events(after=start))["events"]

    assert sorted(told((await api.events(fromStart=True, first=5))["events"])) == [
        *("ADDED a", "ADDED b", "ADDED c", "ADDED d", "LINKED a")
    ]
    assert told(events) == [
        *("UPDATED a", "LINKED a", "LINKED b", "UNLINKED a", "UNLINKED b", "ACCEPTED c", "REJECTED d"),
        *("SUPERSEDED b", "LINKED c", "DELETED c", "UNLINKED b", "UPDATED b"),
    ]
    assert [events[0][name] for name in ("fields", "revision", "author")] == [["label", "tags"], 2, "editor"]
    assert events[1]["edge"] == {"from": "a", "type": "BLOCKS", "to": "b"}
    assert [(event["status"], event["revision"]) for event in (events[7], events[-1])] == [
        ("SUPERSEDED", 2),
        ("ACTIVE", 3),
    ]


async def test_an_event_names_the_key_whatever_the_author_claims(api):
    mutation = 'mutation { nodeAdd(input: {kind: GOAL, label: "g", author: "boss"}) { node { id } } }'
    await execute(Context(api.services, Principal(api.tenant, is_owner=True), "test"), mutation)

    [event] = (await api.events(fromStart=True))["events"]

    assert (event["author"], event["keyName"]) == ("boss", "owner")


class Mirror:
    """A cache that reads a node again only when an event names it."""

    STATE = "revision status edges { edges { type from { id } to { id } } } ... on Rule { positive }"

    def __init__(self, api):
        self.api, self.cursor, self.nodes = api, None, {}

    async def follow(self):
        page = await self.api.events(after=self.cursor, fromStart=True, kinds=ALL_KINDS, first=1000)
        self.cursor = page["cursor"]
        for id in {event["nodeId"] for event in page["events"]}:
            self.nodes[id] = await self.api.node(id, self.STATE)
        return page["events"]

    async def assert_in_step(self):
        events = await self.follow()
        stored = [row["id"] for row in await self.api.cypher("MATCH (n:Node {tenant: $tenant}) RETURN n.id AS id")]
        assert {id: node for id, node in self.nodes.items() if node} == {
            id: await self.api.node(id, self.STATE) for id in stored
        }
        return events


async def test_a_cache_stays_in_step_through_notes_rules_restore_and_delete(api, other_api):
    mirror, copy = Mirror(api), Mirror(other_api)
    decision, learning, rule, selection = await fill(api)
    assert {f"VOTED {learning}", f"VOTED {rule}", f"ADDED {selection}"} <= set(told(await mirror.assert_in_step()))

    restore = "mutation($records: [JSON!]!) { restore(records: $records) { userErrors { message code } } }"
    records = [record for record in await everything(api) if record["type"] not in ("header", "end")]
    await other_api.ask(restore, records=records)
    assert f"RESTORED {decision}" in told(await copy.assert_in_step())
    await other_api.ask(restore, records=records)
    assert await copy.follow() == []

    await api.tool_feedback(selection, "NEGATIVE")
    await mirror.assert_in_step()
    await api.ask("mutation($id: ID!) { selectionDelete(id: $id) { deleted } }", id=selection)
    assert f"DELETED {selection}" in told(await mirror.assert_in_step())
    await api.apply()
    await api.ask('mutation { ruleDelete(name: "no-shell") { deleted } }')
    await api.delete(decision)
    await api.delete((await api.learnings())[0]["evidence"][0]["id"])
    assert f"UPDATED {learning}" in told(await mirror.assert_in_step())


@pytest.mark.parametrize("is_restored", [False, True])
async def test_a_prune_removes_the_events_of_its_selections_and_moves_no_other(api, other_api, is_restored):
    await api.apply(tool(deny="a"))
    await api.add("goal", "GOAL")
    old = (await api.select(parentId="goal"))["id"]
    before, kept = await api.now(), (await api.select())["id"]
    await api.tool_feedback(kept, "POSITIVE")
    for vote in ("POSITIVE", "NEGATIVE"):
        await api.tool_feedback(old, vote, actor="pruned")
    await api.add("last")
    if is_restored:
        await other_api.ask(operations.RESTORE, records=await everything(api), dryRun=False)
        api = other_api
    earlier = await api.events(fromStart=True, kinds=ALL_KINDS)
    gone = [event for event in earlier["events"] if old in json.dumps(event) or event["author"] == "pruned"]

    await api.ask(operations.SELECTION_PRUNE, before=before)

    left = [event for event in earlier["events"] if event not in gone]
    assert await api.events(fromStart=True, kinds=ALL_KINDS) == {**earlier, "events": left}
    assert {"ADDED", "LINKED", "UPDATED", "VOTED"} == {event["type"] for event in gone}
    assert told((await api.events(after=gone[0]["cursor"]))["events"]) == ["ADDED last"]
    assert old not in json.dumps(await everything(api))


async def test_selections_and_their_feedback_are_left_out_unless_asked_for(api):
    await api.apply(tool(deny="a"))
    await api.add("goal", "GOAL", workspace="web")
    await api.tool_feedback((await api.select())["id"], "POSITIVE")

    async def kinds(**filter):
        return [event["kind"] for event in (await api.events(fromStart=True, **filter))["events"]]

    assert await kinds() == await kinds(kinds=[]) == ["RULE", "GOAL"]
    assert await kinds(kinds=["GOAL", "OUTCOME"]) == await kinds(workspaces=["web"]) == ["GOAL"]
    assert set(await kinds(kinds=["SELECTION"])) == {"SELECTION", "OUTCOME", "RULE"}


async def test_deleted_text_does_not_live_on(api):
    await api.log("d", label="hunter2", rationale="hunter2", tags=["hunter2"], chosen="hunter2")
    await api.update("d", label="hunter2 again")
    await api.delete("d")

    events = (await api.events(fromStart=True))["events"]
    stored = await api.cypher("MATCH (batch:DecisisEvents {tenant: $tenant}) RETURN properties(batch)")

    assert {"ADDED d", "UPDATED d", "DELETED d"} <= set(told(events))
    assert [event["node"] for event in events] == [None] * len(events)
    assert stored
    assert "hunter2" not in json.dumps([events, stored], default=str)


async def test_a_write_that_began_first_and_commits_last_is_not_missed(api):
    written, may_commit = asyncio.Event(), asyncio.Event()

    async def slow(change):
        await change.lock(["slow"])
        await change.add([NewNode(Kind.GOAL, {"id": "slow", "label": "slow"})], [])
        written.set()
        await may_commit.wait()

    writing = asyncio.create_task(run_change(api.database, slow))
    await written.wait()
    await api.add("quick")
    first = await api.events(fromStart=True)
    may_commit.set()
    await writing
    second = await api.events(after=first["cursor"])

    assert (told(first["events"]), told(second["events"])) == (["ADDED quick"], ["ADDED slow"])
    assert second["events"][0]["recordedAt"] < first["events"][0]["recordedAt"]


async def test_followers_of_racing_writers_see_the_same_events_and_each_nodes_revisions_in_order(api):
    await api.draw("a>b")
    start = (await api.events())["cursor"]

    async def write(writer):
        for number in range(10):
            await api.update("ab"[number % 2], label=f"{writer} {number}")

    async def follow():
        seen, cursor = [], start
        while True:
            is_last = writing.done()
            page = await api.events(after=cursor)
            seen, cursor = seen + [(event["nodeId"], event["revision"]) for event in page["events"]], page["cursor"]
            if is_last:
                return seen

    writing = asyncio.gather(*map(write, range(4)))
    one, other = await asyncio.gather(follow(), follow())
    await writing

    assert one == other
    assert [[revision for node, revision in one if node == id] for id in "ab"] == [list(range(2, 22))] * 2


async def test_pages_go_both_ways_across_batches(api, monkeypatch):
    monkeypatch.setattr(feed, "_SCANNED_AT_ONCE", 70)
    monkeypatch.setattr(feed, "_NUMBERED_AT_ONCE", 1)
    await api.add_graph({"id": f"n{n}", "kind": "OPTION", "label": "n", "workspace": f"w{n % 2}"} for n in range(450))
    expected = [f"ADDED n{n}" for n in range(0, 450, 2)]
    forwards, backwards = [await api.events(fromStart=True, workspaces=["w0"], first=75)], []

    while forwards[-1]["hasMore"]:
        forwards.append(await api.events(after=forwards[-1]["cursor"], workspaces=["w0"], first=75))
    while not backwards or backwards[0]["hasMore"]:
        before = backwards[0]["events"][0]["cursor"] if backwards else None
        backwards.insert(0, await api.events(before=before, workspaces=["w0"], last=75))

    for pages in (forwards, backwards):
        assert [told(page["events"]) for page in pages] == [expected[:75], expected[75:150], expected[150:]]
        assert pages[-1]["cursor"] == (await api.events())["cursor"]


async def test_a_request_can_wait_for_the_next_event_that_passes_its_filter(api):
    waiting = asyncio.create_task(api.events(after=(await api.events())["cursor"], kinds=["GOAL"], wait=20))
    await api.add("other")
    await api.add("goal", "GOAL")

    page = await waiting

    assert told(page["events"]) == ["ADDED goal"]
    assert await api.events(after=page["cursor"], wait=1) == {"events": [], "cursor": page["cursor"], "hasMore": False}


async def test_a_cursor_of_another_feed_is_refused(api, other_api):
    await other_api.add("theirs")
    ours, theirs = (await api.events())["cursor"], (await other_api.events())["cursor"]

    assert (await api.events(fromStart=True))["events"] == []
    for arguments, message in [
        ({"after": theirs}, "another feed"),
        ({"after": ours + "1"}, "another feed"),
        ({"after": ""}, "not a cursor"),
        ({"before": "nonsense"}, "before is not a cursor"),
        ({"after": ours, "last": 1}, "one or the other"),
        ({"first": 0}, "first"),
        ({"wait": 21}, "wait"),
    ]:
        with pytest.raises(Refused, match=f"INVALID: .*{message}"):
            await api.events(**arguments)


async def test_a_resolution_is_told_with_what_it_brings_about(api):
    await api.log("old")
    await api.log("new", status="PROPOSED", supersedes=["old"])
    await api.log("other", status="PROPOSED")
    start = (await api.events())["cursor"]

    await api.ask('mutation { decisionAccept(id: "new", author: "ops") { userErrors { code message } } }')
    await api.ask('mutation { decisionReject(id: "other", author: "ops") { userErrors { code message } } }')

    events = [event for event in (await api.events(after=start))["events"] if "LINKED" not in event["type"]]
    assert told(events) == ["ACCEPTED new", "SUPERSEDED old", "REJECTED other"]
    assert {event["author"] for event in events} == {"ops"}


async def test_the_query_in_the_docs_works(api):
    [query] = [text for language, text in blocks("docs/events.md") if language == "graphql"]
    start = await api.ask(query)
    await api.log("d")

    assert told((await api.ask(query, after=start["cursor"]))["events"]) == ["ADDED d"]
