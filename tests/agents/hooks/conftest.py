import asyncio

import pytest

from decisis.agents.hooks.context import reply_to
from tests.agents.hooks.recorded import context_in, event, git


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    (tmp_path / "shop" / "billing").mkdir(parents=True)
    (tmp_path / "shop" / "billing" / "invoice.py").touch()
    (tmp_path / "shop" / "requirements.txt").write_text("flask\n")
    for command in ("init", "add .", "commit -m Start"):
        git(tmp_path / "shop", *command.split())
    return tmp_path / "shop"


@pytest.fixture
async def send(api, http_server, project, monkeypatch):
    """Returns the context for one of an agent's events. It runs in this process, where no deadline can cut it short."""
    monkeypatch.setenv("DECISIS_URL", http_server.url)
    await api.log(
        "engine",
        label="Run workflows on our own Postgres engine",
        context="Background jobs need orchestration, with retries and timers.",
        options=[{"label": "Orchestrate jobs with Temporal", "rationale": "It needs a cluster of its own."}],
        workspace="shop",
    )
    await api.log("queue", label="Send invoices from a queue", paths=["billing/**"], workspace="shop")
    await api.indexed()

    async def send(agent, name, **changes):
        sent = event(agent, name, project, **changes)
        reply = await asyncio.to_thread(reply_to, sent)
        send.shown = (reply or {}).get("systemMessage", "")
        return context_in(reply, sent)

    return send


@pytest.fixture
def run(send):
    """Returns the context for a shell command, without running it."""
    return lambda agent, command, **changes: send(agent, "shell", tool_input={"command": command}, **changes)
