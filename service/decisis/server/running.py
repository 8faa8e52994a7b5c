"""Answers on the port while the store opens, warms up, and then takes requests until it is cancelled."""

import asyncio
import contextlib
import gc
import socket
from collections.abc import Awaitable, Callable, Iterator
from urllib.parse import urlsplit

import uvicorn
from starlette.routing import Route

from decisis.core.graph.nodes import DEFAULT_TENANT
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings
from decisis.server.app import create_app
from decisis.server.background import in_background
from decisis.server.connections import MESSAGE_BYTES, LimitedConnection, LimitedWebSocket, allow_enough_files
from decisis.server.demo import add_demo, story_of_repeat
from decisis.server.lifespan import open_services
from decisis.server.listener import url_of
from decisis.server.mcp.lazy_app import LazyMcpApp
from decisis.server.services import Readiness, Services
from decisis.server.store import Store
from decisis.server.training import train_later
from decisis.server.warm_up import warm_up
from decisis.server.web.routes import web_routes
from decisis.server.workers import supervise_workers

_DRAIN_SECONDS = 5
# This is longer than clients keep an idle connection, so they never send on one that the server has just closed.
_KEEP_ALIVE_SECONDS = 75
# On a busy machine, the rest of the warm-up runs beside the first requests.
_WARM_UP_SECONDS = 30


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves the signals to signals.py, because Neo4j has to stop after the last request."""
        yield


async def run(
    settings: Settings,
    listener: socket.socket,
    readiness: Readiness,
    store: Awaitable[Store],
    *,
    report: Report,
    on_ready: Callable[[Services, str | None], None],
    demo: bool,
    is_main: bool,
) -> None:
    allow_enough_files()
    mcp = LazyMcpApp(readiness)
    hosts = [*settings.allowed_hosts, urlsplit(url_of(listener)).netloc]
    routes = [Route("/mcp", mcp, methods=["POST"]), *web_routes()]
    config = uvicorn.Config(
        create_app(readiness, hosts, routes, settings.allowed_origins, settings),
        http=LimitedConnection,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws=LimitedWebSocket,
        ws_max_size=MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )

    http = _HttpServer(config)
    may_answer = asyncio.Event()

    async def answer() -> None:
        if not is_main:
            await may_answer.wait()
        await http.serve([listener])

    answering = asyncio.create_task(answer())

    async def stop_answering() -> None:
        http.should_exit = True
        if readiness.services:
            readiness.services.feeds.stop_waiting()
        may_answer.set()
        await answering

    async with contextlib.AsyncExitStack() as stack:
        await stack.enter_async_context(in_background(mcp.keep_open()))
        stack.push_async_callback(stop_answering)
        services = await stack.enter_async_context(open_services(settings, report, store))
        stack.push_async_callback(stop_answering)
        story = None
        if demo:
            report(Step("Adding the demo"))
            await add_demo(services.database.for_tenant(DEFAULT_TENANT))
            story = await story_of_repeat(services)

        def take_requests() -> None:
            # What was loaded so far lives as long as the process, and would make every full collection slow.
            gc.freeze()
            readiness.services = services

        if settings.warm_up:
            report(Step("Warming up"))
            readiness.is_warming_up = True
            warming_up = await stack.enter_async_context(in_background(warm_up(services, take_requests)))
            await asyncio.wait([warming_up], timeout=_WARM_UP_SECONDS)
        take_requests()
        readiness.is_warming_up = False
        may_answer.set()
        await stack.enter_async_context(in_background(supervise_workers(settings, services, listener)))
        await stack.enter_async_context(in_background(train_later(settings, services.search.model_name)))
        on_ready(services, story)
        await asyncio.shield(answering)
