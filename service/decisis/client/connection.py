"""The blocking GraphQL connection, which retries during short outages."""

import copy
import time
from collections.abc import Callable
from typing import TypeVar, cast
from urllib.parse import quote

import httpx2

from decisis.client.documents import Operation
from decisis.client.responses import data_of
from decisis.client.transport import TIMEOUT, RetryPolicy, encoded, http_client, reaching
from decisis.model.errors import Unavailable
from decisis.model.settings import Settings

T = TypeVar("T")


class Connection:
    """Requests must be idempotent: give new nodes an id."""

    def __init__(
        self,
        locate: Callable[[], str],
        settings: Settings | None = None,
        *,
        before_request: Callable[[], object] = lambda: None,
        retries: bool = True,
        timeout: httpx2.Timeout | float = TIMEOUT,
    ) -> None:
        """`locate` gives the service's address, and is asked again when that stops answering."""
        self._locate, self._settings = locate, settings
        self._before_request, self._retries, self._timeout = before_request, retries, timeout
        self._url: str | None = None
        self._http: httpx2.Client | None = None
        self._retry_policy = RetryPolicy()
        self.tenant: str | None = None
        """The tenant to act in. Only the owner can choose it."""
        self.mutations = 0
        """How many it has sent."""

    def in_tenant(self, tenant: str) -> "Connection":
        """The new connection shares this one's sockets, if it has any."""
        other = copy.copy(self)
        other.tenant = tenant
        return other

    @property
    def url(self) -> str:
        """Found on first use, so that a command which fails before that starts no service."""
        self._url = url = self._url or self._locate()
        return url

    def execute(self, query: Operation[T], /, **variables: object) -> T:
        body = encoded(query, variables)
        wait_after = self._retry_policy.for_one_request()
        self.mutations += query.startswith("mutation")
        is_repeat = False
        headers = None if self.tenant is None else {"decisis-tenant": quote(self.tenant, errors="replace")}
        while True:
            url = self.url
            self._before_request()
            self._http = http = self._http or http_client(httpx2.Client, url, self._settings)
            try:
                with reaching(url):
                    response = http.post(f"{url}/graphql", content=body, headers=headers, timeout=self._timeout)
                self._retry_policy.has_answered = True
                return cast(T, data_of(response, query, is_repeat=is_repeat))
            except Unavailable as failure:
                self._url = None
                if not self._retries:
                    raise
                pause, is_repeat = wait_after(failure), True
            time.sleep(pause)

    def close(self) -> None:
        http, self._http = self._http, None
        if http is not None:
            http.close()
