"""One set of cases, through the blocking client and the asynchronous one."""

import asyncio
import subprocess
import sys
from datetime import UTC, date, datetime
from types import SimpleNamespace

import pytest
from pydantic.alias_generators import to_snake

import decisis
from decisis import inputs, types
from decisis.client.event_lines import what
from decisis.server.graphql.schema import schema
from decisis.types import Decision, EdgeType, Kind, Outcome, Result, Status


class InThread:
    def __init__(self, client):
        self._client = client

    def __getattr__(self, name):
        return lambda *arguments, **options: asyncio.to_thread(getattr(self._client, name), *arguments, **options)


@pytest.fixture(params=["Client", "AsyncClient"])
async def client(request, http_server):
    made = getattr(decisis, request.param)(http_server.url, workspace="shop", author="tester", api_key="k3y")
    client = InThread(made) if request.param == "Client" else made
    yield client
    await client.close()


@pytest.fixture
async def story(client):
    """A goal and a note that led to a decision, which replaced an old one, led to an action and turned out well."""
    graph = await client.graph_add(
        [
            {"id": "goal", "kind": Kind.GOAL, "label": "Cut build time"},
            {"id": "note", "kind": "observation", "label": "Downloads are slow"},
        ],
        [{"source": "goal", "target": "note", "type": "leads_to", "metadata": {"snake_case": 1}}],
    )
    [old] = await client.decision_log_batch([{"label": "Buy runners", "created_at": date(2020, 1, 1)}])
    new = await client.decision_log(
        "Cache the layers",
        parent="goal",
        informed_by=["note"],
        chosen="A cache",
        revisit_after=datetime(2021, 1, 1, tzinfo=UTC),
    )
    action = await client.node_add("action", "Set it up", metadata={"status": "as_it_is"}, workspace="other")
    edge = await client.edge_add(new.id, action.id, EdgeType.LEADS_TO)
    replaced, _ = await client.node_supersede(old.id, new.id, rationale="Too dear")
    judged = await client.decision_record_outcome(new.id, "successful", notes="Twice as fast", metrics={"minutes": 12})
    updated = await client.node_update(new.id, domain="ci", rationale=None, if_revision=judged.revision)
    return SimpleNamespace(
        graph=graph, old=old, new=new, action=action, edge=edge, replaced=replaced, judged=judged, updated=updated
    )


async def test_a_write_returns_what_was_stored(story):
    assert (story.graph.edges[0].metadata, story.action.metadata) == ({"snake_case": 1}, {"status": "as_it_is"})
    assert (story.edge.target, story.old.created_at) == (story.action.id, datetime(2020, 1, 1, tzinfo=UTC))
    assert (story.replaced.status, story.judged.outcome) == (Status.SUPERSEDED, Result.SUCCESSFUL)
    assert story.updated.domain == "ci"


async def test_the_configured_workspace_author_and_key_are_sent(client, http_server):
    decision = await client.decision_log("Cache the layers")

    assert (decision.workspace, decision.author) == ("shop", "tester")
    assert http_server.headers[b"authorization"] == b"Bearer k3y"


async def test_a_node_is_read_as_it_is_and_as_it_was(client, story):
    assert await client.node(story.new.id) == story.updated
    assert await client.node(story.new.id, as_of=story.new.updated_at) == story.new
    assert await client.node("unknown") is None
    assert await client.current(story.old.id) == [story.updated]
    assert [revision.revision for revision in await client.history(story.new.id)] == [4, 3, 2, 1]


async def test_lists_cover_the_clients_workspace_unless_others_are_named(client, story):
    assert (await client.due_for_revisit()).items == await client.recent_decisions(first=1) == [story.updated]
    assert (await client.active_goals()).items == story.graph.nodes[:1]
    assert (await client.nodes(kinds=["action"])).items == []
    assert (await client.nodes(kinds=["action"], workspaces=["*"])).items == [story.action]


async def test_the_graph_is_walked(client, story):
    page = await client.edges(story.new.id, direction="outgoing", via=["leads_to"], first=1)
    [path] = await client.shortest_paths("note", story.old.id)

    assert (page.items, page.has_next_page) == ([story.edge], True)
    assert [relative.node.id for relative in (await client.ancestors(story.new.id)).relatives] == ["goal", "note"]
    assert len((await client.descendants("goal", max_depth=1)).edges) == 3
    assert [node.id for node in path.nodes] == ["note", story.new.id, story.old.id]


async def test_a_search_returns_each_node_as_its_own_class(client, story):
    precedents = await client.precedents("Should we cache layers?", outcomes=[Result.SUCCESSFUL])

    assert precedents.matches[0].node == story.updated
    assert isinstance((await client.recall("Twice as fast")).matches[0].node, Outcome)


async def test_the_context_of_a_decision_holds_its_options_outcomes_and_past(client, story):
    context = await client.decision_context(story.new.id)

    assert (context.options[0].option.label, context.outcomes[0].metrics) == ("A cache", {"minutes": 12})
    assert context.replay.decision == story.new
    assert isinstance(context.timeline[0].node, types.Node)


