"""Gives a Pydantic AI agent the tools and the briefing: `Agent(model, capabilities=[Decisions()])`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from decisis.agents.mcp.listing import read_listing
from decisis.agents.session import Session
from decisis.agents.tools import TOOLS, explain
from decisis.client.config import DecisionsConfig, settings_of
from decisis.client.defaults import author_for
from decisis.client.methods import reads
from decisis.client.methods.call import Defaults
from decisis.model.errors import DecisisError

try:
    from pydantic_ai import AgentInstructions, AgentRunResult, FunctionToolset, RunContext, Tool
    from pydantic_ai.capabilities import AbstractCapability, WrapRunHandler
    from pydantic_ai.exceptions import ToolFailed
except ImportError as error:
    raise ImportError("This needs Pydantic AI. Install Decisis with the extra: decisis[pydantic-ai].") from error

__all__ = ["Decisions"]

logger = logging.getLogger(__name__)

# How long an agent waits for its briefing. The local service may have to start first.
_BRIEFING_SECONDS = 5
_LOCAL_BRIEFING_SECONDS = 30
_HEADING = "# Where things stand, from the decision record\n\n"
_MISSING = "This could not be read, so earlier decisions may bear on your task. Call the tool briefing to try again."


class Decisions(AbstractCapability[object]):
    """From a DecisionsConfig, or any of its fields. If the service is away, the agent runs on without a briefing."""

    def __init__(self, config: DecisionsConfig | None = None, **fields: object) -> None:
        self.config = DecisionsConfig(**dict(config or ()) | fields)

    async def for_run(self, ctx: RunContext[object]) -> AbstractCapability[object]:
        # Finding the workspace may run git and ask the service.
        return await asyncio.to_thread(_Run, self.config)


class _Run(AbstractCapability[object]):
    """One run's connection and briefing. Runs may overlap, and each may have an event loop of its own."""

    def __init__(self, config: DecisionsConfig) -> None:
        self._config, self._settings, self._listing = config, settings_of(config), read_listing()
        self._session = Session(self._settings)
        self._briefing: str | None = None
        self._has_asked = False

    def get_instructions(self) -> AgentInstructions[object]:
        return [self._listing.instructions, *([self._briefed] if self._config.auto_inject else [])]

    def get_toolset(self) -> FunctionToolset[object]:
        return FunctionToolset(
            [
                Tool.from_schema(self._function(tool["name"]), tool["name"], tool["description"], tool["inputSchema"])
                for tool in self._listing.tools
            ]
        )

    async def wrap_run(self, ctx: RunContext[object], *, handler: WrapRunHandler) -> AgentRunResult[object]:
        try:
            return await handler()
        finally:
            await self._session.close()

    async def _briefed(self, ctx: RunContext[object]) -> str | None:
        """Called before every model request. Instructions are not kept, so even a briefing fetched once is repeated."""
        if not self._has_asked or self._config.inject_strategy == "every_iteration":
            self._has_asked, self._briefing = True, _MISSING
            try:
                async with asyncio.timeout(_BRIEFING_SECONDS if self._settings.url else _LOCAL_BRIEFING_SECONDS):
                    call = reads.briefing(Defaults(self._settings, self._config.decision_limit))
                    self._briefing = await call.run_async(self._session.connection.execute)
            except (DecisisError, TimeoutError) as error:
                logger.warning("The agent runs without a briefing. %s", str(error) or "Decisis did not answer in time.")
        return self._briefing and _HEADING + self._briefing

    def _function(self, name: str) -> Callable[..., Awaitable[str]]:
        async def function(**arguments: object) -> str:
            try:
                return (await self._session.call(TOOLS[name], arguments, author_for(self._settings))).text
            except DecisisError as error:
                # The model sees it and may adapt. A retry would count against a budget that ends the run.
                raise ToolFailed(explain(error, TOOLS[name])) from error

        return function
