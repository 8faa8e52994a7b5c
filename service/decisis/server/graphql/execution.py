"""Runs one operation within the limits, and decides what a caller may see of an error."""

import asyncio
import inspect
import logging
from collections.abc import Mapping
from typing import NotRequired, TypedDict, TypeVar, cast

import graphql
from graphql import GraphQLError
from graphql.language import FormattedSourceLocation

from decisis.client.documents import Operation
from decisis.core.secrets.requests import screening
from decisis.model.error_codes import data_in
from decisis.model.errors import DecisisError, Invalid, RateLimited, Refusal, TooLarge, Unavailable
from decisis.model.limits import ANSWER_VALUES, PAGE_SIZE
from decisis.model.redactions import Redaction
from decisis.server.graphql.context import ASK_FOR_LESS, Context
from decisis.server.graphql.cost import estimate
from decisis.server.graphql.documents import checked_document
from decisis.server.graphql.executor import LimitedExecutor
from decisis.server.graphql.permissions import authorize
from decisis.server.graphql.schema import schema

logger = logging.getLogger(__name__)

REQUEST_SECONDS = 30
NEEDS_POST = "Send a mutation with POST."
_NEEDS_WEBSOCKET = "A subscription needs a WebSocket to /graphql, with the protocol graphql-transport-ws."
_MESSAGE_LENGTH = 1_000
# At the root of a request. Our own clients ask about this many nodes at a time.
_USUAL_FIELDS = 50
# More than the longest input, and more than fit into a JSON value.
_OBJECTS_IN_A_LIST = 12_000


T = TypeVar("T")


class Extensions(TypedDict):
    code: str
    field: NotRequired[list[str]]
    retryAfter: NotRequired[float]
    details: NotRequired[Mapping[str, object]]
    requestId: NotRequired[str]


class Fault(TypedDict):
    message: str
    locations: NotRequired[list[FormattedSourceLocation]]
    path: NotRequired[list[str | int]]
    extensions: Extensions


class Answer(TypedDict, total=False):
    data: dict[str, object] | None
    errors: list[Fault]
    extensions: dict[str, list[Redaction]]


class _NotStarted(TooLarge):
    pass


async def result_of(context: Context, operation: Operation[T], /, **variables: object) -> T:
    """For a client within the service. It raises for an error, and for a mutation's `userErrors`."""
    return cast(T, data_in(dict(await execute(context, operation, variables))))


async def execute(
    context: Context,
    query: str,
    variables: dict[str, object] | None = None,
    operation: str | None = None,
    *,
    may_write: bool = True,
) -> Answer:
    """Returns the JSON response, and never raises."""
    writes, fields = False, 1
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            document, size, errors = await checked_document(query, context.principal.tenant)
            if document is None:
                return {"errors": [_shown(error, context) for error in errors]}
            chosen = graphql.get_operation_ast(document, operation)
            writes = chosen is not None and chosen.operation is graphql.OperationType.MUTATION
            if writes and not may_write:
                raise Invalid(NEEDS_POST)
            if chosen is not None and chosen.operation is graphql.OperationType.SUBSCRIPTION:
                raise Invalid(_NEEDS_WEBSOCKET)
            fields = await admit(context, document, size, chosen, variables)
            with screening(context.database) as screened:
                result = await run(context, document, variables, operation)
        if writes:
            context.services.search.indexer.note_write()
        context.check_limits()
    except _NotStarted as error:
        return failure(error)
    except (TimeoutError, TooLarge) as error:
        try:
            await context.services.authenticator.refresh()
        except Unavailable as outage:
            return failure(outage)
        cause = error if isinstance(error, TooLarge) else out_of_time(context, fields)
        return failure(type(cause)(f"{cause} Its mutations may have been stored.") if writes else cause)
    except DecisisError as error:
        return failure(error)
    except Exception as error:
        return {"errors": [masked(error, context)]}
    answer = answer_of(result, context)
    if writes and screened.redactions:
        answer["extensions"] = {"redactions": screened.redactions}
    return answer


