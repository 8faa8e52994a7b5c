"""HTTP options and the retry policy of both connections."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import httpx2

from decisis.model.errors import Invalid, RateLimited, SetupError, Unavailable
from decisis.model.home import Home
from decisis.model.settings import Settings

Http = TypeVar("Http", httpx2.Client, httpx2.AsyncClient)

TIMEOUT = httpx2.Timeout(45, connect=5)
RETRY_SECONDS = 30
# Where nothing has ever answered, the address is more likely wrong than the service restarting.
_FIRST_CONTACT_SECONDS = 1
# Two windows of a rate limit.
_LIMITED_SECONDS = 125


class RetryPolicy:
    has_answered = False

    def for_one_request(self) -> Callable[[Unavailable], float]:
        """Returns a function that gives the next delay, or raises. Time counts from the first failure."""
        began, pause = None, 0.025

        def wait_after(failure: Unavailable) -> float:
            nonlocal began, pause
            began, pause = began or time.monotonic(), min(2 * pause, 1)
            waited = time.monotonic() - began
            if isinstance(failure, RateLimited) and waited + failure.retry_after <= _LIMITED_SECONDS:
                return failure.retry_after + pause / 2
            if isinstance(failure, RateLimited) or waited > (
                RETRY_SECONDS if self.has_answered else _FIRST_CONTACT_SECONDS
            ):
                raise failure
            return pause

        return wait_after


def _key_of(settings: Settings) -> str | None:
    """The owner's token goes only to the service that was found through the home."""
    if settings.api_key:
        return settings.api_key.get_secret_value().strip()
    return None if settings.url else Home(settings.home).owner_token()


def http_client(kind: type[Http], url: str, settings: Settings | None) -> Http:
    headers = {"content-type": "application/json"}
    if key := _key_of(settings) if settings else None:
        if not (key.isascii() and key.isprintable()):
            raise SetupError("The API key holds characters that no key has. Check DECISIS_API_KEY.")
        headers["authorization"] = f"Bearer {key}"
    try:
        # A proxy from the environment cannot reach our loopback port, and loading certificates takes time.
        parts = urlsplit(url)
        is_remote = parts.hostname not in ("localhost", "127.0.0.1", "::1") or parts.scheme != "http"
        return kind(headers=headers, timeout=TIMEOUT, trust_env=is_remote, verify=is_remote)
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise SetupError(
            f"The proxy or certificates of this environment cannot be used: {str(error).rstrip('.')}. "
            "Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


@contextmanager
def reaching(url: str) -> Iterator[None]:
    try:
        yield
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise SetupError(f"DECISIS_URL is not an address: {error}.") from None
    except httpx2.RequestError as error:
        where = urlsplit(url).netloc.rpartition("@")[2]
        reason = str(error).rstrip(".") or type(error).__name__
        raise Unavailable(f"No answer from {where}: {reason}. Check that the service runs, and DECISIS_URL.") from None


def encoded(query: str, variables: Mapping[str, object]) -> bytes:
    try:
        text = json.dumps({"query": query, "variables": variables}, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise Invalid(
            f"The request cannot be written as JSON: {error}. Use plain lists, dicts, text and numbers."
        ) from None
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        # Python keeps the bytes of an argument or a folder's name that are not UTF-8 as halves of surrogate pairs.
        before, after = text[: error.start].rpartition('"')[2], text[error.start :].partition('"')[0]
        raise Invalid(
            f'"{before[-30:]}{after[:30]}" is not UTF-8 text. Convert it, or set your terminal to UTF-8.'
        ) from None
