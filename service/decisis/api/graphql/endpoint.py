"""GraphQL over HTTP."""

import json
import re
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from decisis.api.graphql.context import Context
from decisis.api.graphql.execution import execute, failure
from decisis.api.services import Readiness
from decisis.errors import Invalid, TooLarge, Unavailable
from decisis.graph.model import DEFAULT_TENANT

REQUEST_BYTES = 4 * 1024 * 1024
_EXAMPLE = '{"query": "{ recentDecisions { id label } }"}'
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


async def graphql_endpoint(request: Request) -> Response:
    readiness: Readiness = request.app.state.readiness
    if readiness.services is None:
        starting = Unavailable(f"The service is starting: {readiness.step}. Send the same request again shortly.")
        return JSONResponse(failure(starting), 503, {"Retry-After": "1"})
    is_post = request.method == "POST"
    if is_post and not request.headers.get("content-type", "").lower().startswith("application/json"):
        return JSONResponse(failure(Invalid("Send the request with Content-Type: application/json.")), 415)
    try:
        query, variables, operation = _parts(_json(await _body(request)) if is_post else _from_address(request))
    except TooLarge as refusal:
        return JSONResponse(failure(refusal), 413)
    except Invalid as refusal:
        return JSONResponse(failure(refusal), 400)
    except ClientDisconnect:
        return Response(status_code=400)

    context = Context(readiness.services, DEFAULT_TENANT, request.state.id)
    return JSONResponse(await execute(context, query, variables, operation, may_write=is_post))


async def _body(request: Request) -> bytes:
    too_large = TooLarge(f"The request is larger than {REQUEST_BYTES // 2**20} MiB. Send it in parts.")
    if int(request.headers.get("content-length", 0)) > REQUEST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > REQUEST_BYTES:
            raise too_large
    return bytes(body)


def _from_address(request: Request) -> dict[str, Any]:
    given = request.query_params
    return {**given, "variables": _json(given.get("variables", "").encode() or b"null")}


def _json(body: bytes) -> Any:
    try:
        text = body.decode("utf-8-sig")
        parsed = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(parsed, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Invalid(
            "The request holds half of a surrogate pair, which is not text. Was an emoji cut in two?"
        ) from None
    except RecursionError:
        raise TooLarge("The request's JSON is nested too deeply.") from None
    except ValueError as error:
        raise Invalid(f"The request is not JSON in UTF-8: {error}.") from None
    return parsed


def _parts(request: Any) -> tuple[str, dict[str, Any] | None, str | None]:
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        raise Invalid(f"The request has no query. POST one JSON object, such as {_EXAMPLE}.")
    variables, operation = request.get("variables"), request.get("operationName")
    if not isinstance(variables, dict | None) or not isinstance(operation, str | None):
        raise Invalid("variables must be an object, and operationName a string.")
    return request["query"], variables, operation or None
