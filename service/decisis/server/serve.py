"""Runs the service until it is told to stop."""

import asyncio
import contextlib
import importlib
import socket
from collections.abc import Callable

from uvicorn.loops.auto import auto_loop_factory

from decisis.model.home import Home
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings
from decisis.server.logs import set_up_logs
from decisis.server.services import Readiness, Services
from decisis.server.signals import cancelled_by_signals
from decisis.server.store import opening_store


def serve(
    settings: Settings,
    listener: socket.socket,
    *,
    report: Report,
    on_ready: Callable[[Services, str | None], None],
    demo: bool = False,
    is_main: bool = True,
) -> None:
    """The main process answers while it starts, to report its progress. A worker answers only once it is ready.

    `on_ready` is also given the demo's story, if there is one.
    """
    set_up_logs(Home(settings.home).log, settings.log_requests)
    readiness = Readiness()

    def report_step(step: Step) -> None:
        readiness.step = step
        report(step)

    async def start() -> None:
        with cancelled_by_signals():
            async with opening_store(settings, report_step) as store:
                # This takes seconds, during which Neo4j starts. On the loop, it would let a connection time out.
                await asyncio.to_thread(importlib.import_module, "decisis.server.running")
                from decisis.server.running import run

                await run(
                    settings,
                    listener,
                    readiness,
                    store,
                    report=report_step,
                    on_ready=on_ready,
                    demo=demo,
                    is_main=is_main,
                )

    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner, contextlib.suppress(asyncio.CancelledError):
        runner.run(start())
