"""Neo4j recovers from a crash at any time but while it creates its store. Such a store is made again."""

import shutil
from pathlib import Path

from decisis.model.files import sync_folder
from decisis.store.local_neo4j.files import write_private
from decisis.store.local_neo4j.password import set_initial_password

UNFINISHED = "first-start-unfinished"


def is_needed(folder: Path) -> bool:
    return (folder / "data" / UNFINISHED).exists() or not (folder / "data" / "databases").exists()


def begin(folder: Path, password: str) -> None:
    data = folder / "data"
    write_private(data / UNFINISHED, "While this file is here, the next start discards the store beside it.\n")
    for path in (data / "databases", data / "transactions", data / "server_id"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    set_initial_password(folder, password)


def finish(folder: Path) -> None:
    """Call this before anything is written to the database."""
    (folder / "data" / UNFINISHED).unlink()
    sync_folder(folder / "data")