async def test_decisions_are_checked_without_being_logged(client):
    checks = await client.decision_check([{"label": "New"}, {"label": ""}])

    assert [check.verdict for check in checks] == ["NEW", "REFUSED"]


async def test_the_briefing_and_the_status_sum_up_the_store(client, story):
    assert "[goal] Cut build time" in await client.briefing()
    assert (await client.status()).counts[Kind.DECISION] == 2


async def test_any_query_can_be_executed(client, api):
    await api.add("goal", "GOAL")

    answer = await client.execute("query($id: ID!) { node(id: $id) { kind } }", {"id": "goal"})

    assert answer == {"node": {"kind": "GOAL"}}
    with pytest.raises(decisis.Invalid, match="misspelt"):
        await client.execute("{ misspelt }")


async def test_an_edge_and_a_node_are_removed(client, api):
    await api.draw("a>b")

    assert [await client.edge_remove("a", "b", "leads_to"), await client.node_delete("b")] == [True, True]


async def test_a_deleted_part_is_put_down_to_whoever_deleted_it(client):
    decision = await client.decision_log("approved_refund", context="A late parcel", chosen="Refund")
    [weighed] = (await client.decision_context(decision.id)).options

    await client.node_delete(weighed.option.id, author="eraser")

    assert (await client.history(decision.id))[0].author == "eraser"
    events = (await client.events(last=3)).events
    assert {(one.type, one.author) for one in events} == {
        (type, "eraser") for type in ("DELETED", "UNLINKED", "UPDATED")
    }
    assert '"Approved refund: A late parcel"' in what(events[-1])


async def test_each_kind_of_note_is_returned_with_its_own_fields(client):
    goal = await client.node_add("goal", "Ship it")

    found = await client.note_explore("Fonts come from a bucket", area="web/", relevance=0.5)
    surprise = await client.note_deviation("Payroll needs two signatures", expected="One")
    task = await client.note_done("Paint the shed", quality=0.9, goal_id=goal.id)
    decision = await client.note_decision("Use NATS", "It is small", alternatives="Kafka, SQS")

    assert (found.area, surprise.warning, task.task_outcome, decision.label) == ("web/", True, "SUCCESS", "Use NATS")


async def test_notes_become_a_learning_that_can_be_voted_on_and_corrected(client):
    seen = await client.note_observe("The cache is cold on Mondays", category="performance", tags=["ci"])
    await client.note_learning("The cache is cold on Mondays.", author="other")
    while (await client.learning_consolidate()).waiting:
        pass

    [served] = (await client.context("cold cache")).learnings
    assert (await client.learnings(category="performance")).items == [served.learning]
    assert (served.learning.evidence_count, served.learning.tags) == (2, ["ci"])
    assert (await client.learning_feedback(seen.id, True)).id == seen.id
    assert (await client.learning_detach(served.learning.id, seen.id)).evidence_count == 1


NO_SHELL = {"name": "no-shell", "if": {"intent": "deploy"}, "then": {"tool": {"deny": ["bash"]}}, "state": "shadow"}


async def test_a_shadow_rule_is_tried_and_previewed(client):
    rule = await client.rule_save(NO_SHELL, if_revision=0)

    selection = await client.tool_select({"intent": "deploy"}, ["bash", "kubectl"], include_shadow=True)

    assert rule.condition == NO_SHELL["if"]
    assert (selection.selected_tool, selection.shadow_choice.selected) == ("bash", "kubectl")
    assert (await client.trial(rule.id)).changed == 1
    assert (await client.rule_preview([{**NO_SHELL, "state": "active"}])).trial.differences[0].selection == selection


@pytest.fixture
async def refused(client, http_server):
    """An active rule, and a selection that it left without a tool. The first answer to that request was lost."""
    rule = await client.rule_save(NO_SHELL)
    await client.rule_set_state("no-shell", "active")
    http_server.answers_to_lose = 1
    with pytest.raises(decisis.NoToolsAllowed) as raised:
        await client.tool_select({"intent": "deploy"}, ["bash"], run_id="run")
    return SimpleNamespace(rule=rule.id, selection=raised.value.selection_id)


async def test_a_refused_selection_is_stored_once_and_takes_feedback(client, refused):
    assert [one.id for one in (await client.selections(refused.rule)).items] == [refused.selection]
    assert await client.tool_feedback(None, "negative", run_id="run") == [refused.rule]
    assert (await client.run("run")).feedback.negative == (await client.rules())[0].negative == 1


async def test_a_replay_shows_a_rule_as_it_was_before_it_was_disabled(client, refused):
    assert (await client.rule_evaluate({"intent": "deploy"})).applied.policy == NO_SHELL["then"]
    assert [change.action for change in await client.rule_apply([])] == ["DISABLE"]
    assert (await client.replay(refused.selection)).applied.sources[0].rule.state == "ACTIVE"


async def test_selections_and_then_their_rule_are_deleted(client, refused):
    other = await client.tool_select({}, ["bash"])
    await client.rule_set_state("no-shell", "disabled")

    assert [await client.selection_delete(other.id), await client.selection_prune("2999-01-01")] == [True, 1]
    assert await client.rule_delete("no-shell")


