"""The hook as a process. It gives up on a busy machine, so a test that needs its answer asks until it gets one."""

import asyncio
import codecs
import json
import shutil
import socket
import subprocess
import sys
import uuid

import pytest

from tests.agents.hooks.recorded import context_in, event, run_hook
from tests.cli.running import TIMEOUT_SECONDS, User, neo4j_of, until, user_at


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b"\xff\x00",
        b"[]",
        b'{"prompt": "xyzzy',
        b"[" * 100_000,
        b'{"hook_event_name": "UserPromptSubmit", "prompt": "xyzzy"}',
    ],
    ids=["empty", "binary", "list", "cut", "deep", "incomplete"],
)
def test_bad_input_ends_with_0_and_is_not_echoed(stdin):
    reply, stderr = run_hook(stdin, command=[sys.executable, "-m", "decisis", "hook", "--no-such-flag"])

    assert reply is None
    assert stderr.startswith("decisis hook: ") and stderr.count("\n") == 1 and "xyzzy" not in stderr


def test_it_gives_up_on_a_service_that_never_answers(project):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"

        reply, stderr = run_hook(event("claude", "prompt", project), env={"DECISIS_URL": url})

    assert stderr == "decisis hook: It gave up after two seconds.\n"
    assert "gave up" in reply["systemMessage"] and "gave up" in reply["hookSpecificOutput"]["additionalContext"]


def test_it_gives_up_on_a_stdin_that_never_ends():
    with subprocess.Popen([sys.executable, "-m", "decisis", "hook"], stdin=subprocess.PIPE) as process:
        assert process.wait(TIMEOUT_SECONDS) == 0


async def test_it_answers_without_importing_anything_slow(send, project):
    def imports():
        stdin = (
            codecs.BOM_UTF8 + json.dumps(event("cursor", "read", project, conversation_id=uuid.uuid4().hex)).encode()
        )
        reply, stderr = run_hook(stdin, command=[sys.executable, "-X", "importtime", "-m", "decisis", "hook"])
        return "gave up" not in stderr and reply and {line.rpartition("|")[2].strip() for line in stderr.splitlines()}

    imported = await asyncio.to_thread(until, imports)

    assert "decisis.agents.hooks.context" in imported
    assert not imported & {"typer", "click", "rich", "pydantic", "httpx", "httpx2", "asyncio", "filelock", "graphql"}
    assert "decisis.client.results" not in imported


@pytest.mark.slow
def test_it_starts_a_service_that_is_down_and_does_not_wait_for_it(neo4j_settings, project, tmp_path):
    with user_at(tmp_path / "home", **neo4j_of(neo4j_settings)) as user:

        def has_asked_for_a_start():
            reply, stderr = run_hook(event("claude", "start", project), env=user.env)
            assert reply is None or "gave up" in stderr
            return user.home.last_start.exists()

        until(has_asked_for_a_start)
        until(lambda: user.run("status", "--no-start").exit_code == 0)


@pytest.mark.slow
async def test_setup_is_all_it_takes_for_a_prompt_to_bring_back_an_adr(
    shared, http_server, project, tmp_path, monkeypatch
):
    shutil.copytree(shared / "data" / "adr" / "hyades", project / "docs" / "adr", copy_function=shutil.copyfile)
    monkeypatch.chdir(project)
    user = User(tmp_path / "home", url=http_server.url)

    assert "Imported 17 decisions" in await asyncio.to_thread(user.text, "setup", "claude", "--yes")

    [group] = json.loads((project / ".claude" / "settings.json").read_text())["hooks"]["UserPromptSubmit"]

    def context():
        sent = event("claude", "prompt", project, session_id=uuid.uuid4().hex)
        reply, stderr = run_hook(sent, command=["sh", "-c", group["hooks"][0]["command"]], env=user.env)
        return None if "gave up" in stderr else [context_in(reply, sent)]

    [said] = await asyncio.to_thread(until, context)
    [line] = [line for line in said.splitlines() if line.startswith("> ADR 2 ")]
    assert "turned down" in line and "Temporal" in line and "because" in line
    assert "17 were there already" in await asyncio.to_thread(user.text, "setup", "claude", "--yes")
