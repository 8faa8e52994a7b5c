"""Identifies callers. Keys are cached for a second, so a revocation reaches every process within that time."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from decisis.core.auth.keys import Key, hashed
from decisis.core.auth.tickets import Ticket
from decisis.core.graph.nodes import DEFAULT_TENANT
from decisis.model.enums import Role
from decisis.model.errors import Forbidden, Unauthorized, Unavailable
from decisis.model.limits import Name, check
from decisis.store import Database

logger = logging.getLogger(__name__)

KNOWN_SECONDS = 1
# A database that takes longer than this over the smallest query counts as unavailable.
_TIMEOUT_SECONDS = 5
# However many unknown keys arrive, they cause one query in this time.
_LOOKUP_SECONDS = 0.05
_RANKS = {Role.READ: 0, Role.PROPOSE: 1, Role.WRITE: 2, Role.ADMIN: 3}
OWNER = "owner"
_WAY_IN = (
    "Without a key, only the account that runs this service gets in, and not through a proxy. That account can make "
    "a key with `decisis keys create --name NAME`: set it as DECISIS_API_KEY, or send it as a bearer token. "
    "For a browser, `decisis status` prints a sign-in link."
)


@dataclass(frozen=True)
class Principal:
    """An authenticated caller. It has no key if it is the machine's owner, or if the service has no keys."""

    tenant: str
    role: Role = Role.ADMIN
    key: Key | None = None
    is_owner: bool = False

    @property
    def signature(self) -> dict[str, str] | None:
        """The id and name that each revision records for this caller, and its role if it may only propose."""
        role = {"role": self.role.value} if self.role is Role.PROPOSE else {}
        if self.key is not None:
            return {"id": self.key.id, "name": self.key.name, **role}
        return {"id": OWNER, "name": OWNER, **role} if self.is_owner else role or None

    def limited_to(self, role: Role) -> "Principal":
        return replace(self, role=role) if self.has(role) else self

    def has(self, role: Role) -> bool:
        return _RANKS[self.role] >= _RANKS[role]

    def require(self, role: Role, action: str) -> None:
        if not self.has(role):
            raise Forbidden(
                f"{action} needs a key with the role {role.lower()}, and this one has {self.role.lower()}. "
                "Ask an admin for another."
            )


