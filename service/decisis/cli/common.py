"""The commands' shared options, connection and error handling."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from decisis.cli.arguments import moment
from decisis.cli.progress import steps
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import DecisisError, Refusal

if TYPE_CHECKING:
    from decisis.client.connection import Connection
    from decisis.model.settings import Settings

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
Author = Annotated[str | None, typer.Option(help="Who does this. Default: DECISIS_AUTHOR, or your login name.")]
IfRevision = Annotated[int | None, typer.Option(metavar="N", help="Refuse unless it is still at this revision.")]
Id = Annotated[str | None, typer.Option("--id", help="Choose one to make a second run harmless.")]
CreatedAt = Annotated[str | None, typer.Option(metavar="DATE", callback=moment, help="When it happened. Default: now.")]
Rationale = Annotated[str | None, typer.Option("--rationale", "--why", "-r", help="Why.")]
First = Annotated[int, typer.Option("--first", "--limit", "-n", min=1, max=1000, help="How many at most.")]
About = Annotated[str | None, typer.Option("--subject", metavar="KIND:NAME", help="Only about this subject.")]
Subjects = Annotated[
    list[str] | None,
    typer.Option("--subject", metavar="KIND:NAME", help="Whom or what it is about, such as customer:acme. Repeatable."),
]
Tenant = Annotated[str | None, typer.Option(help="Only this tenant. Default: your key's, or all for the owner.")]
Workspace = Annotated[
    str | None,
    typer.Option("--workspace", "-w", help="Default: DECISIS_WORKSPACE, or that of the git repository or folder."),
]
ListWorkspaces = Annotated[
    list[str] | None, typer.Option("--workspace", "-w", help="Repeatable; * is all. Default: as for a write.")
]


def _unless_all(named: list[str] | None) -> list[str] | None:
    return None if ALL_WORKSPACES in (named or ()) else named


Workspaces = Annotated[
    list[str] | None, typer.Option("--workspace", "-w", callback=_unless_all, help="Repeatable. Default: all.")
]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def clear_errors(as_json: bool = False) -> Iterator[None]:
    """An expected failure ends the command with its message on stderr, and with --json also on stdout."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        yield
    except DecisisError as error:
        # Two fields of one query may be refused for the same reason.
        faults = {str(fault): fault for fault in (error.faults if isinstance(error, Refusal) else [error])}.values()
        if as_json:
            listed = [
                {"code": fault.code, "message": str(fault), "field": getattr(fault, "field", [])} for fault in faults
            ]
            print_json({"errors": listed})
        print("Error: " + "\n  ".join(plain(str(fault)) for fault in faults), file=sys.stderr)
        raise typer.Exit(getattr(error, "exit_code", 1)) from None
    finally:
        # If the reader has gone, as after `| head`, Typer ends quietly here. Python's own flush at exit complains.
        print(end="", flush=True)


@contextmanager
def connected(
    as_json: bool, *, start: bool = True, flush_seconds: float = 5, as_operator: bool = False, syncs: bool = True
) -> Iterator[tuple["Connection", "Settings"]]:
    """Delivers queued notes first, within a time limit.

    If it `syncs`, the store first takes in the repository's records, which afterwards get what the command recorded.
    """
    from decisis.cli.sync import sync_unasked
    from decisis.client.connection import Connection
    from decisis.client.local_service import service_url
    from decisis.client.outbox import Outbox
    from decisis.model.settings import read_settings

    with clear_errors(as_json):
        settings = _as_owner(read_settings(), as_operator)

        def locate() -> str:
            with steps() as report:
                return service_url(settings, report, start=start)

        with (
            closing(Outbox(settings)) as outbox,
            closing(
                Connection(locate, settings, before_request=cache(lambda: outbox.flush(flush_seconds)))
            ) as connection,
        ):
            syncs = syncs and start and not as_operator
            if syncs:
                sync_unasked(connection, settings, writes=False)
            mutations = connection.mutations
            yield connection, settings
            if syncs and connection.mutations > mutations:
                print(end="", flush=True)
                sync_unasked(connection, settings, writes=True)


@contextmanager
def as_operator(as_json: bool, tenant: str | None) -> Iterator[tuple["Connection", "Settings"]]:
    with connected(as_json, as_operator=True) as (connection, settings):
        connection.tenant = tenant
        yield connection, settings


def tenants_of(connection: "Connection") -> list["Connection"]:
    """Connections to the named tenant, or else to each accessible one."""
    names = [connection.tenant] if connection.tenant is not None else connection.execute(operations.TENANTS)["tenants"]
    return [connection.in_tenant(name) for name in names]


def _as_owner(settings: "Settings", as_operator: bool) -> "Settings":
    """The owner needs no key, even with DECISIS_URL. An operator with the database's password starts a service."""
    from pydantic import SecretStr

    from decisis.model.home import Home

    home = Home(settings.home)
    if settings.url is None or settings.api_key is not None:
        return settings
    if home.serves(settings.url) and (token := home.owner_token()):
        return settings.model_copy(update={"api_key": SecretStr(token)})
    return settings.model_copy(update={"url": None}) if as_operator and settings.neo4j_uri else settings
