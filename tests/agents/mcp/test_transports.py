"""The official client, over both transports, against a real service."""

import asyncio
import json
import os
import subprocess
import sys
import uuid
from types import SimpleNamespace

import httpx2
import mcp
import pytest

from decisis.agents.mcp import stdio
from decisis.agents.tools import TOOLS
from decisis.model.errors import Unavailable
from decisis.model.progress import Step
from tests.agents.mcp.test_handshake import opening
from tests.cli.running import finished, neo4j_of, user_at

SITUATION = "An upstream base image changed and broke our build"


def launched(user, *arguments, cwd=None):
    return mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "decisis", "mcp", *arguments], env={**os.environ, **user.env}, cwd=cwd
    )


async def call(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text, result.structured_content


@pytest.fixture(params=["stdio-legacy", "stdio-auto", "http-legacy", "http-auto"])
def client(request, served):
    """It is not connected yet, since it must be opened and closed in one task."""
    transport, mode = request.param.split("-")
    return mcp.Client(launched(served) if transport == "stdio" else f"{served.home.address().url}/mcp", mode=mode)


async def log(client, action, rationale, workspace, **fields):
    _, logged = await call(
        client, "log_decision", action=action, context=SITUATION, rationale=rationale, workspace=workspace, **fields
    )
    return logged["id"]


async def test_the_tools_are_listed_and_a_wrong_call_is_told_what_exists(client):
    async with client:
        tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        wrong_parameter = await client.call_tool("recall", {"query": "a", "top_k": 1})
        with pytest.raises(mcp.MCPError, match="Use one of: log_decision") as wrong_tool:
            await client.call_tool("remember", {"query": "a"})

    assert set(tools) == set(TOOLS)
    assert tools["recall"].read_only_hint
    assert (tools["link"].idempotent_hint, tools["log_decision"].idempotent_hint) == (True, False)
    assert wrong_parameter.is_error and "top_k is not a parameter" in wrong_parameter.content[0].text
    assert wrong_tool.value.code == mcp.types.INVALID_PARAMS
    assert {name for name, hints in tools.items() if hints.destructive_hint} == {"update_node", "supersede"}


@pytest.mark.parametrize(("transport", "mode"), [("stdio", "legacy"), ("http", "auto")])
async def test_a_client_that_would_drop_the_text_gets_nothing_else(served, own, transport, mode):
    server = launched(served) if transport == "stdio" else f"{served.home.address().url}/mcp"
    async with mcp.Client(
        server, client_info=mcp.types.Implementation(name="claude-code", version="2"), mode=mode
    ) as client:
        text, facts = await call(client, "query_decisions", query_type="active_goals", workspace=own)
        refused = await client.call_tool("recall", {})

    assert (text, facts) == ("Active goals: none.", None)
    assert (refused.content[0].text, refused.structured_content) == ("query is required.", None)


async def test_a_decision_is_logged_found_judged_and_replaced(client, own):
    async with client:
        nothing, _ = await call(client, "find_precedent", situation=SITUATION, workspace=own)
        first = await log(client, "tracked latest", "It is the least work", own)
        _, found = await call(client, "find_precedent", situation=SITUATION, workspace=own)
        second = await log(client, "pinned_digest", "Builds should repeat", own)
        await call(client, "update_decision_outcome", decisionId=first, outcome="failed")
        await call(client, "supersede", old_id=first, new_id=second)
        flagged, _ = await call(client, "find_precedent", situation=SITUATION, workspace=own)
        briefing = await client.get_prompt("briefing", {"decision_limit": "1", "workspace": own})

    assert "is new" in nothing
    assert [one["id"] for one in found["precedents"]] == [first]
    assert f"Flags: Failed | Superseded by {second}" in flagged
    assert second in briefing.messages[0].content.text


async def test_what_was_recalled_for_a_decision_is_replayed_as_it_was_then(served, own):
    async with mcp.Client(f"{served.home.address().url}/mcp") as client:
        first = await log(client, "tracked latest", "It is the least work", own)
        _, note = await call(
            client, "add_node", kind="observation", label="The base image changes twice a week", workspace=own
        )
        _, recalled = await call(client, "recall", query="base image changes", workspace=own)
        considered = [memory["id"] for memory in recalled["memories"]]
        second = await log(
            client, "pinned_digest", "Builds should repeat", own, memoriesConsidered=json.dumps(considered)
        )
        await call(
            client, "update_decision_outcome", decisionId=first, outcome="failed", outcomeNotes="Broke three releases"
        )
        await call(client, "update_node", id=note["id"], label="Corrected afterwards")
        await call(client, "supersede", old_id=first, new_id=second)

        story, facts = await call(client, "get_decision_context", decisionId=second, includeReplay=True)

    now, then = story.split("## Known at Decision Time")
    assert set(considered) == {first, note["id"]}
    assert f"INFORMED_BY [{first}] Tracked latest: {SITUATION} (decision, superseded, failed)" in now
    assert f"[{first}] Tracked latest: {SITUATION} (decision, active, pending)" in then
    assert "twice a week" in then and "Corrected" not in then and "Broke" not in then
    assert facts["replay"]["reconstructed"] is False


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_over_stdio_the_workspace_is_the_repository_and_the_author_names_the_client(served, tmp_path, mode, own):
    (tmp_path / own / ".git").mkdir(parents=True)
    name = mcp.types.Implementation(name="some-editor", version="1")

    async with mcp.Client(
        launched(served, "--tools", "graph", cwd=tmp_path / own), client_info=name, mode=mode
    ) as client:
        with pytest.raises(mcp.MCPError, match="no 'recall' here"):
            await client.call_tool("recall", {"query": "a"})
        _, goal = await call(client, "add_node", kind="goal", label="Ship")

    stored = served.graphql("query($id: ID!) { node(id: $id) { workspace author } }", id=goal["id"])
    assert (stored["workspace"], stored["author"].endswith("(some-editor)")) == (own, True)


async def test_over_http_the_workspace_is_the_urls_or_default_and_a_foreign_origin_is_refused(served, own):
    url = f"{served.home.address().url}/mcp"
    for query, workspace in (("", "default"), (f"?workspace={own}", own)):
        async with mcp.Client(url + query) as client:
            assert (await call(client, "add_node", kind="option", label="An option"))[1]["workspace"] == workspace

    assert (
        httpx2.post(url, json={}, headers={"origin": "http://example.org"}, trust_env=False, timeout=120).status_code
        == 403
    )


async def test_agents_that_start_at_once_share_one_service_which_outlives_them(tmp_path, neo4j_settings):
    reports = []

    async def note(progress, total, message):
        reports.append(message)

    async def agent(user):
        async with mcp.Client(launched(user)) as client:
            result = await client.call_tool(
                "add_node", {"kind": "option", "label": "An option"}, progress_callback=note
            )
            return result.structured_content["id"], user.home.address()

    with user_at(tmp_path, **neo4j_of(neo4j_settings)) as user:
        ids, addresses = zip(*await asyncio.gather(*(agent(user) for _ in range(3))), strict=True)

        assert set(addresses) == {user.home.address()}
        assert [user.graphql("query($id: ID!) { node(id: $id) { id } }", id=id)["id"] for id in ids] == list(ids)
    assert reports


@pytest.mark.parametrize(
    ("settings", "said"), [({"neo4j_uri": "nonsense"}, "DECISIS_NEO4J_URI"), ({"url": "nonsense"}, "DECISIS_URL")]
)
def test_without_a_service_tools_are_listed_a_call_says_why_and_stdout_holds_only_json_rpc(tmp_path, settings, said):
    requests = [
        *opening("2025-06-18"),
        {"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"name": "briefing"}},
    ]
    with user_at(tmp_path) as user:
        process = user.but(**settings).spawn("mcp", stdin=subprocess.PIPE)
        print(*map(json.dumps, requests), sep="\n\n", file=process.stdin, flush=True)
        answers = [json.loads(process.stdout.readline()) for _ in requests]
        process.stdin.close()

        assert finished(process)[:2] == (0, "")
    assert [answer["id"] for answer in answers] == [0, 1, 2, 3, 9]
    assert (len(answers[2]["result"]["tools"]), answers[4]["result"]["isError"]) == (len(TOOLS), True)
    assert said in answers[4]["result"]["content"][0]["text"]


async def test_a_call_to_a_service_that_is_slow_to_start_says_when_to_try_again(monkeypatch):
    session = stdio._Peer(proposes=False)
    session.connection.waiting_for = Step("Downloading Neo4j", 20_000_000, 170_000_000)
    monkeypatch.setattr(session.connection, "execute", lambda *arguments, **variables: asyncio.Event().wait())
    monkeypatch.setattr(stdio, "WAIT_SECONDS", 0)

    with pytest.raises(Unavailable, match=r"Downloading Neo4j \(20 of 170 MB\)\. Call again in 30 seconds"):
        await session.call(SimpleNamespace(session=SimpleNamespace(client_params=None)), TOOLS["briefing"], {})


async def test_notes_outlive_an_agent_that_is_killed_while_the_service_is_away(served, tmp_path, unused_tcp_port):
    url, here = served.home.address().url, uuid.uuid4().hex
    with user_at(tmp_path / "home", url=f"http://127.0.0.1:{unused_tcp_port}", workspace=here) as user:
        agent = user.spawn("mcp", stdin=subprocess.PIPE)
        note = {"name": "observe", "arguments": {"content": "The staging certificate expires in May"}}
        for message in [opening("2025-06-18")[0], {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": note}]:
            print(json.dumps(message), file=agent.stdin, flush=True)
        id = next(answer for answer in map(json.loads, agent.stdout) if answer["id"] == 7)["result"][
            "structuredContent"
        ]["id"]
        agent.kill()
        agent.stdin.close()
        finished(agent)
        assert [item["id"] for item in user.json("queue", "list")["items"]] == [id]

        # Nothing ever answered at that address, so only a person can say that this service is the one meant.
        assert user.but(url=url).json("queue", "retry", "--here")["waiting"] == 0
        async with mcp.Client(launched(user.but(url=url))) as client:
            _, refused = await call(client, "done", task="Renew the certificate", goal_id="no-such-goal")
            text, known = await call(client, "context", topic="When does the certificate expire?")

        assert [one["id"] for one in known["notes"]] == [id]
        assert [one["id"] for one in known["set_aside"]] == [refused["id"]]
        assert "no-such-goal" in text
        assert "no-such-goal" in user.text("queue", "list")
        assert user.json("queue", "drop", "--refused") == {"dropped": 1}


@pytest.mark.parametrize(
    ("user_agent", "facts"),
    [
        ("claude-code/2.1.204 (cli)", None),
        ("codex-mcp-client/0.166.0", None),
        ("node", {"text": "Active goals: none.", "nodes": [], "hasMore": False}),
    ],
)
def test_without_a_session_a_client_is_known_by_its_user_agent(served, own, user_agent, facts):
    params = {"name": "query_decisions", "arguments": {"query_type": "active_goals", "workspace": own}}
    result = httpx2.post(
        f"{served.home.address().url}/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
        headers={"user-agent": user_agent, "accept": "application/json, text/event-stream"},
        trust_env=False,
        timeout=120,
    ).json()["result"]

    assert (result["content"][0]["text"], result.get("structuredContent")) == ("Active goals: none.", facts)
    assert ("structuredContent" in result) == bool(facts)
