"""Keeps the secrets that a store still holds out of the files that are written from it."""

from collections.abc import Sequence

from decisis.core.secrets.shapes import find_secrets
from decisis.core.sync.stored import stored_decisions
from decisis.core.sync.writing_back import Task
from decisis.core.threads import in_thread
from decisis.model.errors import Invalid
from decisis.model.text import listed
from decisis.store import Database


async def refuse_secrets(database: Database, files: Sequence[Task]) -> None:
    stored = await stored_decisions(database, (task.decision.id for task in files), whole=True)

    def holders() -> list[str]:
        return [id for id, one in stored.items() if find_secrets(repr((one.contents, list(one.links.values()))))]

    if ids := await in_thread(database.tenant, "rewrite", holders):
        raise Invalid(
            f"The file of {listed(ids)} would hold a secret, so none was changed. Run `decisis check --repair`."
        )
