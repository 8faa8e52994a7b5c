"""What every request passes through."""

import re
import uuid
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_PORT = re.compile(r":\d+$")
_SAFE_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)


class RequestIds:
    """Gives each request an id, the caller's if it sent a plain one, as `request.state.id` and `X-Request-Id`."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        sent = Headers(scope=scope).get("x-request-id", "")
        id = sent if _SAFE_REQUEST_ID.fullmatch(sent) else uuid.uuid4().hex
        scope.setdefault("state", {})["id"] = id

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                ours = [(b"x-request-id", id.encode()), (b"x-content-type-options", b"nosniff")]
                message = {**message, "headers": [*message.get("headers", ()), *ours]}
            await send(message)

        return await self.app(scope, receive, send_with_id)


class OwnSiteOnly:
    """Keeps web pages out. One could post to a loopback port, or point a name of its own at it."""

    def __init__(self, app: ASGIApp, allowed_hosts: Iterable[str]) -> None:
        self.app = app
        self.hosts = {_PORT.sub("", host.lower()) for host in (*_LOOPBACK_NAMES, *allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        if _PORT.sub("", host) not in self.hosts and "*" not in self.hosts:
            return _forbidden(400, "This service does not answer to that Host. Add the name to DECISIS_ALLOWED_HOSTS.")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return _forbidden(
                403, "Requests from the pages of another site are refused. Call it from a server instead."
            )
        return None


def _forbidden(status: int, message: str) -> JSONResponse:
    return JSONResponse({"errors": [{"message": message, "extensions": {"code": "FORBIDDEN"}}]}, status)
