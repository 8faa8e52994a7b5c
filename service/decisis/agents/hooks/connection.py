"""The hook's own small GraphQL client. The usual one takes longer to import than a hook may run, and it waits."""

import json
import os
import socket
import sys
import time
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote, urlsplit

from decisis.model.errors import SetupError, Unavailable
from decisis.model.home import Home

if TYPE_CHECKING:
    from decisis.client.documents import Operation

Result = TypeVar("Result")

# A service that was asked to start has announced its address by then.
_START_SECONDS = 10


class Starting(Exception):
    """The local service is not ready yet, which is no fault."""


def ask(home: Home, operation: "Operation[Result]", **variables: object) -> Result:
    """Sends one request, and never follows a redirect."""
    named = os.environ.get("DECISIS_URL", "").rstrip("/").removesuffix("/graphql")
    url = named or _local_url(home)
    key = os.environ.get("DECISIS_API_KEY", "").strip() or (home.owner_token() if home.serves(url) else None)
    request = json.dumps({"query": operation, "variables": variables}, ensure_ascii=False).encode(errors="replace")
    try:
        post = _post if named else _post_locally
        status, body = post(url, key, request)
    except OSError:
        if named:
            raise Unavailable("The service gave no answer. Check that it runs, and DECISIS_URL.") from None
        raise _start(home) from None
    if status == 503 and not named:
        raise Starting
    answer = json.loads(body) if status == 200 else {}
    if answer.get("errors") or not answer.get("data"):
        # The service's message could quote the prompt, so it is not passed on.
        advice = "Check DECISIS_API_KEY" if status in (401, 403) else "Run `decisis status` to check it and its version"
        raise SetupError(f"The service refused the request (HTTP {status}). {advice}.")
    data: Result = answer["data"]
    return data


def _local_url(home: Home) -> str:
    """A service that was killed leaves its address behind, and another program may have that port by now."""
    if address := home.address():
        try:
            if sys.platform != "win32":  # There, signal 0 is Ctrl+C.
                os.kill(address.pid, 0)
        except OSError:
            raise _start(home) from None
        return address.url
    raise _start(home)


def _start(home: Home) -> Starting:
    """Leaves the start to `decisis status`, in a process that holds none of the agent's pipes open."""
    import subprocess

    if not home.last_start.exists() or not 0 <= time.time() - home.last_start.stat().st_mtime < _START_SECONDS:
        home.last_start.touch(mode=0o600)
        subprocess.Popen(
            [sys.executable, "-P", "-m", "decisis", "status"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    return Starting()


def _post_locally(url: str, key: str | None, body: bytes) -> tuple[int, bytes]:
    """Importing urllib would take a third of the hook's time. Our own service answers HTTP/1.0 whole, and hangs up."""
    parts = urlsplit(url)
    if parts.scheme != "http" or not (key or "").isprintable():
        return _post(url, key, body)
    headers = [f"host: {parts.netloc}", "content-type: application/json", f"content-length: {len(body)}"]
    head = "\r\n".join(["POST /graphql HTTP/1.0", *headers, *([f"x-api-key: {key}"] if key else []), "", ""])
    with socket.socket(socket.AF_INET6 if ":" in (host := parts.hostname or "") else socket.AF_INET) as server:
        # Unlike create_connection, this loads no codec for international names.
        server.connect((host, parts.port or 80))
        server.sendall(head.encode() + body)
        with server.makefile("rb") as answer:
            status_and_headers, _, content = answer.read().partition(b"\r\n\r\n")
    if not status_and_headers:
        raise ConnectionResetError
    return int(status_and_headers.split()[1]), content


def _post(url: str, key: str | None, body: bytes) -> tuple[int, bytes]:
    import base64
    import urllib.request

    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise SetupError("DECISIS_URL must begin with http:// or https://.")
    headers = {"content-type": "application/json"}
    login, _, host = parts.netloc.rpartition("@")
    if login:
        headers["authorization"] = f"Basic {base64.b64encode(unquote(login).encode()).decode()}"
    if key:
        headers["x-api-key"] = key
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.HTTPSHandler() if parts.scheme == "https" else urllib.request.HTTPHandler())
    if parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        opener.add_handler(urllib.request.ProxyHandler())
    with opener.open(urllib.request.Request(f"{parts.scheme}://{host}{parts.path}/graphql", body, headers)) as response:
        return response.status, response.read()
