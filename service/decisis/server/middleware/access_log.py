"""Gives each request an id, logs it, and counts it in the metrics."""

import logging
import re
import time
import uuid

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from decisis.server import metrics
from decisis.server.logs import REQUEST_ID

logger = logging.getLogger("decisis.requests")

_SAFE_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_PROBES = ("/healthz", "/readyz")


class AccessLog:
    """Puts the id in `request.state.id` and the `X-Request-Id` header. A caller's own id is kept if it is safe."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        sent = Headers(scope=scope).get("x-request-id", "")
        id = sent if _SAFE_REQUEST_ID.fullmatch(sent) else uuid.uuid4().hex
        scope.setdefault("state", {})["id"] = id
        REQUEST_ID.set(id)
        began, status = time.perf_counter(), 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                ours = [(b"x-request-id", id.encode()), (b"x-content-type-options", b"nosniff")]
                status, message = message["status"], {**message, "headers": [*message.get("headers", ()), *ours]}
            await send(message)

        try:
            return await self.app(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - began)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """Records the route's pattern, since a path or a query may hold what a user wrote."""
    route = getattr(scope.get("route"), "path", "other")
    metrics.REQUESTS.labels(route, status).inc()
    metrics.SECONDS.labels(route).observe(seconds)
    if route not in _PROBES and logger.isEnabledFor(logging.INFO):
        fields = {"method": scope["method"], "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        if principal := scope["state"].get("principal"):
            fields |= {"tenant": principal.tenant, "key_id": (principal.signature or {}).get("id")}
        logger.info("Request", extra={"fields": fields})
