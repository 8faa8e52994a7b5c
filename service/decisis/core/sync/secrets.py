"""Keeps the secrets that a store still holds out of the files that are written from it."""

from collections.abc import Iterator

from decisis.core.secrets.shapes import find_secrets
from decisis.core.sync.stored import stored_decisions
from decisis.core.sync.writing_back import Task, Tasks
from decisis.core.threads import in_thread
from decisis.model.errors import Invalid
from decisis.model.records import standing_of
from decisis.model.text import listed
from decisis.store import Database


async def refuse_secrets(database: Database, tasks: Tasks) -> None:
    whole = [*tasks.files, *(task for task in tasks.changes if task.is_edited)]
    stored = await stored_decisions(database, (task.decision.id for task in whole), whole=True)

    def texts(task: Task) -> Iterator[object]:
        yield from (*standing_of(task.decision.properties).values(), *(one.notes for one in task.outcomes))
        if one := stored.get(task.decision.id):
            yield one.contents, list(one.links.values())

    def holders() -> list[str]:
        every = (*tasks.files, *tasks.changes)
        return [task.decision.id for task in every if any(find_secrets(str(text)) for text in texts(task))]

    if ids := await in_thread(database.tenant, "rewrite", holders):
        raise Invalid(
            f"The file of {listed(ids)} would hold a secret, so none was changed. Run `decisis check --repair`."
        )
