"""Takes notes without waiting for the service, and delivers them from a thread, in order and in batches."""

import atexit
import contextlib
import logging
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from urllib.parse import urlsplit

from decisis.client import operations
from decisis.client.connection import Connection
from decisis.client.local_service import service_url
from decisis.client.queue import ANONYMOUS, Destination, Item, Queue
from decisis.client.transport import encoded
from decisis.model.errors import DecisisError, Deleted, Forbidden, Invalid, RateLimited, Unauthorized
from decisis.model.home import Home
from decisis.model.ids import key_id_for, tenant_mark
from decisis.model.redactions import Redaction, collecting, report
from decisis.model.settings import Settings

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 5
_CLOSE_SECONDS = 2
# Notes come in runs, and one request for twenty costs little more than a request for one.
_LINGER_SECONDS = 0.05
_PAUSES = (0.25, 10.0)
# How often to poll for items left by a dead process.
_IDLE_SECONDS = 10
LOCAL_ROUTE = "local"
_OWNER = "owner"


def route_of(settings: Settings) -> str:
    """The local service has one route, whichever port it takes, and the keys of one tenant share theirs."""
    key = re.match(r"dk_([0-9a-f]+)_", settings.api_key.get_secret_value().strip()) if settings.api_key else None
    tenant = f"#{key[1]}" if key and key[1] != tenant_mark("default") else ""
    if settings.url is None:
        return LOCAL_ROUTE + tenant
    parts = urlsplit(settings.url.removesuffix("/graphql"))
    host = parts.netloc.rpartition("@")[2].lower().replace("localhost", "127.0.0.1")
    return f"{parts.scheme}://{host}{parts.path}{tenant}"


def sender_of(settings: Settings) -> str:
    """Stands for the key that a note will be recorded under, without giving the key away."""
    if not settings.api_key:
        return ANONYMOUS if settings.url else _OWNER
    key = settings.api_key.get_secret_value().strip()
    return key_id_for(key) if key.startswith("dk_") else ANONYMOUS


