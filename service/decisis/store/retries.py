"""Retries what is safe to retry, and translates Neo4j's other failures into ours."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from neo4j import exceptions
from neo4j.exceptions import DriverError, IncompleteCommit, Neo4jError

from decisis.model.errors import TooLarge, Unavailable

T = TypeVar("T")
logger = logging.getLogger(__name__)

_CONTENTION_SECONDS = 10
# By default, a cluster notices the loss of its leader within 23 s, and a round of voting takes up to 6 s.
_ELECTION_SECONDS = 29
# These mean that a concurrent transaction won. A retry sees what that one wrote.
_CONFLICT_CODES = {
    "Neo.TransientError.Transaction.DeadlockDetected",
    "Neo.TransientError.Transaction.Outdated",
    "Neo.ClientError.Schema.ConstraintValidationFailed",
    "Neo.ClientError.Statement.EntityNotFound",
}
# A cluster of which no member answers raises none of these, and so is an outage at once.
_NO_LEADER = (
    exceptions.NotALeader,
    exceptions.ForbiddenOnReadOnlyDatabase,
    exceptions.SessionExpired,
    exceptions.WriteServiceUnavailable,
)


class ShortOfMemory(Unavailable):
    """The memory that all transactions share is used up, by this one or by others."""


async def with_retries(attempt: Callable[[], Awaitable[T]], *, is_routed: bool = False) -> T:
    """The driver's own retries begin with a second's wait and go on for thirty, too slow for a request."""
    began = time.monotonic()
    pause = 0.005
    reconnected = False
    while True:
        try:
            return await _translating_socket_errors(attempt)
        except (Neo4jError, DriverError) as error:
            code = (error.code or "") if isinstance(error, Neo4jError) else ""
            if time.monotonic() - began < _seconds_to_retry(error, code, is_routed=is_routed):
                await asyncio.sleep(random.uniform(0, pause))
                pause = min(pause * 2, 0.25 if code in _CONFLICT_CODES else 1)
            elif shortage := _shortage(code):
                raise shortage from error
            elif not _is_outage(error, code):
                raise
            elif reconnected or isinstance(error, IncompleteCommit):
                logger.warning("Neo4j is not answering: %s", error)
                raise Unavailable("The database is not answering. Send the same request again shortly.") from error
            else:
                # A pooled connection may have outlived a restart of Neo4j.
                reconnected = True


def too_much_memory() -> TooLarge:
    return TooLarge("The request needs more memory than the database has for it. Ask for less.")


def _seconds_to_retry(error: Neo4jError | DriverError, code: str, *, is_routed: bool) -> float:
    if code in _CONFLICT_CODES:
        return _CONTENTION_SECONDS
    has_no_leader = isinstance(error, _NO_LEADER) or code.endswith((".LeaderSwitch", ".ReplicationFailure"))
    return _ELECTION_SECONDS if is_routed and has_no_leader else 0


def _shortage(code: str) -> Unavailable | TooLarge | None:
    if code.endswith((".TransactionOutOfMemoryError", ".TransactionMemoryLimit")):
        return too_much_memory()
    if "OutOfMemory" in code:
        return ShortOfMemory("The database is short of memory. Send the same request again shortly.")
    # A statement's input and answer are limited, so it is slow only if the machine is busy or it waits for a lock.
    if "TimedOut" in code or "LockAcquisitionTimeout" in code:
        return Unavailable("The database is busy, and did not finish in time. Send the same request again shortly.")
    return None


async def _translating_socket_errors(attempt: Callable[[], Awaitable[T]]) -> T:
    """The driver does not wrap every socket error, and uvloop raises a plain RuntimeError for a closed socket."""
    try:
        return await attempt()
    except (ConnectionError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "the handler is closed" not in str(error):
            raise
        raise exceptions.ServiceUnavailable("The connection was lost.") from error


def _is_outage(error: Neo4jError | DriverError, code: str) -> bool:
    return (
        error.is_retryable()
        or isinstance(error, IncompleteCommit | exceptions.ConnectionAcquisitionTimeoutError)
        or code.endswith((".Terminated", ".LockClientStopped", ".DatabaseNotFound"))
        # The transaction could not begin or commit, for example because the disk is full.
        or code.startswith("Neo.DatabaseError.Transaction.")
    )