class Authenticator:
    def __init__(self, database: Database, owner_token: str, *, is_open: bool = False) -> None:
        """If it `is_open`, anybody gets in until there are keys."""
        self._database, self._is_open = database, is_open
        self._owner_token, self._owner_hash = owner_token, hashed(owner_token)
        self._keys: dict[str, Key] = {}
        self._live_ids: set[str] = set()
        self._version: int | None = None
        self._cached_at = -float(KNOWN_SECONDS)
        self._refresh: asyncio.Task[None] | None = None
        self._deadline = 0.0

    @property
    def needs_keys(self) -> bool:
        """True from the moment that the first key is made, even if all keys are revoked later."""
        return self._version is not None

    async def authenticate(
        self,
        secret: str | None,
        tenant: str | None = None,
        *,
        even_if_stale: bool = False,
        is_own_account: Callable[[], Awaitable[bool]] | None = None,
    ) -> Principal:
        """`tenant` is the one that the caller asks for. Only the owner may choose.

        `is_own_account` is asked only about a caller who has nothing else to show.
        """
        try:
            await self.refresh()
        except Unavailable:
            if not even_if_stale:
                raise
        check(Name, tenant, "tenant")
        digest = hashed(secret or "")
        if secret and secrets.compare_digest(digest, self._owner_hash):
            return Principal(tenant or DEFAULT_TENANT, is_owner=True)
        if digest not in self._keys and secret and secret.startswith("dk_") and not even_if_stale:
            await self._look_for_new_keys()
        if key := self._keys.get(digest):
            principal = Principal(key.tenant, key.role, key)
        elif self.needs_keys or (secret or "").startswith("dk_"):
            raise Unauthorized(
                "This key is not known here, or was revoked. Change DECISIS_API_KEY; the owner can unset it."
                if secret
                else "This service needs a key. Set DECISIS_API_KEY, or send it as X-Api-Key or as a bearer token."
            )
        elif (
            self._is_open
            or Ticket.SESSION.accepts(self._owner_token, secret)
            or (is_own_account and await is_own_account())
        ):
            principal = Principal(DEFAULT_TENANT)
        else:
            raise Unauthorized(_WAY_IN)
        if tenant not in (None, principal.tenant):
            raise Forbidden(
                "Only the owner of the service's machine can act in another tenant, or make one. "
                "If that is you, unset DECISIS_API_KEY."
            )
        return principal

    def link_ticket(self, principal: Principal) -> str | None:
        """Only the owner gets one, and only while there are no keys."""
        may_invite = principal.is_owner and principal.has(Role.ADMIN) and not self.needs_keys
        return Ticket.LINK.issue(self._owner_token) if may_invite else None

    def session_for(self, link_ticket: str | None) -> str:
        if self.needs_keys or not Ticket.LINK.accepts(self._owner_token, link_ticket):
            raise Unauthorized("This sign-in link has expired, or is not for this service.")
        return Ticket.SESSION.issue(self._owner_token)

    async def confirm(self, principal: Principal) -> None:
        """For a caller who has been connected for a while: raises Unauthorized if it would be refused now."""
        await self.refresh()
        if principal.key is not None and principal.key.id not in self._live_ids:
            raise Unauthorized("This key was revoked. Ask an admin for another.")
        if principal.key is None and not principal.is_owner and self.needs_keys:
            raise Unauthorized("This service needs a key now. Set DECISIS_API_KEY, or send it as a bearer token.")

    async def open(self) -> None:
        """Loads the keys without a timeout, since a Neo4j that has just started is slow."""
        await self._read()

    async def refresh(self) -> None:
        """Reloads stale keys, or raises Unavailable. Once one reload has timed out, later callers fail at once."""
        if time.monotonic() - self._cached_at >= KNOWN_SECONDS:
            await self._reload()

    async def _look_for_new_keys(self) -> None:
        """A key may have been made a moment ago, so this waits for a reload that begins after now."""
        arrived = time.monotonic()
        while self._cached_at <= arrived:
            if (pause := self._cached_at + _LOOKUP_SECONDS - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            else:
                await self._reload()

    async def _reload(self) -> None:
        """Callers share the reload that is under way."""
        if self._refresh is None or self._refresh.done():
            self._refresh, self._deadline = asyncio.create_task(self._read()), time.monotonic() + _TIMEOUT_SECONDS
            self._refresh.add_done_callback(lambda task: task.cancelled() or task.exception())
        done, _ = await asyncio.wait([self._refresh], timeout=max(0.05, self._deadline - time.monotonic()))
        if not done:
            raise Unavailable("The database is not answering. Send the same request again shortly.")
        done.pop().result()

    def forget(self) -> None:
        """Expires the cache. Call it after this process has changed a key."""
        self._cached_at = -float(KNOWN_SECONDS)

    async def _read(self) -> None:
        began = time.monotonic()
        # A write goes to a cluster's leader. A member that lags could still accept a revoked key.
        try:
            [row] = await self._database.write("auth/live_keys", known=self._version)
        except Unavailable:
            raise
        except Exception as error:
            logger.exception("The keys could not be read")
            raise Unavailable("The keys cannot be read just now. Send the same request again shortly.") from error
        if row["version"] is not None and row["version"] > (self._version or 0):
            self._version, self._keys = row["version"], {stored["hash"]: Key.of(stored) for stored in row["keys"]}
            self._live_ids = {key.id for key in self._keys.values()}
        self._cached_at = max(self._cached_at, began)
