"""Finds the service of a home, and starts it in the background if need be."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx2

from decisis.client.transport import http_client
from decisis.model.errors import SetupError, Unavailable
from decisis.model.home import AlreadyRunning, Home
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings

_POLL_SECONDS = 0.1
_LOG_BYTES = 10 * 2**20
# This limits the wait for a service that is silent or has lost Neo4j. One that reports progress has no limit.
_STUCK_SECONDS = 90


def service_url(settings: Settings, report: Report, *, start: bool = True) -> str:
    """Returns DECISIS_URL, or else the address of this home's service once that takes requests."""
    if settings.url:
        return settings.url.removesuffix("/graphql")
    home = Home(settings.home)
    if start:
        home.prepare()
    child: subprocess.Popen[bytes] | None = None
    last_sign_of_life = time.monotonic()
    while time.monotonic() - last_sign_of_life < _STUCK_SECONDS:
        # This check holds the lock for an instant, so a starting service waits briefly for it.
        if home.is_running():
            address = home.address()
            state = _readiness(address.url) if address else {}
            if address and state.get("status") in ("ready", "warming"):
                return address.url
            if state.get("status") == "starting":
                last_sign_of_life = time.monotonic()
            report(Step(state.get("detail", "Waiting for the service")))
        elif not start:
            raise Unavailable(f"No service runs on {home.folder}. Start one with `decisis serve`.")
        elif child is None or child.poll() == AlreadyRunning.exit_code:
            report(Step("Starting the service in the background; `decisis stop` ends it"))
            child = _spawn(settings, home)
        elif child.poll() is not None:
            raise SetupError(_why_it_ended(child.returncode, home.log))
        time.sleep(_POLL_SECONDS)
    raise SetupError(f"The service on {home.folder} is not getting ready. See {home.log}, or run `decisis stop`.")


def _readiness(url: str) -> dict[str, str]:
    try:
        with http_client(httpx2.Client, url, None) as http:
            state = http.get(f"{url}/readyz", timeout=5).json()
    except (httpx2.TransportError, ValueError):
        return {}
    return state if isinstance(state, dict) else {}


def _spawn(settings: Settings, home: Home) -> subprocess.Popen[bytes]:
    """The service gets its own session, streams and folder, so it outlives this process and holds nothing open."""
    with contextlib.suppress(FileNotFoundError):
        if home.log.stat().st_size > _LOG_BYTES:
            home.log.replace(home.log.with_suffix(".log.old"))
    home.log.touch(mode=0o600)
    paths = {"DECISIS_HOME": str(settings.home), "DECISIS_CACHE": str(settings.cache)}
    if settings.model and Path(settings.model).is_dir():
        paths["DECISIS_MODEL"] = str(Path(settings.model).absolute())
    with home.log.open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "decisis", "serve"],
            cwd=home.folder,
            env=os.environ | paths,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )


def _why_it_ended(exit_code: int, log: Path) -> str:
    if exit_code <= 0:
        return "The service was stopped before it was ready. Run the command again to start it."
    # Commands that start at one instant each spawn a service, and all but one log that they came too late.
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
    said = [line for line in lines if line.strip() and AlreadyRunning.OPENING not in line] or ["nothing."]
    return f"The service could not start. Its log, {log}, says: {said[-1]}"