class Outbox:
    """Thread-safe. Delivery is idempotent, so several may share a queue."""

    def __init__(self, settings: Settings) -> None:
        self.queue, self.route = Queue(Home(settings.home)), route_of(settings)
        self.sender = sender_of(settings)
        self.senders = {self.sender, ANONYMOUS, _OWNER} if self.sender == ANONYMOUS else {self.sender, ANONYMOUS}
        """Whose notes this delivers. One that was written with a key never goes out with another."""
        self.destination: Destination | None = None
        self.failure: Exception | None = None
        """Why the latest try did not deliver everything."""
        self.on_redactions: Callable[[list[Redaction]], None] = report
        """Is told which secrets the service took out of the notes that were delivered."""
        self._connection = Connection(lambda: service_url(settings, lambda step: None), settings, retries=False)
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._requested = self._tried = 0
        self._is_urgent = False
        self._before_contact: list[int] | None = []

    def post(self, kind: str, input: Mapping[str, object]) -> None:
        """`input` is checked, and has an id. Once this returns, it survives the death of the process."""
        input = {"createdAt": datetime.now(UTC).isoformat(), **input}
        encoded("", input)
        with self._changed:
            position = self.queue.append(self.route, kind, input, self.sender)
            if self._before_contact is not None:
                self._before_contact.append(position)
            self._ask()

    def start(self) -> None:
        """Finds the route's destination, so that notes written during an outage have one."""
        with self._changed:
            self._ask()

    def has_waiting(self) -> bool:
        """A queue that cannot be read must not stop the calls that do not need it."""
        with contextlib.suppress(DecisisError):
            return self.queue.exists() and self.queue.has_waiting(self.route, self.destination, self.senders)
        return False

    def flush(self, seconds: float = FLUSH_SECONDS) -> bool:
        """Tries to deliver now. Returns whether nothing still waits for this service."""
        if not self.has_waiting():
            return True
        with self._changed:
            self._is_urgent, ticket = True, self._ask()
            self._changed.wait_for(lambda: self._tried >= ticket, seconds)
        return not self.has_waiting()

    def refusals(self) -> dict[str, str]:
        """By id, why notes were set aside since the last call in any process."""
        with contextlib.suppress(DecisisError):
            return self.queue.take_unmentioned(self.route) if self.queue.exists() else {}
        return {}

    def close(self) -> None:
        """What is not delivered in a moment stays in the queue, for the next process."""
        if self._thread is not None:
            atexit.unregister(self.close)
            self.flush(_CLOSE_SECONDS)
        with self._changed:
            self._thread = None
            self._changed.notify_all()
        self.queue.close()

    def _ask(self) -> int:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="decisis-outbox", daemon=True)
            self._thread.start()
            atexit.register(self.close)
        self._requested += 1
        self._changed.notify_all()
        return self._requested

    def _run(self) -> None:
        pause = limited_until = 0.0
        while (ticket := self._wait_for_work(pause)) is not None:
            try:
                # Even a flush does not send before the time that the service named.
                if time.monotonic() >= limited_until:
                    self._deliver_all()
                    self.failure, pause = None, 0
            except RateLimited as error:
                self.failure, pause = error, min(error.retry_after, 1)
                limited_until = time.monotonic() + error.retry_after
            except Exception as error:
                if not isinstance(error, DecisisError):
                    logger.exception("Notes could not be delivered, and stay in the queue")
                self.failure, self.destination, pause = error, None, min(max(2 * pause, _PAUSES[0]), _PAUSES[1])
            with self._changed:
                self._tried, self._before_contact = ticket, None
                self._changed.notify_all()
        self._connection.close()

    def _wait_for_work(self, pause: float) -> int | None:
        """Returns the latest delivery request's number, or None once closed."""

        def is_closed() -> bool:
            return self._thread is not threading.current_thread()

        with self._changed:
            if not pause:
                self._changed.wait_for(lambda: is_closed() or self._requested > self._tried, _IDLE_SECONDS)
            self._changed.wait_for(lambda: is_closed() or self._is_urgent, pause or _LINGER_SECONDS)
            self._is_urgent = False
            return None if is_closed() else self._requested

    def _deliver_all(self) -> None:
        if self._before_contact is None and not self.has_waiting():
            return
        try:
            destination = self.destination or self._make_contact()
            while self._thread is threading.current_thread() and self.has_waiting():
                batch = self.queue.next_batch(destination, self.senders)
                if damaged := {item.position: item.refusal for item in batch if item.refusal}:
                    self.queue.settle(damaged)
                elif batch:
                    with collecting() as redactions:
                        refusals = self._deliver(batch, destination)
                    self.on_redactions(redactions)
                    self.queue.settle(refusals)
                    if redactions:
                        self.queue.wipe_log()
                else:
                    self.queue.learn_route(self.route, destination)
        except Unauthorized as refusal:
            # A note without a key waits for one, but a revoked key never works again.
            if self.sender not in (ANONYMOUS, _OWNER):
                self.queue.set_aside(self.route, self.sender, _with_way_out(refusal))
            raise

    def _make_contact(self) -> Destination:
        """Items queued before the first attempt go to the destination it finds, not to an older one."""
        status = self._connection.execute(operations.IDENTITY)["status"]
        destination = Destination(status["storeId"], status["tenant"])
        with self._changed:
            self.queue.learn_route(self.route, destination, also=self._before_contact or ())
            self.destination, self._before_contact = destination, None
        return destination

    def _deliver(self, batch: Sequence[Item], destination: Destination) -> dict[int, str | None]:
        items = [{item.kind: item.input} for item in batch]
        try:
            answer = self._connection.execute(
                operations.NOTE_BATCH, items=items, store=destination.store, tenant=destination.tenant
            )
        except Unauthorized:
            raise
        except Forbidden as refusal:
            # This key may not write. The notes of others are left for a client that may.
            self.senders = {self.sender}
            return {item.position: _with_way_out(refusal) for item in batch if item.sender == self.sender}
        except Invalid as refusal:
            # The service could not even read one of them, such as a note from a newer client.
            if len(batch) == 1:
                return {batch[0].position: str(refusal)}
            half = len(batch) // 2
            return self._deliver(batch[:half], destination) | self._deliver(batch[half:], destination)
        return {
            # One that was deleted had arrived before, and must not be kept here either.
            item.position: " ".join(fault["message"] for fault in faults if fault["code"] != Deleted.code) or None
            for item, faults in zip(batch, (one["userErrors"] for one in answer["noteBatch"]["receipts"]), strict=True)
        }


def _with_way_out(refusal: Forbidden) -> str:
    return f"{refusal} `decisis queue retry --here` sends this note with the key that is set then."
