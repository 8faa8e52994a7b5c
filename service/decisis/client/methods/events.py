"""The Python client's method for the feed of events."""

from collections.abc import Sequence

from decisis.client import operations
from decisis.client.methods.call import Call, Defaults, Workspaces, call
from decisis.types import EventPage, Kind


def events(
    defaults: Defaults,
    *,
    after: str | None = None,
    from_start: bool = False,
    last: int | None = None,
    before: str | None = None,
    workspaces: Workspaces = None,
    kinds: Sequence[Kind | str] | None = None,
    subject: str | None = None,
    first: int = 100,
) -> Call[EventPage]:
    """A page of what happened, by default in all workspaces. Without `after`, `from_start` or `last`, it begins now."""
    return call(
        operations.EVENTS,
        lambda data: EventPage.model_validate(data["events"]),
        after=after,
        from_start=from_start,
        last=last,
        before=before,
        workspaces=defaults.workspaces(workspaces) if workspaces else None,
        kinds=[kinds] if isinstance(kinds, str) else kinds,
        subject=subject,
        first=first,
    )
