"""The keys commands."""

import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decisis.cli.common import AsJson, Tenant, as_operator, print_json, tenants_of
from decisis.cli.terminal import plain, print_line
from decisis.client import operations, results
from decisis.model.enums import Role
from decisis.model.errors import Invalid, NotFound, Unauthorized
from decisis.model.ids import key_id_for, new_key_secret

if TYPE_CHECKING:
    from decisis.client.connection import Connection
    from decisis.model.settings import Settings

# The other processes of the service look for changes each second.
_SPREAD_SECONDS = 1.1


def create(
    name: Annotated[str, Option(help="Who or what it is for.")],
    role: Annotated[
        Role,
        Option(
            case_sensitive=False,
            help="propose cannot change what stands. admin adds rules, deletion, restore and keys.",
        ),
    ] = Role.WRITE,
    tenant: Annotated[
        str | None, Option(help="A new name makes a new tenant. Default: your key's, or `default`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, which is shown once. After the first, every request needs one."""
    with as_operator(as_json, tenant) as (connection, settings):
        tenant = connection.execute(operations.IDENTITY)["status"]["tenant"]
        secret = new_key_secret(tenant)
        try:
            key = connection.execute(operations.KEY_CREATE, name=name, role=role, secret=secret)["keyCreate"]["key"]
        except Unauthorized:
            # If the answer for the first key was lost, that key has closed the service to our retry.
            if not _is_accepted(secret, connection, settings):
                raise
            id, now = key_id_for(secret), datetime.now(UTC).isoformat()
            key = {"id": id, "tenant": tenant, "name": name, "role": role.value, "createdAt": now, "revokedAt": None}
        time.sleep(_SPREAD_SECONDS)
        if as_json:
            return print_json({"key": secret, **_facts(key)})
        _print_key(key)
        return print(f"\n  DECISIS_API_KEY={secret}\n\nKeep it now: it cannot be shown again.")


def list_keys(tenant: Tenant = None, as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    with as_operator(as_json, tenant) as (connection, _):
        keys = [key for one in tenants_of(connection) for key in _keys_of(one)]
        if as_json:
            return print_json({"keys": list(map(_facts, keys))})
        for key in keys:
            _print_key(key)
        return None if keys else print("There are no keys. Make one with `decisis keys create --name NAME`.")


def revoke(
    key: Annotated[str, Argument(help="Its id, or its name.")], tenant: Tenant = None, as_json: AsJson = False
) -> None:
    """Revoke a key. Revoking the last does not open the service again."""
    with as_operator(as_json, tenant) as (connection, _):
        holders = [
            one for one in tenants_of(connection) if any(key in (known["id"], known["name"]) for known in _keys_of(one))
        ]
        if not holders:
            raise NotFound("No key has that id or name. `decisis keys list` shows them.")
        if len(holders) > 1:
            raise Invalid(f"Several tenants have a key named {key}. Name it by its id, or give --tenant.")
        revoked = holders[0].execute(operations.KEY_REVOKE, id=key)["keyRevoke"]["key"]
        time.sleep(_SPREAD_SECONDS)
        print_json(_facts(revoked)) if as_json else _print_key(revoked)


def _is_accepted(secret: str, connection: "Connection", settings: "Settings") -> bool:
    from pydantic import SecretStr

    from decisis.client.connection import Connection

    with_key = settings.model_copy(update={"api_key": SecretStr(secret)})
    with closing(Connection(lambda: connection.url, with_key)) as trial:
        try:
            trial.execute(operations.IDENTITY)
        except Unauthorized:
            return False
    return True


def _keys_of(connection: "Connection") -> Sequence[results.Key]:
    return connection.execute(operations.KEYS)["keys"]


def _facts(key: results.Key) -> dict[str, object]:
    named = {name: key[name] for name in ("id", "tenant", "name")}
    return {**named, "role": key["role"].lower(), "created_at": key["createdAt"], "revoked_at": key["revokedAt"]}


def _print_key(key: results.Key) -> None:
    facts = f"{key['role'].lower()} · tenant {plain(key['tenant'])} · made {key['createdAt'][:10]}"
    revoked = f"revoked {key['revokedAt'][:10]}" if key["revokedAt"] else ""
    print_line((key["id"], "cyan"), (key["name"], "bold"), (facts, "dim"), (revoked, "yellow"))
