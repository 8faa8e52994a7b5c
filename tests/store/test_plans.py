"""A missing index or a lost rewrite shows only at scale, so these look at the plans of the queries as they are sent."""

import asyncio
from datetime import UTC, datetime

import pytest

from decisis.client import operations
from decisis.core.search import candidates
from decisis.store import database
from decisis.store.queries import query, query_names
from tests.support import new_tenant, tool

SCANS = {
    "AllNodesScan",
    "NodeByLabelScan",
    "UnionNodeByLabelsScan",
    "IntersectionNodeByLabelsScan",
    "DirectedAllRelationshipsScan",
}


def operators(plan):
    yield plan["operatorType"].split("@")[0], plan
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.fixture(scope="module")
async def sent(services):
    async with new_tenant(services) as api:
        yield await parameters_sent(api)


async def parameters_sent(api):
    """The parameters with which each query was sent, for a tenant with enough nodes that the planner has a choice."""
    bind, sent = database._bind, {}

    def recording(name, tenant, key, parameters):
        bound = bind(name, tenant, key, parameters)
        if tenant == api.tenant:
            sent.setdefault(name, bound)
        return bound

    await api.draw(*(f"t{n // 2}>t{n}" for n in range(2, 1000)))
    await api.add_graph({"id": f"g{n}", "kind": "GOAL", "label": "g"} for n in range(300))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_bind", recording)
        await api.walk("descendants", "t1", first=5)
        await api.walk("ancestors", "t999", first=3)
        await api.ask("{ nodes(filter: {kinds: [OPTION]}, first: 5) { nodes { id } } }")
        await api.ask("{ activeGoals(first: 5) { nodes { id } } }")
        await api.ask('{ nodesByTitle(text: "t99") { edgeHistory { isRemoval } } }')
        for _ in range(2):
            await api.ask('mutation { nodeSupersede(old: "g298", new: "g299", correctsReason: true) { old { id } } }')
        await api.ask('{ shortestPaths(from: "t1", to: "t999") { nodes { id } } }')
        await api.log("old", label="Retry on AUTH-4029", tags=["a"])
        await api.log_all([{"id": f"d{n}", "label": "d", "action": f"a{n}", "policyApplied": "p"} for n in range(100)])
        await api.log_all([{"label": "d", "subjects": [f"customer:{n % 2}"]} for n in range(100)])
        await api.log("applied", policyApplied="old")
        then = await api.now()
        await api.log("new", supersedes=["old"])
        await api.as_proposer().log("proposal", supersedes=["new"], chosen="a")
        await api.update("proposal", status="REJECTED")
        await api.outcome("old", "FAILED", id="result")
        await api.update("result", result="PARTIAL")
        await api.node("old", "current { id } history { revision } edges { edges { type } }", then)
        await api.node("old", "current { id } history { revision }")
        await api.supersede("g297", "new")
        await api.update("new", status="PROPOSED")
        await api.ask('{ decisionContext(id: "old") { entities } }')
        await api.log("sources", paths=["src/**"])
        await api.context("AUTH-4029", patterns=["src/**"])
        await api.ask('{ decisionCheck(inputs: [{label: "d"}]) { verdict } }')
        await api.raw(
            "{ briefing workspaces trackRecord { overall { judged } } status { counts { count } supersessions unindexed indexFailures { id } } }"
        )
        await api.indexed()
        await api.database.read("search/waiting", waiting={"limit": 1})
        await api.database.read("search/stored_vectors", generation=1, asked={"ids": ["old"], "hashes": ["a"]})
        await api.log("runners", label="Buy bigger runners", outcome="FAILED")
        await api.ask(operations.DECISION_LOG, input={"id": "again", "label": "Buy bigger runners"}, review=True)
        await api.node("again", "... on Decision { shown { kind } }")
        await asyncio.gather(api.find("AUTH-4029"), api.find("AUTH-4029", tags=["a"]))
        patch.setattr(candidates, "_MOST_TIMES", 1)
        patch.setattr(candidates, "_WIDER_SEARCHES", ())
        await api.find("AUTH-4029", tags=["a"])
        await api.update("applied", tags=["b"])
        await api.indexed()
        await api.unlink("old", "LEADS_TO", "result")
        await api.delete("result")
        record = {"file": "a", "source": "a", "collection": "c", "name": "a", "label": "A", "said": {}}
        await api.ask(operations.RECORDS_COMPARE, input={"workspace": "default", "name": "c", "records": [record]})
        await api.database.write("graph/remember_deleted", ids=["record:a"])
        await with_notes(api)
        await with_rules(api)
        await api.ask("{ events(last: 5) { cursor } }")
        window = {"workspace": None, "asOf": datetime.now(UTC), "after": "", "limit": 5, "characters": 10_000}
        await api.database.read("backup/export_events", **window)
    return sent


