"""A home that a release filled, with its own code and its own Neo4j, is opened with today's."""

import json
import time
from types import SimpleNamespace

import pytest
from graphql import build_schema, get_named_type, is_leaf_type

from decisis.store.local_neo4j.config import PLANNER_SETTINGS
from tests.cli.running import User, user_at
from tests.compatibility import filled_home
from tests.compatibility.migrated import migrated
from tests.compatibility.releases import HERE, install, is_in_history
from tests.compatibility.removed import REMOVED
from tests.compatibility.surfaces import graphql
from tests.compatibility.writes import exported
from tests.conftest import PLAN_ONCE

pytestmark = pytest.mark.slow


def plain_fields(type):
    return [
        name
        for name, field in type.fields.items()
        if is_leaf_type(get_named_type(field.type)) and f"Field {type.name}.{name} was removed." not in REMOVED
    ]


def read_nodes(http, schema, ids):
    """Each node, with every plain field that the release had, its edges and its history."""
    fragments = " ".join(
        f"... on {type.name} {{ {' '.join(plain_fields(type))} }}"
        for type in schema.get_possible_types(schema.type_map["Node"])
    )
    query = f"""query($id: ID!) {{ node(id: $id) {{ {fragments} current {{ id }}
        ... on Learning {{ votes {{ useful notUseful }} }}
        ... on Selection {{ replay {{ choice {{ selected }} applied {{ sha256 }} }} }}
        edges(types: [{" ".join(schema.type_map["EdgeType"].values)}]) {{ edges {{ type from {{ id }} to {{ id }} createdAt metadata }} }}
        history {{ revision recordedAt author keyName changes {{ field before after }} }} }} }}"""
    return {id: graphql(http, query, id=id) for id in ids}


def plan_once(code):
    """The release would spend most of its time planning the same statements again. What it stores is the same."""
    [config] = [file for file in (code / "service").rglob("config.py") if "PRIVACY_SETTINGS" in file.read_text()]
    config.write_text(f"{config.read_text()}\nPRIVACY_SETTINGS |= {PLANNER_SETTINGS | PLAN_ONCE}\n")


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    if not is_in_history(release.commit):
        pytest.skip(f"needs the commit of release {release}, which this clone lacks: run `git fetch --unshallow`")
    folder, schema = tmp_path_factory.mktemp("upgrade"), build_schema(release.text("schema.graphql"))
    files = filled_home.write_files(folder / "project")
    old = User(folder / "home", python=install(release.commit, folder / "code"))
    plan_once(folder / "code")
    try:
        key = json.loads(old.output("keys", "create", "--name", "lead", "--role", "admin", "--json"))["key"]
        with old.http(headers={"x-api-key": key}) as http:
            filled_home.fill(http)
            for file in files:
                old.output("import", file, "--workspace", "imported")
            if str(release) != "0.1.0":
                filled_home.add_proposals(http)
                old.output("adr", "write", folder / "written", "--workspace", "edge")
            old.output("export", folder / "export.jsonl")
            ids = [record["properties"]["id"] for record in exported(http) if record["type"] == "node"]
            nodes = migrated(read_nodes(http, schema, ids))
    finally:
        old.output("stop")
    old.run_python(HERE / "queue_notes.py")

    with user_at(old.home.folder, warm_up=False) as user:
        user.text("status")
        # The notes in the queue are delivered now, so that no test sees them arrive.
        user.text("consolidate")
        with user.http(headers={"x-api-key": key}) as http:
            yield SimpleNamespace(user=user, http=http, schema=schema, nodes=nodes, files=files, folder=folder)


def test_the_home_holds_every_kind_of_node_and_edge(upgraded):
    edges = [edge for node in upgraded.nodes.values() for edge in node["edges"]["edges"]]

    assert {node["kind"] for node in upgraded.nodes.values()} == set(upgraded.schema.type_map["Kind"].values)
    assert {edge["type"] for edge in edges} == set(upgraded.schema.type_map["EdgeType"].values)


@pytest.fixture(params=["home", "export"])
def opened(request, upgraded):
    """A client of the upgraded home, or of another tenant into which the release's export was restored."""
    if request.param == "home":
        yield upgraded.http
        return
    upgraded.user.text("restore", upgraded.folder / "export.jsonl", "--tenant", "restored")
    key = upgraded.user.json("keys", "create", "--name", "reader", "--role", "admin", "--tenant", "restored")["key"]
    with upgraded.user.http(headers={"x-api-key": key}) as http:
        yield http


def with_sorted_changes(node):
    """The order of the fields in one revision is no promise."""
    history = [one | {"changes": sorted(one["changes"], key=lambda change: change["field"])} for one in node["history"]]
    return node | {"history": history}


