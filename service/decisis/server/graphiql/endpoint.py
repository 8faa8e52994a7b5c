"""Serves the page and its files. They hold no data, so they need no key."""

import asyncio
import html
import json
import logging
from importlib.resources import files
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from decisis.model.errors import DecisisError, SetupError, Unauthorized
from decisis.model.settings import Settings, read_settings
from decisis.server.authentication import authenticate
from decisis.server.graphiql.files import fetch_files

logger = logging.getLogger(__name__)

# The editor sets styles from script, and the style sheet embeds its fonts.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_OWN = files("decisis.server.graphiql")


def wants_page(request: Request) -> bool:
    is_browser = "text/html" in request.headers.get("accept", "").lower()
    return request.method in ("GET", "HEAD") and is_browser and "query" not in request.query_params


def examples() -> list[str]:
    """Each opens in a tab of its own."""
    return (_OWN / "examples.graphql").read_text(encoding="utf-8").strip().split("\n\n")


class GraphiQL:
    def __init__(self, settings: Settings | None) -> None:
        self._settings = settings
        self._fetching: asyncio.Task[dict[str, bytes] | None] | None = None

    async def page(self, request: Request) -> Response:
        if await self._files() is None:
            return _missing()
        try:
            await authenticate(request, even_if_stale=True)
            needs_key = False
        except DecisisError as error:
            needs_key = isinstance(error, Unauthorized)
        options = json.dumps({"examples": examples(), "needsKey": needs_key})
        page = Template((_OWN / "page.html").read_text(encoding="utf-8")).substitute(options=html.escape(options))
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY, "Vary": "Accept"})

    async def file(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name == "start.js":
            return Response((_OWN / name).read_bytes(), media_type="text/javascript")
        if not name.endswith((".js", ".css")):
            return PlainTextResponse("Not Found", 404)
        if (fetched := await self._files()) is None:
            return _missing()
        if name not in fetched:
            return PlainTextResponse("Not Found", 404)
        media_type = "text/css" if name.endswith(".css") else "text/javascript"
        return Response(fetched[name], media_type=media_type, headers={"Cache-Control": "max-age=3600"})

    async def _files(self) -> dict[str, bytes] | None:
        """Requests share one download. If it fails, the next request tries again."""
        if self._fetching is None or (self._fetching.done() and self._fetching.result() is None):
            self._fetching = asyncio.create_task(self._fetch())
        return await asyncio.shield(self._fetching)

    async def _fetch(self) -> dict[str, bytes] | None:
        try:
            return await fetch_files(self._settings or read_settings(), lambda step: None)
        except SetupError as error:
            # The message names folders and mirrors, which a visitor without a key should not learn.
            logger.warning("GraphiQL cannot be shown. %s", error)
            return None


def _missing() -> Response:
    return PlainTextResponse(
        "GraphiQL could not be downloaded from Maven Central, and the service's log says why. Run `decisis download` "
        "where there is a network, or set DECISIS_MAVEN_MIRROR. The API itself works without it.\n",
        503,
    )
