"""Walks every field, route and tool. Each is found from the code, so a new one cannot be forgotten."""

import json
import re
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import graphql
import pytest

from decisis.agents.mcp.listing import read_listing
from decisis.server.graphql.schema import schema
from decisis.server.rest.routes import OPERATIONS
from tests.support import everything, fill, new_tenant

# Names that only the other tenant's data holds.
SECRET = re.compile("cache|staging|lunch|bash|no-shell|Ship it", re.IGNORECASE)
UNKNOWN = "00000000-0000-4000-8000-000000000000"
VOLATILE = re.compile(r"mem_\w+|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32}|\d{4}-\d\d-\d\dT[\d:.+]+")
NAMES_A_NODE = re.compile(r"(^|_)id$|Id$|^memoriesConsidered$")
ADMIN_ONLY = {
    "nodeDelete",
    "ruleSave",
    "ruleSetState",
    "ruleApply",
    "ruleDelete",
    "selectionDelete",
    "selectionPrune",
    "keyCreate",
    "keyRevoke",
    "keys",
    "restore",
    "restoreTwins",
    "storeCheck",
    "storeRepair",
    "subjectErase",
    "textErase",
}
NOT_FOR_PROPOSERS = {
    "decisionAccept",
    "decisionReject",
    "decisionRevisit",
    "learningDetach",
    "nodeReopen",
    "recordsSync",
    "recordsWritten",
    "toolFeedback",
    "tool tool_feedback",
    "/v1/memory/tools/feedback",
}
FIELDS = {
    name: (root.name.lower(), field)
    for root in (schema.query_type, schema.mutation_type)
    for name, field in root.fields.items()
}


@pytest.fixture(scope="module")
async def theirs(services):
    async with new_tenant(services) as api:
        yield api, await fill(api)


def value(name, type, id):
    """Every id is the one given. Of the rest, only what is required is filled in."""
    type = graphql.get_nullable_type(type)
    if graphql.is_list_type(type):
        return [value(name, type.of_type, id)]
    if graphql.is_input_object_type(type):
        return arguments(type.fields, id, own_id=True)
    if graphql.is_enum_type(type):
        return next(iter(type.values))
    samples = {
        "ID": id + "x" * (name in ("to", "new")),
        "JSON": {},
        "DateTime": "2999-01-01",
        "Boolean": True,
        "Int": 1,
        "Float": 1,
    }
    return samples.get(type.name, "builds and databases")


def arguments(declared, id, own_id=False):
    def is_wanted(name, member):
        is_id = graphql.get_named_type(member.type).name == "ID" and not (own_id and name == "id")
        return is_id or (graphql.is_non_null_type(member.type) and graphql.is_required_argument(member))

    return {name: value(name, member.type, id) for name, member in declared.items() if is_wanted(name, member)}


def selection(type, depth=3):
    type = graphql.get_named_type(type)
    if graphql.is_leaf_type(type):
        return ""
    wanted = [
        (name, field)
        for name, field in type.fields.items()
        if depth or graphql.is_leaf_type(graphql.get_named_type(field.type))
    ]
    deeper = 0 if "kind" in type.fields else depth - 1
    return (
        "{ __typename "
        + " ".join(
            f"{name} {selection(field.type, deeper)}"
            for name, field in wanted
            if depth == 3 or "kind" not in type.fields or graphql.is_leaf_type(graphql.get_named_type(field.type))
        )
        + " }"
    )


def graphql_request(name, id):
    operation, field = FIELDS[name]
    variables = arguments(field.args, id)
    declared = ", ".join(f"${one}: {field.args[one].type}" for one in variables)
    passed = ", ".join(f"{one}: ${one}" for one in variables)
    call = f"({declared}) {{ {name}({passed})" if variables else f"{{ {name}"
    return {"query": f"{operation} {call} {selection(field.type)} }}", "variables": variables}


def tool_request(tool, id):
    def sample(name, member):
        text = id if NAMES_A_NODE.search(name) else "builds and databases"
        return member.get("enum", [{"array": [text], "object": {}, "boolean": True}.get(member["type"], text)])[-1]

    declared = tool["inputSchema"]
    wanted = [
        name
        for name in declared["properties"]
        if name in (*declared.get("required", ()), "label") or (NAMES_A_NODE.search(name) and name != "userId")
    ]
    given = {name: sample(name, declared["properties"][name]) for name in wanted}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool["name"], "arguments": given}}


