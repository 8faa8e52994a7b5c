"""The filters of a list or a search, which are all in its address."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from decisis.client import lists
from decisis.client.results import Filtered
from decisis.model.defaults import without_none
from decisis.model.enums import NOT_ACCEPTED, Result, Status
from decisis.model.errors import Invalid
from decisis.model.limits import Subject, check
from decisis.model.times import read_time
from decisis.server.web.page_context import PageContext

STATUSES = [status.lower() for status in Status]
OUTCOMES = [result.lower() for result in Result]
# The decisions that the track record counts.
TAKEN = "taken"


@dataclass(frozen=True)
class Filters:
    statuses: list[str]
    outcomes: list[str]
    is_taken: bool
    subject: str | None
    tag: str | None
    domain: str | None
    author: str | None
    since: str | None
    before: str | None

    @classmethod
    def of(cls, ctx: PageContext, statuses: Sequence[str] = (*STATUSES, TAKEN)) -> "Filters":
        wanted = some_of(ctx, "status", statuses)
        # The API would want both `isTaken` and a status to hold, and here either is enough.
        if TAKEN in wanted and len(wanted) > 1:
            wanted = [status for status in STATUSES if status in wanted or status.upper() not in NOT_ACCEPTED]
        since, until = _time(ctx, "since", "From"), _time(ctx, "until", "To")
        before = _end_of(ctx, "until", until)
        if since and before and before <= since:
            since, before = until, _end_of(ctx, "since", since)
        return cls(
            statuses=[status.upper() for status in wanted if status != TAKEN],
            outcomes=[outcome.upper() for outcome in some_of(ctx, "outcome", OUTCOMES)],
            is_taken=TAKEN in wanted,
            subject=check(Subject, ctx.get("subject"), "subject"),
            tag=ctx.get("tag"),
            domain=ctx.get("domain"),
            author=ctx.get("author"),
            since=since.isoformat() if since else None,
            before=before.isoformat() if before else None,
        )

    def as_node_filter(self) -> dict[str, object]:
        return without_none(
            statuses=self.statuses or None,
            outcomes=self.outcomes or None,
            isTaken=self.is_taken or None,
            subject=self.subject,
            tags=self.tag and [self.tag],
            domains=self.domain and [self.domain],
            author=self.author,
            since=self.since,
            before=self.before,
        )

    def passes(self, node: Filtered) -> bool:
        return lists.passes(node, self.as_node_filter())


def some_of(ctx: PageContext, name: str, choices: Sequence[str]) -> list[str]:
    """The parameter may be repeated, or hold several values between commas."""
    given = ",".join(ctx.request.query_params.getlist(name)).lower().split(",")
    values = list(dict.fromkeys(filter(None, map(str.strip, given))))
    if unknown := [value for value in values if value not in choices]:
        raise Invalid(
            f"The address has “{unknown[0][:60]}” for {name}, which must be one of: {', '.join(choices)}.", [name]
        )
    return values


def one_of(ctx: PageContext, name: str, choices: Sequence[str]) -> str:
    """The first choice is the default."""
    return (some_of(ctx, name, choices) or choices)[0]


def page_number(ctx: PageContext) -> int:
    if not ((text := ctx.get("page") or "1").isdecimal() and len(text) < 7 and int(text)):
        raise Invalid("The page in the address must be a number from 1.", ["page"])
    return int(text)


def _time(ctx: PageContext, name: str, label: str) -> datetime | None:
    try:
        return datetime.fromisoformat(read_time(text)) if (text := ctx.get(name)) else None
    except ValueError as error:
        raise Invalid(f"“{label}” {error}.", [name]) from None


def _end_of(ctx: PageContext, name: str, time: datetime | None) -> datetime | None:
    """A day without a time is taken in whole."""
    if time is None or ":" in (ctx.get(name) or ""):
        return time
    return time + timedelta(days=1) if time.date() < date.max else None
