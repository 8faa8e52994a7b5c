"""Tickets let a browser into a service without keys. They are signed with the owner's token, and nothing is stored."""

import hmac
import re
import time
from enum import Enum


class Ticket(Enum):
    """The value is its life in seconds. A link's is short because it is printed, and is exchanged for a session's."""

    LINK = 10 * 60
    SESSION = 7 * 24 * 60 * 60

    def issue(self, token: str) -> str:
        return self._signed(token, int(time.time()) + self.value)

    def accepts(self, token: str, ticket: str | None) -> bool:
        parts = re.fullmatch(r"dt_([0-9]{1,12})_[0-9a-f]{32}", ticket or "")
        if parts is None or (expiry := int(parts[1])) < time.time():
            return False
        return hmac.compare_digest(parts[0], self._signed(token, expiry))

    def _signed(self, token: str, expiry: int) -> str:
        return f"dt_{expiry}_{hmac.digest(token.encode(), f'{self.name} {expiry}'.encode(), 'sha256')[:16].hex()}"
