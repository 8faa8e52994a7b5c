"""The hook reviews what the agent itself is about to do."""

import pytest

from tests.agents.hooks.recorded import AGENTS, event, git
from tests.agents.hooks.test_context import GOVERNS, REASON

STEPS = [f"Rename the fixtures in test file {number}, and sort its imports afterwards." for number in range(35)]


@pytest.fixture
def draft(project, monkeypatch):
    monkeypatch.setenv("GEMINI_PLANS_DIR", str(project / ".." / "plans"))
    (project.parent / "plans").mkdir()
    (project.parent / "plans" / "jobs.md").write_text(event("claude", "plan", project)["tool_input"]["plan"])


async def test_a_plan_is_read_to_its_end_and_its_approver_is_warned_once(send):
    plan = {"plan": "".join(f"- {step}\n" for step in [*STEPS, "Orchestrate jobs with Temporal"])}

    assert REASON in await send("claude", "plan", tool_input=plan)
    assert REASON in send.shown
    assert await send("claude", "plan", tool_input=plan) + send.shown == ""


@pytest.mark.parametrize("agent", ["claude", "gemini"])
async def test_the_agent_hears_of_its_draft_and_the_person_before_approving(send, draft, agent):
    assert REASON in await send(agent, "draft") and REASON in send.shown
    for name in ("plan", "approval"):
        assert await send(agent, name) + send.shown == ""


async def test_a_plan_that_codex_hands_to_a_new_thread_is_read(send, tmp_path):
    (tmp_path / "approved-plan.md").write_text("1. Orchestrate jobs with Temporal")
    prompt = f"Read the approved plan at {tmp_path}/approved-plan.md and implement it."

    assert REASON in await send("codex", "prompt", prompt=prompt)


async def test_gemini_takes_no_context_before_a_tool_so_it_hears_afterwards(send, draft):
    assert await send("gemini", "plan") == "" and REASON in send.shown
    assert REASON in await send("gemini", "approval")


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
async def test_a_task_is_reviewed_once(send, http_server, agent):
    assert REASON in await send(agent, "tasks")

    http_server.refuses_with = 500
    assert await send(agent, "tasks") == ""


async def test_ordinary_and_finished_tasks_get_no_word(send):
    todos = [{"content": "Run the tests"}, {"content": "Orchestrate jobs with Temporal", "status": "completed"}]

    assert await send("claude", "tasks", tool_name="TodoWrite", tool_input={"todos": todos}) == ""


@pytest.mark.parametrize("agent", AGENTS)
async def test_a_package_that_was_turned_down_is_told_when_it_is_installed(run, agent):
    assert await run(agent, "uv add httpx") == ""
    assert REASON in await run(agent, "npm install @temporalio/client")


async def test_a_package_is_told_when_it_is_added_to_a_manifest(send, project):
    (project / "requirements.txt").write_text("flask\ntemporalio\n")

    assert REASON in await send("claude", "edit", tool_input={"file_path": "requirements.txt"})


@pytest.mark.parametrize("agent", AGENTS)
async def test_a_command_with_nothing_to_review_makes_no_request(run, http_server, agent):
    http_server.headers.clear()

    for command in ("npm test", "npm install", "git status", "git log", ""):
        assert await run(agent, command) == ""

    assert not http_server.headers
    assert await run(agent, "uv add httpx") == "" and http_server.headers


@pytest.mark.parametrize("command", ["git add -A", "git add . && git commit -m Jobs", "git commit -am Jobs"])
async def test_a_change_is_reviewed_on_its_way_to_a_commit(run, project, command):
    (project / "requirements.txt").write_text("flask\ntemporalio\n")

    assert await run("claude", "git commit -m 'Nothing is staged'") == ""
    assert REASON in await run("claude", command)


async def test_an_agent_that_looks_at_its_edits_hears_before_it_commits(send, run, project):
    (project / "requirements.txt").write_text("flask\ntemporalio\n")
    assert await run("claude", "git diff") == ""

    await send("claude", "edit")

    assert REASON in await run("claude", "git diff")


async def test_an_agent_that_reports_a_commit_afterwards_hears_of_that_commit(run, project):
    (project / "billing" / "invoice.py").write_text("RETRIES = 5\n")
    git(project, "commit", "-am", "Retry more")

    assert GOVERNS in await run("gemini", "git commit -am 'Retry more'")


async def test_what_the_message_acknowledges_is_not_told(run, project):
    (project / "billing" / "invoice.py").write_text("RETRIES = 5\n")

    assert await run("claude", "git commit -am Retry -m 'Decision: queue'") == ""
    assert GOVERNS in await run("claude", "git commit -am Retry")


@pytest.mark.parametrize("seconds", [0.5, 25])
async def test_a_review_refuses_a_time_that_it_cannot_keep(api, seconds):
    answer = await api.raw(
        'query ($seconds: Float) { review(proposal: "Go", seconds: $seconds) { more } }', seconds=seconds
    )

    assert "seconds" in answer["errors"][0]["message"]
