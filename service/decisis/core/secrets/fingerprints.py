"""Tells a retry from other content, also if the first try was stored with its secret."""

import hashlib
import json
from datetime import datetime

from decisis.core.secrets.requests import current_screening

# A whole hash would confirm a guessed card number or password. So many digits fit thousands of guesses, and still
# refuse all but one in 4,096 of the other requests that reuse the id.
_KEPT_DIGITS = 3


def fingerprint_of(content: object) -> str:
    """It is stored, so its value must never change."""
    digest, screening = _digest(content), current_screening()
    if screening.originals:
        screening.fingerprints[digest] = _digest(_as_sent(content, screening.originals))
    return digest


def is_retry(stored: str | None, given: str | None) -> bool:
    if stored == given or not stored or not given:
        return stored == given
    kind, colon, digest = given.rpartition(":")
    return (kind + colon + current_screening().fingerprints.get(digest, digest)).startswith(stored)


def shortened(fingerprint: str) -> str:
    """What is kept of the fingerprint of a request whose text has been rewritten."""
    kind, colon, digest = fingerprint.rpartition(":")
    return kind + colon + digest[:_KEPT_DIGITS]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=datetime.isoformat).encode()).hexdigest()[:32]


def _as_sent(value: object, originals: dict[str, str | int]) -> object:
    if isinstance(value, dict):
        return {_as_sent(key, originals): _as_sent(item, originals) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_sent(item, originals) for item in value]
    return originals.get(value, value) if isinstance(value, str) else value
