"""Serves the operations over HTTP. Whatever goes wrong, the answer is an error, and never an allowed tool."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import get_type_hints

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from decisis.core.policy import requests
from decisis.core.secrets.requests import screening
from decisis.model.enums import Role
from decisis.model.errors import (
    Conflict,
    DecisisError,
    Deleted,
    Forbidden,
    RateLimited,
    Refusal,
    RuleUnreadable,
    Unauthorized,
    Unavailable,
)
from decisis.server.authentication import authenticate, headers_for
from decisis.server.request_body import body_of, json_in
from decisis.server.rest import handlers
from decisis.server.rest.handlers import Call, Failure
from decisis.server.rest.responses import Head

logger = logging.getLogger(__name__)

# An agent waits for this answer before each step, so a database that hangs counts as unavailable.
_SECONDS = 10
_FAILURES: dict[type[DecisisError], tuple[int, str]] = {
    Unauthorized: (401, "unauthorized"),
    Forbidden: (403, "forbidden"),
    Conflict: (409, "idempotency_conflict"),
    Deleted: (409, "idempotency_conflict"),
    RuleUnreadable: (503, "rule_unreadable"),
    Unavailable: (503, "unavailable"),
}


@dataclass(frozen=True)
class Operation:
    path: str
    handler: Callable[..., Awaitable[Head]]
    """It takes the call, and the request of the type that it declares."""
    role: Role

    @property
    def writes(self) -> bool:
        return self.role is not Role.READ

    @cached_property
    def request(self) -> type[requests.Request]:
        declared: type[requests.Request] = get_type_hints(self.handler)["request"]
        return declared

    @cached_property
    def answer(self) -> type[Head]:
        declared: type[Head] = get_type_hints(self.handler)["return"]
        return declared

    async def endpoint(self, request: Request) -> Response:
        try:
            return JSONResponse(await self._answer(request))
        except Failure as failure:
            return JSONResponse(failure.answer, failure.status)
        except DecisisError as error:
            return failure_response(error)
        except TimeoutError:
            return failure_response(Unavailable(f"The database did not answer in {_SECONDS} s. Try again shortly."))
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception:
            logger.exception("Request %s failed unexpectedly", request.state.id)
            message = f"Something went wrong in the service. Its log has the cause, under request {request.state.id}."
            return failure_response(DecisisError(message))

    async def _answer(self, request: Request) -> Head:
        services, principal = await authenticate(request)
        principal.require(self.role, self.path)
        asked = self.request.read(json_in(await body_of(request)))
        if asked.tenant_id not in (None, "default", principal.tenant):
            raise Forbidden("tenant_id is not the tenant of this caller. Leave it out.")
        database = services.database.for_tenant(principal.tenant, principal.signature)
        call = Call(services, database, request.state.id, request.headers.get("idempotency-key"))
        async with asyncio.timeout(_SECONDS):
            await services.rates.spend(principal, writes=self.writes)
            await database.catch_up()
            with screening(database):
                return await self.handler(call, asked)


def failure_response(error: DecisisError) -> Response:
    if isinstance(error, RateLimited):
        details = {"retry_after_ms": math.ceil(error.retry_after * 1000)}
        code = "rate_limited_write" if error.writes else "rate_limited_recall"
        limited = {"error": code, "message": str(error), "details": details}
        return JSONResponse(limited, 429, headers_for(429, error.retry_after))
    fallback = (400, "invalid_request") if isinstance(error, Refusal) else (500, "internal_error")
    status, code = next((_FAILURES[kind] for kind in type(error).__mro__ if kind in _FAILURES), fallback)
    answer: dict[str, object] = {"error": code, "message": str(error)}
    if isinstance(error, Refusal) and status == 400:
        answer["issues"] = [{"path": ".".join(fault.field), "message": str(fault)} for fault in error.faults]
    return JSONResponse(answer, status, headers_for(status))


OPERATIONS = [
    Operation("/v1/memory/tools/select", handlers.select_tool, Role.PROPOSE),
    # Feedback moves the rules' scores, and so which of them wins.
    Operation("/v1/memory/tools/feedback", handlers.feedback, Role.WRITE),
    Operation("/v1/memory/tools/decision", handlers.decision, Role.READ),
    Operation("/v1/memory/tools/run", handlers.run, Role.READ),
    Operation("/v1/memory/rules/evaluate", handlers.evaluate_rules, Role.READ),
]