def out_of_time(context: Context, fields: int = 1) -> TooLarge | Unavailable:
    """A request of the usual size needs a small part of the limit, so something else has held it up."""
    if fields > _USUAL_FIELDS or context.is_large:
        return TooLarge(f"The request took more than {REQUEST_SECONDS} s. Ask for less.")
    return Unavailable(
        f"The service is busy, and did not finish within {REQUEST_SECONDS} s. Send the same request again shortly."
    )


async def run(
    context: Context,
    document: graphql.DocumentNode,
    variables: dict[str, object] | None,
    name: str | None,
    root: object = None,
) -> graphql.ExecutionResult:
    pending = graphql.execute(schema, document, root, context, variables, name, executor_class=LimitedExecutor)
    return await pending if inspect.isawaitable(pending) else pending


async def admit(
    context: Context,
    document: graphql.DocumentNode,
    size: int,
    chosen: graphql.OperationDefinitionNode | None,
    variables: dict[str, object] | None,
) -> int:
    """Checks an operation's cost, role and rate limit, and returns the number of its fields at the root."""
    writes = chosen is not None and chosen.operation is graphql.OperationType.MUTATION
    _check_lists(variables or {})
    # A short document cannot pass the limit with any page, so the usual request needs no estimate.
    if chosen and size * PAGE_SIZE > ANSWER_VALUES:
        _check_cost(estimate(document, chosen, variables or {}))
    fields = authorize(context.principal, document, chosen) if chosen else 1
    await context.services.rates.spend(context.principal, writes=writes, count=fields)
    if not writes:
        await context.database.catch_up()
    return fields


def answer_of(result: graphql.ExecutionResult, context: Context) -> Answer:
    if not result.errors:
        return {"data": result.data}
    return {"data": result.data, "errors": [_shown(error, context) for error in result.errors]}


def _check_cost(values: int) -> None:
    if values > ANSWER_VALUES:
        raise _NotStarted(
            f"The query asks for {values:,} values, counting its fields times its rows, "
            f"and the limit is {ANSWER_VALUES:,}. {ASK_FOR_LESS}"
        )


def _check_lists(variables: dict[str, object]) -> None:
    """GraphQL would take seconds to convert the objects of a huge list, before any resolver could refuse it."""
    for name, value in variables.items():
        if (
            isinstance(value, list)
            and len(value) > _OBJECTS_IN_A_LIST
            and all(isinstance(one, dict) and one for one in value)
        ):
            raise _NotStarted(
                f"{name[:100]} has {len(value):,} items, and no list takes more than 5,000. Send them in parts."
            )


def failure(error: DecisisError) -> Answer:
    """The response to a wholly failed request."""
    return {"errors": [_expected(error)]}


def _expected(error: DecisisError) -> Fault:
    extensions = Extensions(code=error.code)
    if isinstance(error, Refusal) and error.field:
        extensions["field"] = error.field
    if isinstance(error, RateLimited):
        extensions["retryAfter"] = round(error.retry_after, 3)
    if isinstance(error, Refusal) and error.details:
        extensions["details"] = error.details
    return {"message": str(error), "extensions": extensions}


def _shown(error: GraphQLError, context: Context) -> Fault:
    cause = error.original_error
    if isinstance(cause, DecisisError):
        return {**error.formatted, **_expected(cause)}
    # An error without a path arose before any resolver ran: in the syntax, the validation or the variables.
    if error.path is None or isinstance(cause, GraphQLError):
        return {**error.formatted, **_expected(Invalid(_shortened(error.message)))}
    return {**error.formatted, **masked(cause or error, context)}


def masked(error: BaseException, context: Context) -> Fault:
    logger.error("Request %s failed unexpectedly", context.request_id, exc_info=error)
    return {
        "message": f"Something went wrong in the service. Its log has the cause, under request {context.request_id}.",
        "extensions": {"code": DecisisError.code, "requestId": context.request_id},
    }


def _shortened(message: str) -> str:
    """GraphQL's own messages quote the input, which may be megabytes."""
    half = _MESSAGE_LENGTH // 2
    return message if len(message) <= _MESSAGE_LENGTH else f"{message[:half]} ... {message[-half:]}"
