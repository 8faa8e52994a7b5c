"""Serves the operations over HTTP. Whatever goes wrong, the answer is an error, and never an allowed tool."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from decisis.api.bodies import body_of, json_in
from decisis.api.rest import operations
from decisis.api.rest.operations import Call, Failure
from decisis.api.services import Readiness
from decisis.errors import Conflict, DecisisError, Deleted, Forbidden, Refusal, RuleUnreadable, Unavailable
from decisis.graph.model import DEFAULT_TENANT
from decisis.policy import requests

logger = logging.getLogger(__name__)

# An agent waits for this answer before each step, so a database that hangs counts as away.
_SECONDS = 10
_FAILURES: dict[type[DecisisError], tuple[int, str]] = {
    Forbidden: (403, "forbidden"),
    Conflict: (409, "idempotency_conflict"),
    Deleted: (409, "idempotency_conflict"),
    RuleUnreadable: (503, "rule_unreadable"),
    Unavailable: (503, "unavailable"),
}


@dataclass(frozen=True)
class Operation:
    path: str
    handler: Callable[[Call, Any], Awaitable[Mapping[str, Any]]]
    writes: bool

    @cached_property
    def request(self) -> type[requests.Request]:
        declared: type[requests.Request] = get_type_hints(self.handler)["request"]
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

    async def _answer(self, request: Request) -> Mapping[str, Any]:
        readiness: Readiness = request.app.state.readiness
        if readiness.services is None:
            raise Unavailable(f"The service is starting: {readiness.step}. Send the same request again shortly.")
        asked, tenant = self.request.read(json_in(await body_of(request))), DEFAULT_TENANT
        if asked.tenant_id not in (None, "default", tenant):
            raise Forbidden("tenant_id is not the tenant of this caller. Leave it out.")
        database = readiness.services.database.for_tenant(tenant)
        call = Call(readiness.services, database, request.state.id, request.headers.get("idempotency-key"))
        async with asyncio.timeout(_SECONDS):
            return await self.handler(call, asked)


def failure_response(error: DecisisError) -> Response:
    fallback = (400, "invalid_request") if isinstance(error, Refusal) else (500, "internal_error")
    status, code = _FAILURES.get(type(error), fallback)
    answer: dict[str, Any] = {"error": code, "message": str(error)}
    if isinstance(error, Refusal) and status == 400:
        answer["issues"] = [{"path": ".".join(fault.field), "message": str(fault)} for fault in error.faults]
    return JSONResponse(answer, status, {"Retry-After": "1"} if isinstance(error, Unavailable) else None)


OPERATIONS = [
    Operation("/v1/memory/tools/select", operations.select_tool, writes=True),
    Operation("/v1/memory/tools/feedback", operations.feedback, writes=True),
    Operation("/v1/memory/tools/decision", operations.decision, writes=False),
    Operation("/v1/memory/tools/run", operations.run, writes=False),
    Operation("/v1/memory/rules/evaluate", operations.evaluate_rules, writes=False),
]