async def with_notes(api):
    await api.note("Upgrade the parser", "done", outcome="FAILED")
    await api.note("Upgrade the parser", "done", outcome="SUCCESS")
    first = await api.note("Upgrade the parser", "done", outcome="FAILED")
    await api.consolidated()
    await api.note("Upgrade the parser", "done", outcome="FAILED")
    learning, *_ = await api.consolidated()
    await api.context("Upgrade the parser")
    await api.ask('{ review(proposal: "Upgrade the parser") { more } }')
    await api.vote(learning["id"], True)
    await api.unlink(first, "INFORMED", learning["id"])
    await api.delete(first)


async def with_rules(api):
    await api.apply(tool(deny="a"))
    await api.tool_feedback((await api.select(runId="run"))["id"], "POSITIVE")
    await api.ask('{ run(id: "run") { feedback { total } } }')
    await api.rules("selections { nodes { id } }")
    await api.apply()
    await api.raw('mutation { ruleDelete(name: "r0") { deleted } selectionPrune(before: "2999-01-01") { pruned } }')


async def plan(services, sent, name, mode="EXPLAIN"):
    async with services.database.session() as session:
        text, parameters = query(name).as_sent(sent[name])
        result = await session.run(text.replace("CYPHER 25", f"CYPHER 25 replan=force {mode}", 1), parameters)
        summary = await result.consume()
    return list(operators(summary.profile or summary.plan))


@pytest.mark.parametrize(
    "name",
    [
        name
        for folder in ("graph", "decisions", "search", "learnings", "policy", "events", "sync")
        for name in query_names(folder)
        if "tenant" in query(name).parameters
        and name not in ("events/append", "graph/matching", "decisions/open_warnings", "search/waiting")
    ],
)
async def test_no_query_scans_all_nodes_or_expands_every_path(services, sent, name):
    used = {operator for operator, _ in await plan(services, sent, name)}

    assert used & SCANS == set()
    # Only the revisit's pattern has a length limit, of three edges.
    assert (
        name in ("decisions/due_for_revisit", "decisions/premises")
        or used & {"VarLengthExpand(All)", "VarLengthExpand(Into)", "Repeat(Trail)"} == set()
    )


@pytest.mark.parametrize(
    "name",
    [
        "graph/descendants",
        "graph/ancestors",
        "graph/list_nodes",
        "graph/active_goals",
        "events/read",
        "backup/export_events",
        "decisions/second_look_candidates",
        "decisions/policies",
        "decisions/recent_failures",
    ],
)
async def test_a_short_page_reads_few_nodes_of_many(services, sent, name):
    assert max(operator["rows"] for _, operator in await plan(services, sent, name, "PROFILE")) < 20


@pytest.mark.parametrize("descending", [True, False])
async def test_a_short_page_about_a_subject_is_read_from_its_index(services, sent, descending):
    name = "graph/list_nodes"
    asked = sent[name] | {"kinds": ["DECISION"], "filter": {"subject": "Customer:1"}, "descending": descending}

    used = await plan(services, {name: asked}, name, "PROFILE")

    assert any(operator == "DirectedRelationshipIndexSeek" and step["rows"] for operator, step in used)
    assert max(step["rows"] for _, step in used) < 20


@pytest.mark.parametrize(
    "filter", [{"statuses": ["PROPOSED"]}, {"outcomes": ["FAILED"]}, {"hasUnansweredWarning": True}], ids=str
)
async def test_a_list_with_few_of_many_decisions_reads_only_those(services, sent, filter):
    name = "graph/list_nodes"
    asked = sent[name] | {"kinds": ["DECISION"], "filter": filter}

    assert 0 < max(step["rows"] for _, step in await plan(services, {name: asked}, name, "PROFILE")) < 20
