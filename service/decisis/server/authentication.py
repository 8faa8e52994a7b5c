"""Authenticates HTTP requests for every endpoint, and maps errors to HTTP statuses."""

import math
import re
from collections.abc import Mapping
from functools import partial
from urllib.parse import unquote

from starlette.requests import HTTPConnection

from decisis.core.auth.authenticator import Principal
from decisis.model.enums import Role
from decisis.model.errors import DecisisError, Forbidden, Invalid, RateLimited, Refusal, Unauthorized, Unavailable
from decisis.server.peers import Peer
from decisis.server.services import Readiness, Services

TENANT_HEADER = "decisis-tenant"
ROLE_HEADER = "decisis-role"
STATUSES = {Unauthorized.code: 401, Forbidden.code: 403, RateLimited.code: 429, Unavailable.code: 503}
_FORWARDING = re.compile(r"via|(x-)?(original-)?forwarded.*|.*-(real|client|connecting)-ip|x-envoy-.*|tailscale-.*")
_LOOPBACK_HOST = re.compile(r"(?:localhost|127(?:\.\d+){3}|\[::1\])(?::(\d+))?", re.IGNORECASE)


async def authenticate(
    request: HTTPConnection,
    secret: str | None = None,
    *,
    even_if_stale: bool = False,
    headers: Mapping[str, str] | None = None,
) -> tuple[Services, Principal]:
    """`secret` is used if the headers hold no key. `headers`, in lower case, take the place of the request's own."""
    services = services_of(request)
    headers = request.headers if headers is None else headers
    scheme, _, token = headers.get("authorization", "").partition(" ")
    sent = headers.get("x-api-key") or (token if scheme.lower() == "bearer" else None) or secret or ""
    tenant = unquote(headers[TENANT_HEADER]) if TENANT_HEADER in headers else None
    principal = await services.authenticator.authenticate(
        sent.strip() or None, tenant, even_if_stale=even_if_stale, is_own_account=partial(_is_own_account, request)
    )
    if role := request.headers.get(ROLE_HEADER, "").strip().upper():
        if role not in Role.__members__:
            raise Invalid(f"The header Decisis-Role must be one of: {', '.join(Role).lower()}.")
        principal = principal.limited_to(Role(role))
    request.state.principal = principal
    return services, principal


def services_of(request: HTTPConnection) -> Services:
    readiness: Readiness = request.app.state.readiness
    if readiness.services is None:
        raise Unavailable(f"The service is starting: {readiness.step}. Send the same request again shortly.")
    return readiness.services


async def _is_own_account(request: HTTPConnection) -> bool:
    peer: Peer | None = getattr(request.state, "peer", None)
    return peer is not None and not _is_forwarded(request) and await peer.is_own_account()


def _is_forwarded(request: HTTPConnection) -> bool:
    """A proxy's connection is that of whoever runs it, and says nothing about the caller."""
    host = _LOOPBACK_HOST.fullmatch(request.headers.get("host", ""))
    return (
        host is None
        or (host[1] or "80") != str(request.scope["server"][1])
        or any(map(_FORWARDING.fullmatch, request.headers))
        # By default, nginx rewrites Host and adds no header of its own. This is its only trace.
        or (request.scope.get("http_version"), request.headers.get("connection")) == ("1.0", "close")
    )


def status_of(error: DecisisError) -> int:
    return STATUSES.get(error.code, 400 if isinstance(error, Refusal) else 500)


def headers_for(status: int, retry_after: float | None = None) -> Mapping[str, str]:
    if status == 401:
        return {"WWW-Authenticate": "Bearer"}
    return {"Retry-After": str(math.ceil(retry_after or 1))} if status in (429, 503) else {}