def requests(id):
    """By name: a path, a body if it is posted, and whether it writes."""
    found = {name: ("/graphql", graphql_request(name, id), FIELDS[name][0] == "mutation") for name in FIELDS}
    for tool in read_listing().tools:
        found[f"tool {tool['name']}"] = "/mcp", tool_request(tool, id), not tool["annotations"]["readOnlyHint"]
    for route in OPERATIONS:
        body = {
            "context": {},
            "candidates": ["a"],
            "outcome": "positive",
            "decision_id": id,
            "parent_id": id,
            "run_id": "run",
        }
        found[route.path] = (
            route.path,
            {name: body[name] for name in route.request.model_fields if name in body},
            route.writes,
        )
    return found


async def send(http, path, body, key):
    response = await http.post(path, json=body, headers={"accept": "application/json, text/event-stream", **key})
    return response.status_code, response.text


async def test_another_tenants_id_looks_exactly_like_an_unknown_one(http, key_for, api, theirs):
    other, ids = theirs
    key, before = await key_for(api.tenant), await everything(other)

    for name, (path, body, _) in requests(UNKNOWN).items():
        status, text = await send(http, path, body, key)
        assert status < 500 and "INTERNAL" not in text and not SECRET.search(text), (name, text)
        assert not re.search(r"Cannot query|Variable '|is not a parameter", text), (name, text)
        for id in ids if UNKNOWN in json.dumps(body) else ():
            answer = await send(http, path, json.loads(json.dumps(body).replace(UNKNOWN, id)), key)
            assert (answer[0], VOLATILE.sub("", answer[1].replace(id, UNKNOWN))) == (status, VOLATILE.sub("", text)), (
                name
            )

    assert await everything(other) == before
    for id in ids:
        page = await http.get("/node", params={"id": id}, headers=key)
        assert (page.status_code, SECRET.search(page.text)) == (404, None)


async def test_a_read_key_changes_nothing_and_a_write_key_is_no_admin(http, key_for, theirs):
    api, ids = theirs
    read, write, before = await key_for(api.tenant, "READ"), await key_for(api.tenant, "WRITE"), await everything(api)

    for name, (path, body, writes) in requests(ids[0]).items():
        assert ("needs a key with the role" in (await send(http, path, body, read))[1]) == (
            writes or name in ADMIN_ONLY
        ), name
    for name in ADMIN_ONLY:
        assert (await send(http, *requests(ids[0])[name][:2], write))[0] == 403, name
    hidden = 'mutation { ...f } fragment f on Mutation { ... { harmless: nodeDelete(id: "walked-old") { deleted } } }'

    assert (await send(http, "/graphql", {"query": hidden}, write))[0] == 403
    assert await everything(api) == before


async def test_a_propose_key_changes_nothing_that_stands(http, key_for, api):
    def standing(records):
        """Leaves out what outcomes and notes may change: a decision's result, and with it its revision."""
        moving = ("outcome", "outcomeByProposer", "changedParts", "revision", "updatedBy", "keyId", "keyName")
        return [
            {name: value for name, value in record["properties"].items() if name not in moving}
            for record in records
            if record["type"] == "node"
            and "proposer" not in record["properties"]
            and record["properties"]["kind"] != "SELECTION"
        ]

    decision, learning, *_ = await fill(api)
    key = await key_for(api.tenant, "PROPOSE")
    await api.log(f"{decision}x")
    await api.log("ownx")
    await send(
        http, "/graphql", {"query": 'mutation { decisionLog(input: {id: "own", label: "o"}) { __typename } }'}, key
    )
    before = await everything(api)

    for id in (decision, learning, "walked-goal", "own"):
        for name, (path, body, writes) in requests(id).items():
            if writes or name in ADMIN_ONLY:
                status, text = await send(http, path, body, key)
                assert status < 500 and "INTERNAL" not in text, (name, text)
                assert ("needs a key with the role" in text) == (name in ADMIN_ONLY | NOT_FOR_PROPOSERS), name

    after = await everything(api)
    kept = {node["id"] for node in standing(before)}
    assert [node for node in standing(after) if node["id"] in kept] == standing(before)
    assert {node["kind"] for node in standing(after) if node["id"] not in kept} <= {"LEARNING"}
    among = [record for record in after if record["type"] == "edge" and {record["from"], record["to"]} <= kept]
    assert [edge for edge in among if edge not in before] == []
    made = [record["properties"] for record in after if "proposer" in record.get("properties", ())]
    assert {node["status"] for node in made if node["kind"] in ("DECISION", "GOAL")} == {"PROPOSED"}


