"""Limits the number of HTTP connections, and the time that a client may take to send a request or read events.

Uvicorn has no read timeout, and its own cap answers 503 to everybody while idle connections fill it.
"""

import asyncio
import sys
import time
from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from decisis.server.peers import Peer

CONNECTIONS = 2_000
HEADER_SECONDS = 10
HEADER_BYTES = 1024 * 1024
BODY_SECONDS = 60
# This covers the work, reading the answer, and the idle time that follows.
ANSWER_SECONDS = 300
MESSAGE_BYTES = 256 * 1024
SLOW_READER_SECONDS = 15
_OTHER_FILES = 1_000


def allow_enough_files() -> None:
    """The usual soft limit on open files is below the cap on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < (wanted := CONNECTIONS + _OTHER_FILES):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < wanted else wanted, hard))


class LimitedConnection(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None
    _waiting_since = 0.0
    _header_bytes: int | None = None
    """None unless a request's headers are being read."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Each request, and a WebSocket that takes the connection over, gets a copy of this as its state.
        self.app_state = {**self.app_state, "peer": Peer(transport)}
        self._allow(HEADER_SECONDS)
        if len(self.connections) > CONNECTIONS:
            # The one that has kept us waiting longest makes room. That is this one if all the others are being served.
            waiting = (one for one in self.connections if isinstance(one, LimitedConnection) and not one._is_served())
            min(waiting, key=lambda one: one._waiting_since)._drop(
                HTTPStatus.SERVICE_UNAVAILABLE, f"The service has {CONNECTIONS:,} connections. Try again shortly."
            )

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > HEADER_BYTES:
                self._drop(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request's headers are larger than 1 MiB.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._header_bytes = 0
        self._allow(HEADER_SECONDS)

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._header_bytes = None
        self._allow(BODY_SECONDS)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._allow(ANSWER_SECONDS)

    def handle_websocket_upgrade(self) -> None:
        if self._timer:
            self._timer.cancel()
        super().handle_websocket_upgrade()

    def _is_served(self) -> bool:
        is_running = self.cycle is not None and not self.cycle.more_body and not self.cycle.response_complete
        return is_running or self.transport.get_write_buffer_size() > 0

    def _allow(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._waiting_since = time.monotonic()
        self._timer = self.loop.call_later(
            seconds, self._drop, HTTPStatus.REQUEST_TIMEOUT, "The request did not arrive in time. Send it again."
        )

    def _drop(self, status: HTTPStatus, reason: str) -> None:
        is_unanswered = self.cycle is None or not self.cycle.response_started
        if (is_unanswered or self._header_bytes is not None) and not self.transport.is_closing():
            head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\ncontent-type: text/plain\r\n"
            self.transport.write(f"{head}content-length: {len(reason)}\r\n\r\n{reason}".encode())
        self.connections.discard(self)
        self.transport.abort()


class LimitedWebSocket(WebSocketsSansIOProtocol):
    """Drops a reader that leaves a message waiting. It could not be sent a closing frame either."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # Writing pauses as soon as the kernel's buffer is full, so that we hold one message at most.
        self.transport.set_write_buffer_limits(high=0)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._timer = self.loop.call_later(SLOW_READER_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._timer:
            self._timer.cancel()
