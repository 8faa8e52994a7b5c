from tests.support import tool


async def test_the_rules_are_those_of_default_and_not_of_the_folder(agent, api):
    await api.apply({"if": {"intent": "deploy"}, **tool(prefer="kubectl", deny="bash")})

    chosen = await agent.call("select_tool", context='{"intent": "deploy"}', candidates='["bash", "curl", "kubectl"]')
    voted = await agent.call("tool_feedback", decision_id=chosen.facts["decision_id"], outcome="Positive")

    assert chosen.text.splitlines()[:3] == [
        "Selected: kubectl",
        "Allowed, best first: kubectl, curl",
        "Denied: bash (deny_list)",
    ]
    assert (voted.facts["updated_rules"], (await api.rules())[0]["positive"]) == (1, 1)
    assert "allow none" in await agent.error("select_tool", context={"intent": "deploy"}, candidates=["bash"])
    assert "allow none" in await agent.error(
        "select_tool", context={"intent": "deploy"}, candidates=["bash"], workspace="has-no-rules"
    )
    assert "JSON list" in await agent.error("select_tool", context={"intent": "deploy"}, candidates="bash, curl")
    assert "context is required" in await agent.error("select_tool", candidates=["bash"])
