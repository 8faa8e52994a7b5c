"""GraphQL over HTTP."""

from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from decisis.api.bodies import body_of, json_in
from decisis.api.graphql.context import Context
from decisis.api.graphql.execution import execute, failure
from decisis.api.services import Readiness
from decisis.errors import Invalid, TooLarge, Unavailable
from decisis.graph.model import DEFAULT_TENANT

_EXAMPLE = '{"query": "{ recentDecisions { id label } }"}'


async def graphql_endpoint(request: Request) -> Response:
    readiness: Readiness = request.app.state.readiness
    if readiness.services is None:
        starting = Unavailable(f"The service is starting: {readiness.step}. Send the same request again shortly.")
        return JSONResponse(failure(starting), 503, {"Retry-After": "1"})
    is_post = request.method == "POST"
    if is_post and not request.headers.get("content-type", "").lower().startswith("application/json"):
        return JSONResponse(failure(Invalid("Send the request with Content-Type: application/json.")), 415)
    try:
        query, variables, operation = _parts(json_in(await body_of(request)) if is_post else _from_address(request))
    except TooLarge as refusal:
        return JSONResponse(failure(refusal), 413)
    except Invalid as refusal:
        return JSONResponse(failure(refusal), 400)
    except ClientDisconnect:
        return Response(status_code=400)

    context = Context(readiness.services, DEFAULT_TENANT, request.state.id)
    return JSONResponse(await execute(context, query, variables, operation, may_write=is_post))


def _from_address(request: Request) -> dict[str, Any]:
    given = request.query_params
    return {**given, "variables": json_in(given.get("variables", "").encode() or b"null")}


def _parts(request: Any) -> tuple[str, dict[str, Any] | None, str | None]:
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        raise Invalid(f"The request has no query. POST one JSON object, such as {_EXAMPLE}.")
    variables, operation = request.get("variables"), request.get("operationName")
    if not isinstance(variables, dict | None) or not isinstance(operation, str | None):
        raise Invalid("variables must be an object, and operationName a string.")
    return request["query"], variables, operation or None
