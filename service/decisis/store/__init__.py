"""Neo4j: the driver, the named queries and the migrations."""

from decisis.store.connect import connect
from decisis.store.database import NO_TENANT, Database, Runner, Transaction
from decisis.store.migrations import migrate

__all__ = ["NO_TENANT", "Database", "Runner", "Transaction", "connect", "migrate"]
