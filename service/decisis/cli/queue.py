"""The queue commands."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decisis.cli.common import AsJson, clear_errors, print_json
from decisis.cli.terminal import print_line
from decisis.model.errors import Invalid, NotFound

if TYPE_CHECKING:
    from decisis.client.outbox import Outbox
    from decisis.client.queue import Item

Ids = Annotated[list[str] | None, Argument(help="The ids that `decisis queue list` shows.", show_default=False)]
_RETRY_SECONDS = 120
_EXCERPT_LENGTH = 100
_TEXT_FIELDS = ("content", "task", "decision", "learningId")


def list_items(
    first: Annotated[int, Option("--first", "--limit", "-n", min=1, help="How many at most.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List the notes that were set aside, and those that wait. It needs no service."""
    with _outbox(as_json) as outbox:
        _report(outbox, first, as_json)


def retry(
    ids: Ids = None,
    here: Annotated[
        bool, Option("--here", help="Send them to this service with this key, whichever they were written for.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Send notes again: these, or else all."""
    with _outbox(as_json) as outbox:
        if chosen := _chosen(outbox, ids):
            outbox.queue.retry([item.id for item in chosen], outbox.route if here else None, outbox.sender)
            if not outbox.flush(_RETRY_SECONDS) and outbox.failure:
                raise outbox.failure
        _report(outbox, 50, as_json)


def drop(
    ids: Ids = None,
    refused: Annotated[bool, Option("--refused", help="All that were set aside.")] = False,
    everything: Annotated[bool, Option("--all", help="All, also those that only wait.")] = False,
    as_json: AsJson = False,
) -> None:
    """Discard notes, for good."""
    with _outbox(as_json) as outbox:
        if bool(ids) + refused + everything != 1:
            raise Invalid("Say which to drop, in one way: their ids, --refused or --all.")
        chosen = [item.id for item in _chosen(outbox, ids) if item.refusal or not refused]
        dropped = outbox.queue.drop(chosen) if chosen else 0
        print_json({"dropped": dropped}) if as_json else print(f"Dropped {dropped:,}.")


@contextmanager
def _outbox(as_json: bool) -> Iterator["Outbox"]:
    from decisis.client.outbox import Outbox
    from decisis.model.settings import read_settings

    with clear_errors(as_json), closing(Outbox(read_settings())) as outbox:
        yield outbox


def _chosen(outbox: "Outbox", ids: list[str] | None) -> list["Item"]:
    items = outbox.queue.items()
    if unknown := set(ids or ()) - {item.id for item in items}:
        raise NotFound(f"{min(unknown)} is not in the queue. `decisis queue list` shows what is.")
    return [item for item in items if not ids or item.id in ids]


def _report(outbox: "Outbox", first: int, as_json: bool) -> None:
    items, (waiting, refused) = outbox.queue.items(first), outbox.queue.counts()
    if as_json:
        return print_json({"waiting": waiting, "refused": refused, "items": list(map(_facts, items))})
    for item in items:
        text = next((str(item.input[name]) for name in _TEXT_FIELDS if name in item.input), "")
        print_line((item.id, "cyan"), (item.kind, "bold"), (text[:_EXCERPT_LENGTH], ""), hanging="  ")
        where = (
            f"tenant {item.destination.tenant} of store {item.destination.store}" if item.destination else "a service"
        )
        state = f"Refused: {item.refusal}" if item.refusal else f"Waits for {where} ({item.route})."
        if not item.refusal and item.sender not in outbox.senders:
            state += " It was written with another key; `decisis queue retry --here` sends it with yours."
        print_line((state, "yellow" if item.refusal else "dim"), indent="  ")
    print(f"{waiting:,} waiting, {refused:,} set aside." if items else "The queue is empty.")
    return None


def _facts(item: "Item") -> dict[str, object]:
    store, tenant = item.destination or (None, None)
    where = {"route": item.route, "store_id": store, "tenant": tenant}
    return {"id": item.id, "kind": item.kind, "refusal": item.refusal, **where, "input": item.input}