def test_every_node_reads_back_with_its_edges_and_history(upgraded, opened):
    today = read_nodes(opened, upgraded.schema, upgraded.nodes)

    for id, node in upgraded.nodes.items():
        # The confidence of a learning fades with time.
        faded = {"confidence": pytest.approx(node["confidence"], abs=0.001)} if node["kind"] == "LEARNING" else {}
        assert with_sorted_changes(today[id]) == with_sorted_changes(node) | faded


def test_a_node_reads_back_as_it_was_before_an_edit(upgraded):
    first_revision = upgraded.nodes["cache"]["history"][-1]["recordedAt"]
    query = 'query($then: DateTime) { node(id: "cache", asOf: $then) { revision tags } }'

    assert graphql(upgraded.http, query, then=first_revision) == {"revision": 1, "tags": ["ci"]}


def test_search_finds_decisions_notes_and_learnings(upgraded):
    precedents = upgraded.user.json("find", "Every build downloads the same packages")
    recalled = graphql(upgraded.http, '{ recall(query: "package mirror outage") { matches { node { id } } } }')
    known = graphql(upgraded.http, '{ context(topic: "When is lunch?") { learnings { learning { content } } } }')

    assert precedents["matches"][0]["decision"]["id"] == "cache"
    assert recalled["matches"][0]["node"]["id"] == "mirror"
    assert known["learnings"][0]["learning"]["content"] == "Lunch is at noon"


def test_the_store_keeps_its_model_and_gets_its_passages_with_no_command(release, upgraded):
    if str(release) != "0.1.0":
        pytest.skip("later releases store passages")
    query = """query($text: String!) { precedents(situation: $text, first: 1) {
        matches { passage { option { chosen option { label } } } decision { label } } } }"""

    def best(text):
        return graphql(upgraded.http, query, text=text)["matches"]

    deadline = time.monotonic() + 120
    while graphql(upgraded.http, "{ status { unindexed } }")["unindexed"] and time.monotonic() < deadline:
        time.sleep(0.2)

    assert graphql(upgraded.http, "{ status { model } }") == {"model": "sentence-transformers/all-MiniLM-L6-v2"}
    assert best("ADR 1")[0]["decision"]["label"] == "Send invoices from cron"
    assert best("Did we consider a vendored copy?")[0]["passage"]["option"] == {
        "chosen": False,
        "option": {"label": "A vendored copy"},
    }


def test_sending_the_same_writes_again_changes_nothing(upgraded):
    before = exported(upgraded.http)

    filled_home.send_creations(upgraded.http)

    assert exported(upgraded.http) == before


def test_importing_the_same_files_again_adds_nothing(release, upgraded):
    summaries = [upgraded.user.json("import", file, "--workspace", "imported", "--dry-run") for file in upgraded.files]

    # One ADR is updated, because the first release did not read the reasons of its options.
    adrs = 1 if str(release) == "0.1.0" else 2
    assert [(summary["imported"], summary["unchanged"]) for summary in summaries] == [(0, adrs), (0, 2), (0, 2)]
    assert [summary["supersessions"] for summary in summaries] == [0, 0, 0]


def test_an_approval_and_a_written_record_still_hold(release, upgraded):
    if str(release) == "0.1.0":
        pytest.skip("the first release had neither")
    approval = '{ node(id: "tls") { ... on Decision { approval { author reason isOutdated } } } }'

    assert graphql(upgraded.http, approval) == {
        "approval": {"author": "two", "reason": "The audit asks for it", "isOutdated": False}
    }
    summary = upgraded.user.json("import", upgraded.folder / "written", "--workspace", "edge", "--dry-run")
    assert (summary["imported"], summary["unchanged"]) == (0, 1)


def test_a_deleted_id_stays_deleted(upgraded):
    query = 'mutation { nodeAdd(input: {id: "gone", kind: GOAL, label: "Gone"}) { errors: userErrors { code } } }'

    assert graphql(upgraded.http, query) == {"errors": [{"code": "DELETED"}]}


def test_the_key_still_opens_the_service_and_is_still_needed(upgraded):
    with upgraded.user.http() as stranger:
        refusal = stranger.post("/graphql", json={"query": "{ status { role } }"})

    assert graphql(upgraded.http, "{ status { role isOwner } }") == {"role": "ADMIN", "isOwner": False}
    assert refusal.status_code == 401


def test_the_notes_that_were_left_in_the_queue_arrive(upgraded):
    nodes = graphql(upgraded.http, '{ nodes(filter: {workspaces: ["queued"]}) { nodes { id } } }')["nodes"]

    assert upgraded.user.json("queue", "list")["items"] == []
    assert {node["id"] for node in nodes} >= {
        f"queued-{kind}" for kind in ("observe", "explore", "deviation", "learning", "done", "decision")
    }


def test_check_finds_no_problem(upgraded):
    report = upgraded.user.json("check")

    assert report["problems"] == []
    assert report["checked"] >= len(upgraded.nodes)
