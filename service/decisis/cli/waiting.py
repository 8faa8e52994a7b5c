"""Shows progress on stderr: live on a terminal, and as an occasional line in a log."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from decisis.progress import Report, Step

_LINE_SECONDS = 5


class _Display:
    """One line, which appears only when there is something to wait for."""

    def __init__(self) -> None:
        self._live = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task: TaskID | None = None
        self._stage, self._printed_at = "", 0.0

    def show(self, text: str, done: int = 0, total: int | None = None) -> None:
        stage = re.sub(r"\(.*", "", text)
        is_new, self._stage = stage != self._stage, stage
        if not sys.stderr.isatty():
            if is_new or (text != stage and time.monotonic() - self._printed_at > _LINE_SECONDS):
                print(text, file=sys.stderr, flush=True)
                self._printed_at = time.monotonic()
            return
        if self._task is None or is_new:
            self.close()
            self._live.start()
            self._task = self._live.add_task(text, total=total)
        self._live.update(self._task, description=text, completed=done, total=total)

    def close(self) -> None:
        if self._task is not None:
            self._live.remove_task(self._task)
            self._live.stop()
            self._task = None


@contextmanager
def steps() -> Iterator[Report]:
    display = _Display()

    def report(step: Step) -> None:
        display.show(str(step), step.done, step.total)

    try:
        yield report
    finally:
        display.close()


@contextmanager
def counted() -> Iterator[Callable[[str, int, int], None]]:
    """For work on so many items: its stage, how many are done, and of how many."""
    display = _Display()
    try:
        yield (
            lambda stage, done, total: display.show(f"{stage} ({done:,} of {total:,})", done, total) if total else None
        )
    finally:
        display.close()
