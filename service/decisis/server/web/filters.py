"""The filters of a list or a search, which are all in its address."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from decisis.client.results import Filtered
from decisis.model.defaults import without_none
from decisis.model.enums import Result, Status
from decisis.model.errors import Invalid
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
    tag: str | None
    domain: str | None
    author: str | None
    since: str | None
    before: str | None

    @classmethod
    def of(cls, ctx: PageContext, statuses: Sequence[str] = (*STATUSES, TAKEN)) -> "Filters":
        wanted = some_of(ctx, "status", statuses)
        since, until = _time(ctx, "since", "From"), _time(ctx, "until", "To")
        if since and until and until < since:
            raise Invalid("“To” is before “From”. Swap the two dates.")
        if until and ":" not in (ctx.get("until") or ""):
            until = until + timedelta(days=1) if until.date() < datetime.max.date() else None  # noqa: DTZ901
        return cls(
            statuses=[status.upper() for status in wanted if status != TAKEN],
            outcomes=[outcome.upper() for outcome in some_of(ctx, "outcome", OUTCOMES)],
            is_taken=TAKEN in wanted,
            tag=ctx.get("tag"),
            domain=ctx.get("domain"),
            author=ctx.get("author"),
            since=since.isoformat() if since else None,
            before=until.isoformat() if until else None,
        )

    def as_node_filter(self) -> dict[str, object]:
        return without_none(
            statuses=self.statuses or None,
            outcomes=self.outcomes or None,
            isTaken=self.is_taken or None,
            tags=self.tag and [self.tag],
            domains=self.domain and [self.domain],
            author=self.author,
            since=self.since,
            before=self.before,
        )

    def passes(self, node: Filtered) -> bool:
        """The same test, for the short lists whose queries take no filter."""
        return (
            (not self.statuses or node["status"] in self.statuses)
            and (not self.outcomes or node.get("outcome") in self.outcomes)
            and (not self.is_taken or node["status"] not in ("PROPOSED", "REJECTED"))
            and (not self.tag or self.tag.lower() in map(str.lower, node["tags"]))
            and (not self.domain or self.domain.lower() == (node.get("domain") or "").lower())
            and self.author in (None, node["author"])
            and (not self.since or node["createdAt"] >= self.since)
            and (not self.before or node["createdAt"] < self.before)
        )


def some_of(ctx: PageContext, name: str, choices: Sequence[str]) -> list[str]:
    """The parameter may be repeated, or hold several values between commas."""
    given = ",".join(ctx.request.query_params.getlist(name)).lower().split(",")
    values = list(dict.fromkeys(filter(None, map(str.strip, given))))
    if unknown := [value for value in values if value not in choices]:
        raise Invalid(f"The address has “{unknown[0][:60]}” for {name}, which must be one of: {', '.join(choices)}.")
    return values


def one_of(ctx: PageContext, name: str, choices: Sequence[str]) -> str:
    """The first choice is the default."""
    return (some_of(ctx, name, choices) or choices)[0]


def page_number(ctx: PageContext) -> int:
    if not ((text := ctx.get("page") or "1").isdecimal() and len(text) < 7 and int(text)):
        raise Invalid("The page in the address must be a number from 1.")
    return int(text)


def _time(ctx: PageContext, name: str, label: str) -> datetime | None:
    try:
        return datetime.fromisoformat(read_time(text)) if (text := ctx.get(name)) else None
    except ValueError as error:
        raise Invalid(f"“{label}” {error}.") from None