async def test_each_code_has_its_exception(client, api):
    await api.draw("a", "b", "c", "gone")
    await api.supersede("a", "b")
    await api.delete("gone")
    attempts = {
        decisis.Invalid: client.decision_log("A label", rational="misspelt"),
        decisis.TooLarge: client.decision_log("l" * 501),
        decisis.NotFound: client.history("unknown"),
        decisis.IdTaken: client.node_add("goal", "Other", id="a"),
        decisis.Deleted: client.node_add("goal", "Again", id="gone"),
        decisis.Conflict: client.node_update("a", label="Stale", if_revision=1),
        decisis.AlreadySuperseded: client.node_supersede("a", "c"),
        decisis.Cycle: client.node_supersede("b", "a"),
    }

    raised = await asyncio.gather(*attempts.values(), return_exceptions=True)

    assert [type(error) for error in raised] == list(attempts)
    assert ("rational" in str(raised[0]), raised[1].field) == (True, ["input", "label"])
    with pytest.raises(decisis.Invalid, match="JSON"):
        await client.decision_log("A label", metadata={"a set": {1}})


async def test_a_write_whose_answer_is_lost_is_sent_again_and_stored_once(client, http_server):
    http_server.answers_to_lose = 2
    decision = await client.decision_log("Cache the layers", chosen="A cache")
    http_server.answers_to_lose = 2
    await client.decision_record_outcome(decision.id, "failed")
    http_server.answers_to_lose = 2
    await client.graph_add([{"kind": "goal", "label": "A goal"}])

    assert sorted(node.kind for node in (await client.nodes()).items) == ["DECISION", "GOAL", "OPTION", "OUTCOME"]


async def test_a_service_that_is_away_is_unavailable(unused_tcp_port):
    async with decisis.AsyncClient(f"http://127.0.0.1:{unused_tcp_port}") as client:
        with pytest.raises(decisis.Unavailable, match=str(unused_tcp_port)):
            await client.status()


def test_the_clients_cover_the_api():
    operations = {to_snake(name) for root in (schema.query_type, schema.mutation_type) for name in root.fields}

    # These serve the commands that read and write files.
    operations = {name for name in operations if not name.startswith("records_")} - {"list_compare"}
    # The buffer sends the batches, titles are for the explorer's pickers, and the rest is the operator's work.
    operations -= {
        "nodes_by_title",
        "note_batch",
        "keys",
        "key_create",
        "key_revoke",
        "tenants",
        "export",
        "restore",
        "restore_twins",
        "deletion_preview",
        "subject_erase",
        "text_erase",
        "store_check",
        "store_repair",
    }
    assert operations - set(dir(decisis.Client)) == operations - set(dir(decisis.AsyncClient)) == set()
    for name in (set(inputs.__all__) & schema.type_map.keys()) - {"EdgeInput"}:
        assert set(getattr(inputs, name).__annotations__) == set(map(to_snake, schema.type_map[name].fields))
    nested = {"edges", "supersedes", "superseded_by", "current", "history", "options", "informed_by", "outcomes"}
    # These are worked out on request, so a plain node does not carry them.
    derived = {
        "approval",
        "citation",
        "concerns",
        "edge_history",
        "number",
        "pending_superseded_by",
        "pending_supersedes",
        "policy",
        "rejection",
        "shown",
        "source",
        "summary",
    }
    assert set(Decision.model_fields) == set(map(to_snake, schema.type_map["Decision"].fields)) - nested - derived


def test_importing_the_clients_loads_no_server_code_and_no_model():
    code = "import sys, decisis; decisis.Client(), decisis.AsyncClient(); print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    heavy = (
        "neo4j",
        "strawberry",
        "starlette",
        "numpy",
        "onnxruntime",
        "torch",
        "mcp",
        "decisis.core",
        "decisis.store",
        "decisis.server",
    )
    assert [name for name in loaded if name.startswith(heavy)] == []


async def test_a_decision_under_a_failed_policy_needs_a_second_look_until_it_is_revisited(client):
    policy = await client.decision_log("Discounts of up to 30%", action="refunds")
    decision = await client.decision_log("Give 25%", policy_applied="Refunds")
    await client.decision_record_outcome(decision.id, "successful", metrics={"cost": 250})
    await client.decision_record_outcome(policy.id, "failed")

    [listed] = (await client.needing_second_look()).items
    story = await client.decision_context(decision.id)
    await client.decision_revisit(decision.id, "It was a single case.")

    assert [(one.node.id, one.setback) for one in listed.concerns] == [(policy.id, types.Setback.FAILED)]
    assert (story.policy.id, story.concerns) == (policy.id, listed.concerns)
    assert (await client.needing_second_look()).items == []
    assert (await client.track_record()).by_policy[0].metrics[0].total == 250


async def test_paths_are_set_changed_and_found_by_context(client):
    logged = await client.decision_log("Pool connections", paths=["src/**"])
    changed = await client.node_update(logged.id, paths=["src/db/**"])

    assert (logged.paths, changed.paths) == (["src/**"], ["src/db/**"])
    assert (await client.context("the pool", file_patterns=["src/db/pool.py"])).decisions == [changed]
