"""Describes the routes in OpenAPI 3.1, from their request and response types."""

from functools import cache
from importlib.metadata import version

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from decisis.model.errors import DecisisError
from decisis.server.authentication import authenticate
from decisis.server.rest import handlers, responses
from decisis.server.rest.routes import OPERATIONS, Operation, failure_response

_ERRORS = {
    "400": "`invalid_request`, with `issues`; or `no_tools_allowed`, with the stored selection in `details`.",
    "401": "`unauthorized`: the service has keys, and got none that it knows.",
    "403": "`forbidden`: the key's role or tenant is another.",
    "429": "`rate_limited_recall` or `rate_limited_write`, with `Retry-After` and `details.retry_after_ms`.",
    "404": "`decision_not_found_in_scope` or `run_not_found_in_scope`.",
    "409": "`idempotency_conflict`: the key was used for another request.",
    "503": "`unavailable` while Neo4j is away, or `rule_unreadable`.",
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same key with the same request gives the stored answer, and stores nothing more.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 200},
}


async def openapi_endpoint(request: Request) -> Response:
    try:
        await authenticate(request)
    except DecisisError as error:
        return failure_response(error)
    return JSONResponse(description())


@cache
def description() -> dict[str, object]:
    types: list[type] = [responses.Error, *(type for one in OPERATIONS for type in (one.request, one.answer))]
    schemas, shared = TypeAdapter.json_schemas(
        [(type, "validation", TypeAdapter(type)) for type in types], ref_template="#/components/schemas/{model}"
    )

    def content(body: type) -> dict[str, object]:
        return {"content": {"application/json": {"schema": schemas[body, "validation"]}}}

    def described(operation: Operation) -> dict[str, object]:
        return {
            "operationId": operation.path.removeprefix("/v1/memory/").replace("/", "_"),
            "summary": operation.handler.__doc__,
            "parameters": [_IDEMPOTENCY_KEY] if operation.handler is handlers.select_tool else [],
            "requestBody": {"required": True, **content(operation.request)},
            "responses": {
                "200": {"description": "The answer.", **content(operation.answer)},
                **{status: {"description": text, **content(responses.Error)} for status, text in _ERRORS.items()},
            },
        }

    return {
        "openapi": "3.1.0",
        "info": {"title": "Decisis tool policy", "version": version("decisis")},
        "paths": {operation.path: {"post": described(operation)} for operation in OPERATIONS},
        "security": [{"header": []}, {"bearer": []}, {}],
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {
                "header": {"type": "apiKey", "in": "header", "name": "X-Api-Key"},
                "bearer": {"type": "http", "scheme": "bearer"},
            },
        },
    }
