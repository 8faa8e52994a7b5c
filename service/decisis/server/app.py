"""Builds the Starlette application from its routes and middleware."""

import asyncio
from collections.abc import Iterable

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from decisis.model.errors import Unavailable
from decisis.model.settings import Settings
from decisis.server.graphiql.endpoint import GraphiQL
from decisis.server.graphql.endpoint import graphql_endpoint
from decisis.server.graphql.websocket import WebSockets
from decisis.server.metrics import metrics_endpoint
from decisis.server.middleware.access_log import AccessLog
from decisis.server.middleware.origins import SameOriginOnly
from decisis.server.rest.openapi import openapi_endpoint
from decisis.server.rest.routes import OPERATIONS
from decisis.server.services import Readiness
from decisis.server.web.endpoint import not_found

_PING_SECONDS = 2


def create_app(
    readiness: Readiness,
    allowed_hosts: Iterable[str] = (),
    routes: Iterable[BaseRoute] = (),
    allowed_origins: Iterable[str] = (),
    settings: Settings | None = None,
) -> Starlette:
    graphiql = GraphiQL(settings)
    origins = [origin.lower().rstrip("/") for origin in allowed_origins]
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["retry-after", "x-request-id"],
    )
    app = Starlette(
        routes=[
            Route("/graphql", graphql_endpoint, methods=["GET", "POST"]),
            WebSocketRoute("/graphql", WebSockets().endpoint),
            Route("/graphiql/{name}", graphiql.file),
            *(Route(operation.path, operation.endpoint, methods=["POST"]) for operation in OPERATIONS),
            Route("/openapi.json", openapi_endpoint),
            Route("/metrics", metrics_endpoint),
            Route("/healthz", healthz),
            Route("/readyz", readyz),
            *routes,
        ],
        exception_handlers={404: not_found},
        middleware=[
            Middleware(AccessLog),
            Middleware(SameOriginOnly, allowed_hosts, origins),
            *([cors] if origins else []),
        ],
    )
    app.state.readiness, app.state.graphiql = readiness, graphiql
    return app


async def healthz(request: Request) -> Response:
    return JSONResponse({"status": "alive"})


async def readyz(request: Request) -> Response:
    readiness: Readiness = request.app.state.readiness
    if readiness.services is None:
        return _not_ready("starting", str(readiness.step))
    if readiness.is_warming_up:
        return _not_ready("warming", str(readiness.step))
    try:
        async with asyncio.timeout(_PING_SECONDS):
            await readiness.services.database.read("store/ping")
    except (Unavailable, TimeoutError):
        return _not_ready("unavailable", "Waiting for Neo4j")
    return JSONResponse({"status": "ready"})


def _not_ready(status: str, detail: str) -> Response:
    return JSONResponse({"status": status, "detail": detail}, 503, {"Retry-After": "1"})
