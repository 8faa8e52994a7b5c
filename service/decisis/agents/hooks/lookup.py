"""Makes an event's requests, and stops waiting for them in time."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from decisis.agents.hooks.subjects import Subject, Topic
from decisis.model.errors import DecisisError
from decisis.model.home import Home

if TYPE_CHECKING:
    from decisis.client.results import HookReview

# With Python's own start, that is two seconds for an everyday event, and eight for one that takes many searches.
SECONDS, LONG_SECONDS = 1.7, 7.7
FINDINGS = 3
_SHORT_PROMPT = 500
_RECENT_DECISIONS = 5


class Lookup:
    """It marks nothing as said, so that an answer which comes too late loses nothing."""

    def __init__(self, home: Home, workspaces: list[str] | None) -> None:
        self._home, self._workspaces = home, workspaces
        self._seconds = SECONDS
        self.briefing: str | None = None
        """Empty if there is nothing to tell, and None if it was not fetched."""
        self.reviews: list[tuple[Subject, HookReview]] = []
        self.problem: str | None = None
        self.is_starting = False

    def run(self, subjects: Callable[[], list[Subject]], needs_git: bool, briefs: bool, started: float | None) -> None:
        """`started` is when the hook began, by the monotonic clock. With None there is no deadline."""
        self._seconds = LONG_SECONDS if needs_git else SECONDS
        worker = threading.Thread(target=self._work, args=(subjects, briefs), daemon=True)
        worker.start()
        while worker.is_alive():
            left = None if started is None else started + self._seconds - time.monotonic()
            if left is not None and left <= 0:
                self.problem = f"It gave up after {'two' if self._seconds == SECONDS else 'eight'} seconds."
                return
            worker.join(left)

    def _work(self, find_subjects: Callable[[], list[Subject]], briefs: bool) -> None:
        try:
            if (subjects := find_subjects()) or briefs:
                self._ask(subjects, briefs)
        except Exception as error:
            self.problem = describe(error)

    def _ask(self, subjects: list[Subject], briefs: bool) -> None:
        from decisis.agents.hooks.connection import Starting, ask
        from decisis.client import operations

        if not all(map(_is_quick, subjects)):
            self._seconds = LONG_SECONDS
        try:
            if briefs:
                answer = ask(self._home, operations.BRIEFING, workspaces=self._workspaces, limit=_RECENT_DECISIONS)
                self.briefing = answer["briefing"] or ""
            for subject in subjects:
                review = ask(
                    self._home,
                    operations.HOOK_REVIEW,
                    proposal=subject.proposal,
                    paths=subject.paths,
                    packages=subject.packages,
                    change=subject.change,
                    workspaces=self._workspaces,
                    # Some may have been told already. For a text, each further one makes every search dearer.
                    first={Topic.PROMPT: 1, Topic.PLAN: 2, Topic.TASKS: 2}.get(subject.topic, 4) * FINDINGS,
                )
                self.reviews.append((subject, review["review"]))
        except Starting:
            self.problem, self.is_starting = "Its service is still starting.", True


def describe(error: BaseException) -> str:
    if isinstance(error, DecisisError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}."
    # The error's own message could quote the prompt, and agents log what a hook prints.
    return f"The event could not be handled ({type(error).__name__})."


def _is_quick(subject: Subject) -> bool:
    if subject.topic is Topic.PROMPT:
        return len(subject.proposal or "") <= _SHORT_PROMPT
    return not (subject.proposal or subject.packages or subject.change)
