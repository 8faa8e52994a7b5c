"""The watch command."""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated

from typer import Exit, Option

from decisis.cli.common import About, Workspaces, connected
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.model.enums import Kind
from decisis.model.errors import Invalid

_INTERRUPTED = 130


def watch(
    after: Annotated[str | None, Option(metavar="CURSOR", help="Go on after the event with this cursor.")] = None,
    from_start: Annotated[bool, Option("--from-start", help="Begin with the first event.")] = False,
    last: Annotated[int | None, Option(min=1, max=1000, help="Begin with this many of the latest events.")] = None,
    follow: Annotated[bool, Option(help="Keep waiting for new events.")] = True,
    workspace: Workspaces = None,
    kind: Annotated[
        list[Kind] | None,
        Option(case_sensitive=False, metavar="KIND", help="Only this kind of node. Default: all but selection."),
    ] = None,
    subject: About = None,
    tenant: Annotated[str | None, Option(help="This tenant, for the owner. Default: your key's.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every event as one line of JSON.")] = False,
) -> None:
    """Print what happens, and who does it, as it happens.

    It begins now, and runs until you end it. If the service stops, it waits, and then goes on where it was.
    """
    from decisis.client.following import pages_after

    with connected(as_json) as (connection, settings):
        if last is not None and (after is not None or from_start):
            raise Invalid("--last says where to begin, and so do --after and --from-start. Give one or the other.")
        if not follow and after is None and last is None and not from_start:
            raise Invalid("--no-follow would print nothing. Add --last, --after or --from-start.")
        connection.tenant = tenant
        wanted = {"workspaces": workspace, "kinds": kind, "subject": subject, "brief": as_json}
        start = connection.execute(operations.EVENTS, **wanted, after=after, fromStart=from_start, last=last, first=1)
        later = pages_after(
            settings, wanted, start["events"]["cursor"], tenant=tenant, on_outage=lambda why: _tell(f"Waiting: {why}")
        )
        pages = chain([start["events"]], later)
        if follow:
            _tell("Watching. Ctrl-C ends it.")
            _print(pages, as_json)
        else:
            _print(_until_caught_up(pages) if last is None else [start["events"]], as_json)


def _until_caught_up(pages: Iterable[results.EventPage]) -> Iterator[results.EventPage]:
    for page in pages:
        yield page
        if not page["hasMore"]:
            return


def _print(pages: Iterable[results.EventPage], as_json: bool) -> None:
    from decisis.client.event_lines import what, who, without_repeats
    from decisis.types import Event

    cursor = None

    def events() -> Iterator[results.EventPageEvents]:
        nonlocal cursor
        for page in pages:
            for event in page["events"]:
                yield event
                cursor = event["cursor"]
            cursor = page["cursor"]
            sys.stdout.flush()

    try:
        if as_json:
            for fields in events():
                print(json.dumps(fields))
        else:
            for event in without_repeats(map(Event.model_validate, events())):
                time = f"{event.recorded_at.astimezone():%Y-%m-%d %H:%M:%S}"
                print_line((time, "dim"), (f"{event.workspace}:", "cyan"), (who(event), "bold"), (what(event), ""))
    except KeyboardInterrupt:
        if cursor:
            _tell(f"To go on from here, add --after {cursor}")
        raise Exit(_INTERRUPTED) from None


def _tell(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)
