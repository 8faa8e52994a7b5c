import pytest

from decisis.agents.session import Session
from decisis.agents.tools import TOOLS
from decisis.client import operations
from decisis.model.errors import Forbidden
from decisis.model.settings import read_settings


async def test_a_proposal_says_so_and_is_shown_pending_and_then_rejected_with_its_reason(api, agent):
    old = await agent.log()
    texts = {"context": "An upstream image changed and broke the build", "rationale": "A mirror keeps every image"}

    logged = await agent.call("log_decision", action="mirrored", proposed=True, supersedesDecisionId=old, **texts)

    new = logged.facts["id"]
    assert "This is a proposal" in logged.text and f"would_supersede:{old}" in logged.text
    assert (await agent.call("supersede", old_id=old, new_id=new)).text.startswith("Not superseded yet")
    assert f"Replacement pending: {new}" in (await agent.call("find_precedent", situation=texts["context"])).text
    assert f"Replacement pending: {new}" in (await agent.call("recall", query=texts["context"])).text
    assert f"Supersedes Once Accepted\n- [{old}]" in (await agent.call("get_decision_context", decisionId=new)).text

    await api.ask(operations.DECISION_REJECT, id=new, reason="It costs too much", author="lead")

    found = (await agent.call("find_precedent", situation=texts["context"])).text
    assert "**Rejected because:** It costs too much" in found and "pending" not in found
    assert "Rejected by lead" in (await agent.call("get_decision_context", decisionId=new)).text


async def test_a_session_that_proposes_changes_nothing_that_stands_without_any_key(api, http_server):
    await api.add("goal", "GOAL")
    await api.log("cron")
    session = Session(read_settings(url=http_server.url, workspace="shop"), proposes=True)
    texts = {"context": "The nightly job ran twice", "rationale": "A queue delivers once"}
    calls = {
        "done": {"task": "Moved the job", "goal_id": "goal"},
        "decision": {"decision": "Retry three times", "rationale": "It is enough"},
        "log_decision": {"action": "queue", "supersedesDecisionId": "cron", **texts},
    }
    try:
        done, noted, logged = [await session.call(TOOLS[name], given, "agent") for name, given in calls.items()]
        for reply in (noted, logged):
            assert "This is a proposal" in reply.text
            edited = await session.call(TOOLS["update_node"], {"id": reply.facts["id"], "label": "Better"}, "agent")
            assert edited.facts["status"] == "proposed"
        with pytest.raises(Forbidden):
            await session.call(TOOLS["update_node"], {"id": logged.facts["id"], "status": "active"}, "agent")
    finally:
        await session.close()

    assert "stays open" in done.text
    assert [(await api.node(id, "status"))["status"] for id in ("goal", "cron")] == ["ACTIVE", "ACTIVE"]
