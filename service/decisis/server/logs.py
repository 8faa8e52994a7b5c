"""The service's log: one JSON object a line, on stderr. It holds no key, and nothing that a user wrote."""

import atexit
import contextlib
import json
import logging
import os
import queue
import sys
import threading
import time
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

from decisis.model.errors import SetupError, Unavailable

REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)

_QUEUED_LINES = 10_000
_FILE_BYTES = 10 * 2**20
_STDERR = 2


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": REQUEST_ID.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = _described(error)
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _described(error: BaseException) -> dict[str, object]:
    """An exception's message may quote a note, so only its type, code and stack frames are kept."""
    frames = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    described: dict[str, object] = {
        "type": type(error).__name__,
        "code": str(getattr(error, "code", "")),
        "frames": frames,
    }
    if isinstance(error, SetupError | Unavailable | OSError):
        described["message"] = str(error)
    return described | ({"cause": _described(error.__cause__)} if error.__cause__ else {})


class _NonBlockingHandler(logging.Handler):
    """Writes from a thread. If nothing reads stderr, it drops lines rather than block the service."""

    def __init__(self, own_file: Path) -> None:
        super().__init__()
        self._own_file = own_file
        self._lines: queue.Queue[str] = queue.Queue(_QUEUED_LINES)
        threading.Thread(target=self._write, name="decisis-log", daemon=True).start()
        atexit.register(self._wait_briefly)

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait(self.format(record))

    def _write(self) -> None:
        while line := self._lines.get():
            with contextlib.suppress(OSError):
                os.write(_STDERR, f"{line}\n".encode())
                # A service in the background has to rotate its own log.
                if (file := os.fstat(_STDERR)).st_size > _FILE_BYTES and os.path.samestat(file, self._own_file.stat()):
                    self._own_file.with_suffix(".log.old").write_bytes(self._own_file.read_bytes())
                    os.ftruncate(_STDERR, 0)
            self._lines.task_done()

    def _wait_briefly(self) -> None:
        deadline = time.monotonic() + 0.5
        while self._lines.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.01)


def set_up_logs(own_file: Path, log_requests: bool | None) -> None:
    """By default, requests are logged unless stderr is a terminal."""
    handler = _NonBlockingHandler(own_file)
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("decisis").setLevel(logging.INFO)
    if log_requests is False or (log_requests is None and sys.stderr.isatty()):
        logging.getLogger("decisis.requests").setLevel(logging.WARNING)
    # The driver logs each failure that it also raises, which would bury our one line about it.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
