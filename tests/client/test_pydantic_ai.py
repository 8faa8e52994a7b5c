"""What a model is really sent. The function model stands where the LLM would."""

import asyncio

import pytest
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from decisis import DecisionsConfig
from decisis import pydantic_ai as integration
from decisis.agents.tools import TOOLS
from decisis.pydantic_ai import Decisions

LOG = ToolCallPart(
    "log_decision",
    {"action": "cached_layers", "context": "Builds download the same packages", "rationale": "It is the cheapest fix"},
)


class Model:
    """Makes one tool call in each run, and keeps what it was sent."""

    def __init__(self, call=LOG):
        self.call, self.instructions, self.results, self.tools = call, [], [], set()

    def respond(self, messages, info):
        self.instructions.append(info.instructions)
        self.tools = {tool.name for tool in info.function_tools}
        if len(messages) == 1:
            return ModelResponse([self.call])
        self.results.append(str(messages[-1].parts[0].content))
        return ModelResponse([TextPart("Done")])

    def agent(self, decisions):
        return Agent(FunctionModel(self.respond), instructions="Be brief.", capabilities=[decisions])


@pytest.mark.parametrize(
    ("settings", "goal_seen", "decision_seen"),
    [
        ({}, [True] * 4, [False, False, True, True]),
        ({"inject_strategy": "every_iteration"}, [True] * 4, [False, True, True, True]),
        ({"auto_inject": False}, [False] * 4, [False] * 4),
        ({"inject_strategy": "every_iteration", "decision_limit": 0}, [True] * 4, [False] * 4),
    ],
)
async def test_the_briefing_is_injected_as_configured_over_two_runs(
    api, http_server, settings, goal_seen, decision_seen
):
    await api.add("g1", "GOAL", label="Cut build time", workspace="shop")
    await api.add("g2", "GOAL", label="Another project's goal")
    model = Model()
    agent = model.agent(Decisions(DecisionsConfig(url=http_server.url, workspace="shop", **settings)))

    outputs = [(await agent.run("Speed up the build")).output for _ in range(2)]

    assert (outputs, model.tools) == (["Done", "Done"], set(TOOLS))
    assert [sent.count("- [g1] Cut build time") == 1 for sent in model.instructions] == goal_seen
    assert ["Cached layers" in sent for sent in model.instructions] == decision_seen
    assert all("Be brief." in sent and "find_precedent" in sent for sent in model.instructions)
    assert not any("Another project" in sent for sent in model.instructions)
    assert model.results[0].startswith("Decision logged: cached_layers\nID: mem_")


async def test_the_model_is_told_that_its_decision_failed_before(api, http_server):
    await api.log("before", label="Cached layers", outcome="FAILED", outcomeNotes="The cache was never hit.")
    model = Model()

    await model.agent(Decisions(url=http_server.url)).run("Speed up the build")

    assert "WARNING" in model.results[0] and "The cache was never hit." in model.results[0]


async def test_a_mistake_goes_back_to_the_model(http_server):
    model = Model(ToolCallPart("get_decision_context", {"decisionId": "mem_x"}))

    assert (await model.agent(Decisions(url=http_server.url)).run("Why?")).output == "Done"
    assert "No decision has the id mem_x" in model.results[0]


async def test_with_the_service_away_the_agent_runs_on_and_a_warning_is_logged(unused_tcp_port, caplog):
    model = Model()

    assert (await model.agent(Decisions(url=f"http://127.0.0.1:{unused_tcp_port}")).run("Go")).output == "Done"

    assert all("This could not be read" in sent for sent in model.instructions)
    assert [record.levelname for record in caplog.records if "without a briefing" in record.message] == ["WARNING"]
    assert "No answer from" in model.results[0]


async def test_a_service_that_hangs_does_not_hold_the_agent(monkeypatch, caplog):
    monkeypatch.setattr(integration, "_BRIEFING_SECONDS", 0.1)
    listening = []
    silent = await asyncio.start_server(lambda reader, writer: listening.append(writer), "127.0.0.1", 0)
    decisions = Decisions(url=f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}")

    result = await Agent(
        FunctionModel(lambda messages, info: ModelResponse([TextPart("Done")])), capabilities=[decisions]
    ).run("Go")

    for one in (*listening, silent):
        one.close()
    assert (result.output, "did not answer in time" in caplog.text) == ("Done", True)
