"""Sends GraphQL to the service, and sends it again while the service is briefly away."""

import json
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2

from decisis.client.answers import data_of
from decisis.errors import Invalid, SetupError, Unavailable

TIMEOUT = httpx2.Timeout(45, connect=5)
PATIENCE_SECONDS = 30
# Where nothing has ever answered, the address is more likely wrong than the service restarting.
_FIRST_CONTACT_SECONDS = 1


def http_options(url: str) -> dict[str, Any]:
    """A proxy from the environment cannot reach our loopback port, and loading certificates takes time."""
    parts = urlsplit(url)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1") and parts.scheme == "http"
    return {"timeout": TIMEOUT, "trust_env": not is_local, "verify": not is_local}


class Connection:
    """Every request has to be safe to repeat: give what it creates an id."""

    def __init__(self, locate: Callable[[], str]) -> None:
        """`locate` gives the service's address, and is asked again when that stops answering."""
        self._locate = locate
        self._url: str | None = None
        self._http: httpx2.Client | None = None
        self._has_answered = False

    @property
    def url(self) -> str:
        """Found on first use, so that a command which fails before that starts no service."""
        if self._url is None:
            self._url = self._locate()
        return self._url

    def execute(self, query: str, /, **variables: Any) -> dict[str, Any]:
        body = _encoded(query, variables)
        self._http = http = self._http or _client(self.url)
        began, pause = time.monotonic(), 0.05
        while True:
            try:
                return self._send(http, body)
            except Unavailable:
                if time.monotonic() - began > (PATIENCE_SECONDS if self._has_answered else _FIRST_CONTACT_SECONDS):
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 1)
            self._url = self._locate()

    def close(self) -> None:
        if self._http is not None:
            self._http.close()

    def _send(self, http: httpx2.Client, body: bytes) -> dict[str, Any]:
        try:
            response = http.post(f"{self.url}/graphql", content=body, headers={"content-type": "application/json"})
        except (httpx2.InvalidURL, UnicodeError) as error:
            raise SetupError(f"DECISIS_URL is not an address: {error}.") from None
        except httpx2.RequestError as error:
            where = urlsplit(self.url).netloc.rpartition("@")[2]
            reason = str(error).rstrip(".") or type(error).__name__
            raise Unavailable(
                f"No answer from {where}: {reason}. Check that the service runs, and DECISIS_URL."
            ) from None
        self._has_answered = True
        return data_of(response)


def _client(url: str) -> httpx2.Client:
    try:
        return httpx2.Client(**http_options(url))
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise SetupError(
            f"The proxy or certificates of this environment cannot be used: {str(error).rstrip('.')}. "
            "Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def _encoded(query: str, variables: dict[str, Any]) -> bytes:
    """Python keeps the bytes of an argument or a folder's name that are not UTF-8 as halves of surrogate pairs."""
    text = json.dumps({"query": query, "variables": variables}, ensure_ascii=False)
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        before, after = text[: error.start].rpartition('"')[2], text[error.start :].partition('"')[0]
        raise Invalid(
            f'"{before[-30:]}{after[:30]}" is not UTF-8 text. Convert it, or set your terminal to UTF-8.'
        ) from None
