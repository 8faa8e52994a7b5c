"""Admin operations: keys, export, restore and the integrity check."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from decisis.core.auth import keys
from decisis.core.backup import export, integrity, restore
from decisis.model.enums import Role
from decisis.server.graphql.context import Info, ObjectType
from decisis.server.graphql.payloads import Payload, mutation, result
from decisis.server.graphql.scalars import about, described

_ADMIN = {"role": Role.ADMIN}
Cursor = Annotated[str | None, about("The `next` of the page before.")]


@strawberry.type(description="A key of this tenant.")
class Key(ObjectType):
    id: ID = described("Names it in revisions and logs. It is no secret.")
    tenant: str = described("The only tenant that it opens.")
    name: str = described("Who or what it was made for.")
    role: Role = described("What it may do.")
    created_at: datetime = described("When it was made.")
    revoked_at: datetime | None = described("When it was revoked.")


@strawberry.type(description="A key that was made or revoked.")
class KeyPayload(Payload):
    key: keys.Key | None = result("The key.", Key)
    secret: str | None = described("What a client sends. It is given once, when the key is made.", default=None)


@strawberry.type(description="A part of an export. All parts show one instant, however long they take to read.")
class ExportPage(ObjectType):
    records: list[JSON] = described("As they stand in the file.")
    next: str | None = described("Pass it as `after`. Null at the end.")
    as_of: datetime = described("The instant shown.")
    edges_left_out: int = described("How many edges of this part join the workspace to another.")


@strawberry.type(description="Records of an export that were restored, or tried.")
class RestorePayload(Payload):
    added: int = described("How many nodes were not there before.", default=0)
    deleted: int = described("How many nodes were left out, because they have been deleted here.", default=0)


@strawberry.type(description="A decision of an export whose record this store has imported for itself.")
class Twin(ObjectType):
    exported: ID = described("Its id in the export.")
    stored: ID = described("Its id here.")
    outcomes: list[str] = described("The id of each outcome that it has here, and a digest of its result and notes.")


@strawberry.type(description="Something in the store that Decisis would not have written.")
class Problem(ObjectType):
    id: ID = described("The node.")
    message: str = described("What is wrong.")
    repairable: bool = described("Whether storeRepair mends it.")


@strawberry.type(description="Something that is no damage, and may yet not be what was meant.")
class Remark(ObjectType):
    id: ID = described("The node's id.")
    message: str = described("What was noticed, and how to change it.")


@strawberry.type(description="A part of the check of a tenant's store.")
class CheckPage(ObjectType):
    checked: int = described("How many nodes this part covered.")
    problems: list[Problem] = described("What was found.")
    remarks: list[Remark] = described("The nodes that were retired by a proposed or rejected one.")
    next: str | None = described("Pass it as `after`. Null at the end.")


@strawberry.type(description="A part of the store that was repaired.")
class RepairPayload(Payload):
    page: integrity.CheckPage | None = result("What was found. The repairable is repaired.", CheckPage)


@strawberry.type
class AdministrationQueries:
    @strawberry.field(
        description="The tenant's keys, oldest first. For an admin.", graphql_type=list[Key], metadata=_ADMIN
    )
    async def keys(self, info: Info) -> Sequence[object]:
        return await keys.list_keys(info.context.database)

    @strawberry.field(description="The tenants that the caller can act in: all for the owner, and otherwise one.")
    async def tenants(self, info: Info) -> list[str]:
        principal = info.context.principal
        return await integrity.tenants(info.context.database) if principal.is_owner else [principal.tenant]

    @strawberry.field(description="A part of an export. While one is read, deletions wait.", graphql_type=ExportPage)
    async def export(
        self, info: Info, workspace: Annotated[str | None, about("By default, all.")] = None, after: Cursor = None
    ) -> export.ExportPage:
        return await export.export_page(info.context.database, workspace, after)

    @strawberry.field(
        description="The decisions that a restore has to leave out. For an admin.",
        graphql_type=list[Twin],
        metadata=_ADMIN,
    )
    async def restore_twins(
        self, info: Info, records: Annotated[list[JSON], about("Up to 1,000 nodes of an export.")]
    ) -> Sequence[object]:
        return await restore.twins_of(info.context.database, records)

    @strawberry.field(
        description="Verify a part of the graph and its search entries, and look for secrets. For an admin.",
        graphql_type=CheckPage,
        metadata=_ADMIN,
    )
    async def store_check(self, info: Info, after: Cursor = None) -> integrity.CheckPage:
        return await integrity.check_page(info.context.database, info.context.services.search.generations, after)


@strawberry.type
class AdministrationMutations:
    @mutation(
        Role.ADMIN, "Make a key for this tenant. After the first, the whole service needs keys.", as_sent=["secret"]
    )
    async def key_create(
        self,
        info: Info,
        name: Annotated[str, about("Who or what it is for.")],
        role: Annotated[Role, about("What it may do.")],
        secret: Annotated[
            str | None,
            about(
                "Choose it yourself to make a retry safe: `dk_`, the first 12 hexadecimal digits of the SHA-256 of "
                "the tenant's name, `_`, and 40 random ones. By default, the service chooses."
            ),
        ] = None,
    ) -> KeyPayload:
        key, secret = await keys.create_key(info.context.database, name, role, secret)
        info.context.services.authenticator.forget()
        return KeyPayload(key=key, secret=secret)

    @mutation(Role.ADMIN, "Revoke a key. Within a second or so, no process takes it.", as_sent=["id"])
    async def key_revoke(self, info: Info, id: Annotated[ID, about("Its id, or its name.")]) -> KeyPayload:
        key = await keys.revoke_key(info.context.database, id)
        info.context.services.authenticator.forget()
        return KeyPayload(key=key)

    @mutation(
        Role.ADMIN, "Bring back records of an export, in their order. What is there already stays.", as_sent=["records"]
    )
    async def restore(
        self,
        info: Info,
        records: Annotated[list[JSON], about("Up to 1,000.")],
        dry_run: Annotated[bool, about("Only check. Check all parts of an export before you write the first.")] = False,
    ) -> RestorePayload:
        added, deleted = await restore.restore(info.context.database, records, dry_run=dry_run)
        return RestorePayload(added=added, deleted=deleted)

    @mutation(
        Role.ADMIN, "As storeCheck, and derive again what can be, and take out secrets.", as_sent=["after", "workspace"]
    )
    async def store_repair(
        self, info: Info, after: Cursor = None, workspace: Annotated[str | None, about("By default, all.")] = None
    ) -> RepairPayload:
        database, generations = info.context.database, info.context.services.search.generations
        return RepairPayload(
            page=await integrity.check_page(database, generations, after, repair=True, workspace=workspace)
        )
