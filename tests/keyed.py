"""Fixtures for a service that has keys."""

import asyncio
from dataclasses import replace

import httpx2
import pytest
from starlette.routing import Route

from decisis.access.gate import Gate
from decisis.access.keys import create_key
from decisis.api.app import create_app
from decisis.api.services import Readiness
from decisis.server.late_door import LateMcpDoor
from decisis.vocabulary import Role
from decisis.web.routes import web_routes


@pytest.fixture
async def guarded(services):
    """Services with a gate of their own. Keys close the whole database, so they are taken out of it afterwards."""
    yield replace(services, gate=Gate(services.database, "owners-token"))
    async with services.database.session() as session:
        await session.run("MATCH (n:DecisisKey|DecisisGuard) WHERE n:DecisisKey OR n.name = 'keys' DELETE n")


@pytest.fixture
async def http(guarded):
    """Every door."""
    readiness = Readiness(guarded)
    mcp = LateMcpDoor(readiness)
    opening = asyncio.create_task(mcp.keep_open())
    app = create_app(readiness, routes=[Route("/mcp", mcp, methods=["POST"]), *web_routes()])
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost") as client:
        client.routes = app.routes
        yield client
    opening.cancel()


@pytest.fixture
def key_for(guarded):
    async def make(tenant, role="ADMIN"):
        _, secret = await create_key(guarded.database.for_tenant(tenant), f"{role.lower()} key", Role(role))
        guarded.gate.forget()
        return {"x-api-key": secret}

    return make
