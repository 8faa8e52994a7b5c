"""Runs Neo4j on this machine, with no Docker and no Java installed."""

from typing import TYPE_CHECKING

from decisis.local.leftover import stop_leftover
from decisis.local.password import stored_password

if TYPE_CHECKING:
    from decisis.local.neo4j import LocalNeo4j

__all__ = ["LocalNeo4j", "stop_leftover", "stored_password"]


def __getattr__(name: str) -> "type[LocalNeo4j]":
    # Imported on first use, so that `decisis stop` and `status` do not wait for the driver to load.
    if name != "LocalNeo4j":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from decisis.local.neo4j import LocalNeo4j

    return LocalNeo4j
