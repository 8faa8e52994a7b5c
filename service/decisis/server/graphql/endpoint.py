"""GraphQL over HTTP."""

import re

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from decisis.model.errors import DecisisError, Invalid, TooLarge
from decisis.server import metrics
from decisis.server.authentication import STATUSES, authenticate, headers_for, status_of
from decisis.server.graphiql.endpoint import GraphiQL, wants_page
from decisis.server.graphql.context import Context
from decisis.server.graphql.execution import NEEDS_POST, execute, failure
from decisis.server.request_body import body_of, json_in

_GRAPHQL_RESPONSE = "application/graphql-response+json"
_EXAMPLE = '{"query": "{ recentDecisions { id label } }"}'


async def graphql_endpoint(request: Request) -> Response:
    """A client that asks for the specification's media type gets its statuses too. Any other gets plain JSON."""
    if wants_page(request):
        graphiql: GraphiQL = request.app.state.graphiql
        return await graphiql.page(request)
    is_strict = _prefers_graphql_response(request.headers.get("accept", ""))
    response = await _respond(request, is_strict)
    response.headers.add_vary_header("Accept")
    if is_strict:
        response.headers["content-type"] = f"{_GRAPHQL_RESPONSE}; charset=utf-8"
    return response


async def _respond(request: Request, is_strict: bool) -> Response:
    try:
        services, principal = await authenticate(request)
    except DecisisError as error:
        return refusal_response(error)
    is_post = request.method == "POST"
    if is_post and not request.headers.get("content-type", "").lower().startswith("application/json"):
        return JSONResponse(failure(Invalid("Send the request with Content-Type: application/json.")), 415)
    try:
        query, variables, operation = request_parts(
            json_in(await body_of(request)) if is_post else _from_address(request)
        )
    except TooLarge as refusal:
        return JSONResponse(failure(refusal), 413)
    except Invalid as refusal:
        return JSONResponse(failure(refusal), 400)
    except ClientDisconnect:
        return Response(status_code=400)

    answer = await execute(
        Context(services, principal, request.state.id), query, variables, operation, may_write=is_post
    )
    faults = [error["extensions"] for error in answer.get("errors", ())]
    for code in {fault["code"] for fault in faults}:
        metrics.ERRORS.labels(code).inc()
    if answer == failure(Invalid(NEEDS_POST)):
        return JSONResponse(answer, 405, {"Allow": "POST"})
    # graphql-core gives null data for wrong variables or an unknown operation, although nothing was executed.
    if is_strict and answer.get("data") is None and not any("path" in error for error in answer["errors"]):
        answer.pop("data", None)
    status = 200 if "data" in answer else _status_without_data(faults[0]["code"], is_strict)
    return JSONResponse(answer, status, headers_for(status, faults[0].get("retryAfter") if faults else None))


def refusal_response(error: DecisisError) -> Response:
    return JSONResponse(failure(error), status_of(error), headers_for(status_of(error)))


def _status_without_data(code: str, is_strict: bool) -> int:
    if code in STATUSES or not is_strict:
        return STATUSES.get(code, 200)
    return 500 if code == DecisisError.code else 400


def _prefers_graphql_response(accept: str) -> bool:
    """A wildcard does not count, because clients that know only plain JSON send one."""
    weights = {}
    for item in accept.lower().split(","):
        weight = re.search(r";\s*q=([01](?:\.\d*)?)", item)
        weights[item.partition(";")[0].strip()] = float(weight[1]) if weight else 1.0
    wanted = weights.get(_GRAPHQL_RESPONSE, 0)
    return wanted > 0 and wanted >= weights.get("application/json", 0)


def _from_address(request: Request) -> dict[str, object]:
    given = request.query_params
    return {**given, "variables": json_in(given.get("variables", "").encode() or b"null")}


def request_parts(request: object) -> tuple[str, dict[str, object] | None, str | None]:
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        raise Invalid(f"The request has no query. POST one JSON object, such as {_EXAMPLE}.")
    variables, operation = request.get("variables"), request.get("operationName")
    if not isinstance(variables, dict | None) or not isinstance(operation, str | None):
        raise Invalid("variables must be an object, and operationName a string.")
    return request["query"], variables, operation or None
