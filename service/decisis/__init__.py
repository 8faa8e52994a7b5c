"""The memory of what agents and teams decided, why, and how it turned out.

The names exported here are public, and so are `decisis.types`, `decisis.inputs` and `decisis.pydantic_ai`.
The other modules are the service's own, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from decisis.model.errors import (
    AlreadySuperseded,
    Conflict,
    Cycle,
    DecisisError,
    Deleted,
    Forbidden,
    IdTaken,
    Invalid,
    NotFound,
    NoToolsAllowed,
    RateLimited,
    Refusal,
    RuleUnreadable,
    SetupError,
    TooLarge,
    Unauthorized,
    Unavailable,
)

if TYPE_CHECKING:
    from decisis.client.clients import AsyncClient, Client
    from decisis.client.config import DecisionsConfig

__all__ = [
    "AlreadySuperseded",
    "AsyncClient",
    "Client",
    "Conflict",
    "Cycle",
    "DecisionsConfig",
    "DecisisError",
    "Deleted",
    "Forbidden",
    "IdTaken",
    "Invalid",
    "NoToolsAllowed",
    "NotFound",
    "RateLimited",
    "Refusal",
    "RuleUnreadable",
    "SetupError",
    "TooLarge",
    "Unauthorized",
    "Unavailable",
]

# Loaded on first use, so that the command line, which passes through here, starts at once.
_MODULES = {"AsyncClient": "clients", "Client": "clients", "DecisionsConfig": "config"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"decisis.client.{_MODULES[name]}"), name)
