"""The routes."""

import asyncio
from collections.abc import Iterable

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from decisis.api.graphql.endpoint import graphql_endpoint
from decisis.api.middleware import OwnSiteOnly, RequestIds
from decisis.api.rest.openapi import openapi_endpoint
from decisis.api.rest.routes import OPERATIONS
from decisis.api.services import Readiness
from decisis.errors import Unavailable

_PING_SECONDS = 2


def create_app(readiness: Readiness, allowed_hosts: Iterable[str] = (), routes: Iterable[Route] = ()) -> Starlette:
    app = Starlette(
        routes=[
            Route("/graphql", graphql_endpoint, methods=["GET", "POST"]),
            *(Route(operation.path, operation.endpoint, methods=["POST"]) for operation in OPERATIONS),
            Route("/openapi.json", openapi_endpoint),
            Route("/healthz", healthz),
            Route("/readyz", readyz),
            Route("/", index),
            *routes,
        ],
        middleware=[Middleware(RequestIds), Middleware(OwnSiteOnly, allowed_hosts)],
    )
    app.state.readiness = readiness
    return app


async def index(request: Request) -> Response:
    return PlainTextResponse("This is Decisis. Send GraphQL to /graphql, or run `decisis --help`.\n")


async def healthz(request: Request) -> Response:
    return JSONResponse({"status": "alive"})


async def readyz(request: Request) -> Response:
    readiness: Readiness = request.app.state.readiness
    if readiness.services is None:
        return _not_ready("starting", str(readiness.step))
    try:
        async with asyncio.timeout(_PING_SECONDS):
            await readiness.services.database.read("store/ping")
    except (Unavailable, TimeoutError):
        return _not_ready("unavailable", "Waiting for Neo4j")
    return JSONResponse({"status": "ready"})


def _not_ready(status: str, detail: str) -> Response:
    return JSONResponse({"status": status, "detail": detail}, 503, {"Retry-After": "1"})
