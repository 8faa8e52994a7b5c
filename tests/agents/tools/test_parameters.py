import pytest

from decisis.agents.tools.decisions import snake_case

TEXTS = {"action": "a", "context": "Ten characters", "rationale": "Ten characters"}


@pytest.mark.parametrize(
    ("given", "action"),
    [
        ("Pinned Base-Image!", "pinned_base_image"),
        ("pinnedBaseImage", "pinned_base_image"),
        ("useHTTPProxy", "use_http_proxy"),
        ("don't retry v2", "dont_retry_v2"),
        ("already_snake", "already_snake"),
        ("Größe ändern", "größe_ändern"),
    ],
)
def test_an_action_is_turned_into_snake_case(given, action):
    assert snake_case(given) == action


async def test_lists_objects_and_numbers_may_come_as_json_strings_and_text_stays_text(agent, api):
    looks_like_json = '["not", "a list"]'
    id = await agent.log(
        context=looks_like_json,
        rationale='{"nor": "an object"}',
        participants='["ops", "qa"]',
        alternativesConsidered="[draft] Do nothing",
        confidence="0.5",
        importance="9",
        setsPrecedent="true",
        outcome="SUCCESSFUL",
        domain=404,
        revisitAfter="",
        query=None,
    )
    await agent.call("update_decision_outcome", decisionId=id, outcome="Failed", outcomeMetrics='{"broken": 2}')

    stored = await api.decision(
        id,
        "context participants confidence importance setsPrecedent domain options { option { label } } outcomes { metrics }",
    )
    assert stored == {
        "context": looks_like_json,
        "participants": ["ops", "qa"],
        "confidence": 0.5,
        "importance": 9,
        "setsPrecedent": True,
        "domain": "404",
        "options": [{"option": {"label": "[draft] Do nothing"}}],
        "outcomes": [{"metrics": None}, {"metrics": {"broken": 2}}],
    }
    assert (await agent.call("recall", query="not a list", filters='{"decisionOutcome": "FAILED"}')).facts["memories"][
        0
    ]["id"] == id


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        (
            "log_decision",
            {**TEXTS, "memories": []},
            "memories is not a parameter. Use: action, context, rationale, memoriesConsidered",
        ),
        ("log_decision", {"action": "a"}, "context is required. rationale is required."),
        ("log_decision", {**TEXTS, "context": "short"}, "context: String should have at least 10"),
        ("log_decision", {**TEXTS, "action": "!!"}, "action must hold a word"),
        ("log_decision", {**TEXTS, "outcome": "great"}, "'pending', 'successful', 'partial', 'failed' or 'unknown'"),
        ("log_decision", {**TEXTS, "confidence": "NaN"}, "confidence"),
        ("log_decision", {**TEXTS, "revisitAfter": "soon"}, "YYYY-MM-DD"),
        ("log_decision", {**TEXTS, "tags": '["cut off'}, "tags is not a whole JSON list"),
        ("log_decision", {**TEXTS, "isException": True}, "exceptionType is required"),
        ("log_decision", {**TEXTS, "memoriesConsidered": ["mem_x"]}, "No node has the id mem_x"),
        ("log_decision", {**TEXTS, "memoriesConsidered": ["a"] * 201}, "memoriesConsidered has 201 items"),
        ("log_decision", {**TEXTS, "workspace": "*"}, "Name one as workspace"),
        ("recall", {"query": "a", "filters": {"domain": "x"}}, "filters.domain is not a parameter. Use: decisionsOnly"),
        ("recall", {"query": "a", "filters": "x"}, "filters: Input should be an object"),
        ("find_precedent", {"situation": "Ten characters", "topK": 21}, "20"),
        ("get_decision_context", {"decisionId": "mem_x"}, "No decision has the id mem_x"),
        ("link", {"from_id": "a", "to_id": "b", "edge_type": "supersedes"}, "'leads_to'"),
        ("add_node", {"kind": "goal", "label": "g", "result": "failed"}, "result is a field of OUTCOME"),
        ("update_node", {"id": "a"}, "at least one field"),
        ("query_decisions", {"query_type": "ancestors"}, "needs node_id"),
        ("query_decisions", {"query_type": "path-between", "from_id": "a"}, "needs from_id and to_id"),
    ],
)
async def test_a_mistake_is_told_with_what_would_be_right_and_writes_nothing(agent, api, tool, arguments, said):
    assert said in await agent.error(tool, **arguments)
    assert (await api.ask("{ nodes { nodes { id } } }"))["nodes"] == []


async def test_a_way_out_names_a_tool_and_not_a_graphql_operation(agent, api):
    await api.draw("a", "b", "c")
    await api.supersede("a", "b")

    assert "Use add_node with kind outcome" in await agent.error(
        "update_decision_outcome", decisionId="a", outcome="failed"
    )
    assert "ask a person" in await agent.error("update_node", id="a", status="active")
    assert "call supersede with split" in await agent.error("supersede", old_id="a", new_id="c")
