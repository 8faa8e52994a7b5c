"""DECISIS_WORKSPACE does not switch off the rules of `default`."""

import asyncio

import pytest

from decisis import AsyncClient
from decisis.agents.session import Session
from decisis.agents.tools.policy import select_tool
from decisis.model.settings import read_settings
from tests.cli.running import User
from tests.support import tool


@pytest.fixture
async def client(http_server, api, monkeypatch):
    monkeypatch.setenv("DECISIS_URL", http_server.url)
    monkeypatch.setenv("DECISIS_WORKSPACE", "shop")
    await api.apply(tool(deny="bash"))
    async with AsyncClient() as client:
        yield client


@pytest.mark.parametrize(
    ("state", "workspace", "selected"),
    [
        (None, "default", "make"),
        *((state, "default", "make") for state in ("DRAFT", "SHADOW")),
        ("ACTIVE", "shop", "bash"),
    ],
)
async def test_the_rules_of_default_hold_until_the_workspace_has_an_active_one(client, api, state, workspace, selected):
    if state:
        await api.apply({"state": state, **tool(deny="make")}, workspace="shop")

    selection = await client.tool_select({}, ["bash", "make"], run_id="run")

    assert (selection.workspace, selection.choice.selected) == (workspace, selected)
    assert (await client.rule_evaluate({}, ["bash", "make"])).choice.selected == selected
    assert len(await client.tool_feedback(None, "positive", run_id="run")) == 1
    assert (await client.run("run")).workspace == workspace


async def test_a_workspace_that_is_named_or_has_nothing_to_fall_back_on_keeps_its_selections(client, api):
    named = await client.tool_select({}, ["bash"], workspace="shop")
    await api.apply()

    assert [named.workspace, (await client.tool_select({}, ["bash"])).workspace] == ["shop", "shop"]


async def test_the_tool_and_the_command_line_fall_back_too(client, tmp_path):
    session, user = Session(read_settings()), User(tmp_path / "home")

    reply = await session.call(select_tool, {"context": {}, "candidates": ["bash", "make"]}, None)
    await session.close()

    assert (reply.facts["workspace"], reply.facts["selected"]) == ("default", "make")
    assert (await asyncio.to_thread(user.json, "rules", "test", "bash", "make"))["choice"]["selected"] == "make"
    assert "those of default apply" in await asyncio.to_thread(user.text, "rules", "list")