async def test_a_propose_key_takes_nothing_from_what_a_bystander_is_told(http, key_for, api):
    plans = ("Buy bigger runners", "Deploy on Fridays", "Keep invoices in Postgres")

    async def told():
        await api.indexed()
        review = "query($plan: String!) { review(proposal: $plan) { findings { isWarning description } } }"
        findings = [one for plan in plans for one in (await api.ask(review, plan=plan))["findings"]]
        tally = "{ decisions successful partial failed pending metrics { total } }"
        return {
            "warnings": [one["description"] for one in findings if one["isWarning"]],
            "briefing": (await api.ask("{ briefing }")).split("\n\n## Recent Proposals")[0].splitlines(),
            "record": await api.ask(f"{{ trackRecord {{ overall {tally} byPolicy {tally} }} }}"),
        }

    await api.add("goal", "GOAL")
    await api.log("runners", label=plans[0], policyApplied="budget")
    await api.outcome("runners", "FAILED", notes="The tests wait on the network", metrics={"cost": 900})
    await api.log("invoices", label=plans[2], setsPrecedent=True, outcome="SUCCESSFUL")
    await api.log("open", label="Name branches after tickets")
    key, agent, before = await key_for(api.tenant, "PROPOSE"), api.as_proposer(), await told()

    for id in ("runners", "invoices"):
        for path, body, writes in requests(id).values():
            if writes:
                await send(http, path, body, key)
    soon = (datetime.now(UTC) + timedelta(hours=23)).isoformat()
    await agent.outcome("runners", "SUCCESSFUL", notes="Fine now", metrics={"cost": 1}, createdAt=soon)
    await agent.outcome("invoices", "FAILED")
    await agent.outcome("open", "SUCCESSFUL")
    await agent.log("withdrawn", label=plans[1], setsPrecedent=True, createdAt="2020-01-01", outcome="FAILED")
    await agent.update("withdrawn", status="REJECTED")
    await agent.log(label="Choose the day of deploys", chosen="Mondays", alternatives=plans[1:], outcome="FAILED")
    await agent.log_all([{"label": plans[0], "createdAt": "2099-01-01"}] * 30)

    assert len(before["warnings"]) == 1
    assert await told() == before


async def test_a_header_lowers_a_role_and_never_raises_one(http, key_for, api):
    async def role(key, asked):
        return (await send(http, "/graphql", {"query": "{ status { role } }"}, {**key, "decisis-role": asked}))[1]

    read, write = await key_for(api.tenant, "READ"), await key_for(api.tenant, "WRITE")

    assert ["PROPOSE" in await role(write, "propose"), "READ" in await role(read, "admin")] == [True, True]
    assert "must be one of: read, propose" in await role(write, "proposer")


async def test_once_there_is_a_key_every_route_needs_one(http, key_for, api):
    await key_for(api.tenant)
    open_routes = set()

    for route in http.routes:
        for method in (getattr(route, "methods", None) or {"GET"}) - {"HEAD"}:
            for headers in ({}, {"authorization": "Bearer dk_0_unknown"}):
                if (await http.request(method, route.path, json={}, headers=headers)).status_code != 401:
                    open_routes.add(route.path)

    assert open_routes <= {"/healthz", "/readyz", "/static", "/graphiql/{name}", "/sign-in", "/sign-out"}


async def test_tenants_with_names_that_an_index_could_confuse_find_only_their_own(services):
    async with AsyncExitStack() as stack:
        names = ("vt", "VT", "vt-firmware", "OR")
        tenants = [await stack.enter_async_context(new_tenant(services, name)) for name in names]
        for number, api in enumerate(tenants):
            await api.log(f"own-{number}", label="Retry the upload on ERR-4029", tags=["a"])

        for number, api in enumerate(tenants):
            assert [await api.find("ERR-4029"), await api.find("retry uploads", tags=["a"])] == [[f"own-{number}"]] * 2
