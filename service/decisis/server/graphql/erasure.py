"""The mutations that erase a string or a subject."""

from typing import Annotated

import strawberry
from strawberry import ID

from decisis.core.backup import erasure
from decisis.model.enums import Role
from decisis.server.graphql.administration import Cursor
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.nodes import Node
from decisis.server.graphql.payloads import Payload, mutation, result
from decisis.server.graphql.scalars import Author, about, described

DryRun = Annotated[bool, about("Only say what would be done.")]


@strawberry.type(description="A part of an erasure. Several parts may name the same thing.")
class ErasurePage(ObjectType):
    deleted: list[Node] = described("The nodes that go with a subject. The first parts list them all.")
    changed: list[ID] = described("The nodes that stay, and lose the string or the subject.")
    kept: list[str] = described("The ids, names and rules that stay as they are, since a change would break them.")
    files: list[str] = described("The files that those nodes were imported from or written to. None is changed.")
    shared: list[Node] = described("The nodes that stay and are about the subject now. The first parts list them.")
    checked: int = described("How many nodes this part covered.")
    next: str | None = described("Pass it as `after`. The erasure is complete only when this is null.")


@strawberry.type(description="A part of an erasure that was done, or tried.")
class ErasurePayload(Payload):
    page: erasure.ErasurePage | None = result("What it covered.", ErasurePage)


@strawberry.type
class ErasureMutations:
    @mutation(
        Role.ADMIN,
        "Put a marker in the place of a string in every text, revision and event, and in all that is sent later.",
        as_sent=["text", "after"],
    )
    async def text_erase(
        self,
        info: Info,
        text: Annotated[str, about("At least 5 characters, which match in any letter case.")],
        dry_run: DryRun = False,
        after: Cursor = None,
        author: Author = None,
    ) -> ErasurePayload:
        page = await erasure.erase_text(info.context.database, text, after, author, dry_run=dry_run)
        return ErasurePayload(page=page)

    @mutation(
        Role.ADMIN,
        "Delete what is only about a subject, and take the subject from the rest. It cannot be used again.",
        as_sent=["subject", "after"],
    )
    async def subject_erase(
        self,
        info: Info,
        subject: Annotated[str, about("Such as customer:acme.")],
        dry_run: DryRun = False,
        after: Cursor = None,
        author: Author = None,
    ) -> ErasurePayload:
        page = await erasure.erase_subject(info.context.database, subject, after, author, dry_run=dry_run)
        return ErasurePayload(page=page)
