"""Opens the service's port."""

import errno
import os
import socket

from decisis.model.errors import SetupError
from decisis.model.settings import DEFAULT_PORT, Settings

_ANY_PORT = 0


def listen(settings: Settings) -> socket.socket:
    """Listens on the configured port. Without one, it tries the default port and then any free one."""
    try:
        family, _, _, _, address = socket.getaddrinfo(settings.host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise SetupError(f"{settings.host!r} is not an address of this machine. Check --host.") from None
    host = str(address[0])
    port = DEFAULT_PORT if settings.port is None else settings.port
    try:
        try:
            return _bound(family, host, port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE and settings.port is None:
                return _bound(family, host, _ANY_PORT)
            raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise SetupError(f"Cannot listen on port {port} of {host}: {reason}. Choose another with --port.") from None


def url_of(listener: socket.socket) -> str:
    """Returns the URL at which this machine reaches the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _bound(family: socket.AddressFamily, host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=family, backlog=1024)
    # Connections inherit this. Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
