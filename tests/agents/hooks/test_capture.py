"""At the end of a turn that made a choice, the hook asks once for its record."""

import pytest

from tests.agents.hooks.recorded import AGENTS, git

ASKS = "record it with log_decision"


@pytest.mark.parametrize("agent", AGENTS)
async def test_a_new_dependency_is_asked_about_but_never_in_two_turns_running(send, run, agent):
    asked = []
    for package in ("httpx", "anyio", "attrs"):
        await send(agent, "prompt", prompt="go on")
        await run(agent, f"uv add {package}")
        asked.append(ASKS in (request := await send(agent, "end")))
        if request:
            # Two of the agents send the request back as a prompt.
            assert await send(agent, "prompt", prompt=request) + await send(agent, "repeated_end") == ""

    assert asked == [True, False, True]


@pytest.mark.parametrize("agent", AGENTS)
async def test_a_turn_without_a_choice_or_with_a_record_is_not_asked(send, run, agent):
    await send(agent, "edit")
    assert await send(agent, "end") == ""

    await run(agent, "uv add httpx")
    await send(agent, "log")
    assert await send(agent, "end") == ""


async def test_the_command_line_and_an_adr_count_as_a_record(send, run):
    await run("claude", "uv add httpx && decisis log 'Use httpx'")
    assert await send("claude", "end") == ""

    await run("claude", "uv add anyio")
    await send("claude", "edit", tool_input={"file_path": "docs/adr/0003-use-anyio.md"})
    assert await send("claude", "end") == ""


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
async def test_an_approved_plan_is_asked_about_once_it_is_carried_out(send, agent):
    await send(agent, "approval")
    assert await send(agent, "end") == ""

    await send(agent, "edit")
    assert "approved plan" in await send(agent, "end")


async def test_an_answer_is_asked_about_unless_there_was_none_or_the_turn_was_cut_short(send):
    await send("claude", "question", tool_response={"answers": {}})
    assert await send("claude", "end") == ""

    await send("claude", "question")
    await send("claude", "prompt", prompt="no, wait")
    assert await send("claude", "end") == ""

    await send("claude", "question")
    assert ASKS in await send("claude", "end")


async def test_only_a_new_dependency_counts(send, run, project):
    async def edit(text):
        (project / "requirements.txt").write_text(text)
        await send("claude", "edit", tool_input={"file_path": "requirements.txt"})

    (project / "package.json").write_text('{"dependencies": {"zod": "3"}}')
    await run("claude", "npm install zod@latest; pip install pytest")
    await edit("flask>=3\n")
    assert await send("claude", "end") == ""

    await edit("flask>=3\nhttpx\n")
    assert "dependency" in await send("claude", "end")


@pytest.mark.parametrize(("file", "is_governed"), [("billing/invoice.py", True), ("requirements.txt", False)])
async def test_a_revert_of_a_governed_change_is_asked_for_its_outcome(send, run, project, file, is_governed):
    (project / file).write_text("changed\n")
    git(project, "commit", "-am", "Change it")

    assert await run("claude", "git revert --no-edit HEAD") == ""

    request = await send("claude", "end")
    assert ("governed by queue" in request and "update_decision_outcome" in request) if is_governed else not request
