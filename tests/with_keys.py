"""Fixtures for a service that has keys."""

import asyncio
from dataclasses import replace

import httpx2
import pytest
from starlette.routing import Route

from decisis.core.auth.authenticator import Authenticator
from decisis.core.auth.keys import create_key
from decisis.model.enums import Role
from decisis.server.app import create_app
from decisis.server.mcp.lazy_app import LazyMcpApp
from decisis.server.services import Readiness
from decisis.server.web.routes import web_routes

KEYS = "MATCH (n:DecisisKey|DecisisGuard) WHERE n:DecisisKey OR n.name = 'keys'"


@pytest.fixture
async def secured(services):
    """Services with an authenticator of their own. A key closes the whole database, so it is opened again afterwards."""
    async with services.database.session() as session:
        earlier = await (await session.run(f"{KEYS} RETURN n")).data()
    assert not earlier, "This Neo4j has keys, so it is not a disposable one. They are left as they are."
    yield replace(services, authenticator=Authenticator(services.database, "owners-token", is_open=True))
    async with services.database.session() as session:
        await session.run(f"{KEYS} DELETE n")


@pytest.fixture
async def http(secured):
    """A client of every endpoint."""
    readiness = Readiness(secured)
    mcp = LazyMcpApp(readiness)
    opening = asyncio.create_task(mcp.keep_open())
    app = create_app(readiness, routes=[Route("/mcp", mcp, methods=["POST"]), *web_routes()])
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost") as client:
        client.routes = app.routes
        yield client
    opening.cancel()


@pytest.fixture
def key_for(secured):
    async def make(tenant, role="ADMIN"):
        _, secret = await create_key(secured.database.for_tenant(tenant), f"{role.lower()} key", Role(role))
        secured.authenticator.forget()
        return {"x-api-key": secret}

    return make
