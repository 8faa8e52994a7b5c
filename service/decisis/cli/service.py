"""The serve and status commands."""

import os
import shutil
import time
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Annotated

import typer

from decisis.cli.common import AsJson, clear_errors, connected, print_json
from decisis.cli.progress import steps
from decisis.cli.terminal import plain
from decisis.client import operations, results
from decisis.model.defaults import without_none
from decisis.model.errors import Refusal, SetupError

if TYPE_CHECKING:
    from decisis.client.connection import Connection
    from decisis.model.home import Home
    from decisis.model.settings import Settings
    from decisis.server.services import Services


def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 7464, or any if that is taken.")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. Default: 127.0.0.1.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Add a small example workspace, named demo.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, max=64, help="How many processes answer. Default: 1.")] = None,
) -> None:
    """Run the service, with a Neo4j of its own unless DECISIS_NEO4J_URI names one."""
    from decisis.server.signals import exit_on_signals

    exit_on_signals()

    from decisis.model.home import Home
    from decisis.model.settings import read_settings
    from decisis.server.listener import listen, url_of

    with clear_errors(), ExitStack() as stack:
        settings = read_settings(port=port, host=host, workers=workers)
        home = Home(settings.home)
        home.prepare()
        if not stack.enter_context(home.held(wait=1)):
            raise _already_running(home)
        listener = stack.enter_context(listen(settings))
        url = url_of(listener)
        stack.enter_context(home.announced(url))

        if settings.workers > 1:
            # The workers add up their metrics in files. The library reads this when it is imported.
            shutil.rmtree(home.metrics, ignore_errors=True)
            home.metrics.mkdir(mode=0o700)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(home.metrics)

        from decisis.server.serve import serve as run

        starting = stack.enter_context(ExitStack())

        def on_ready(services: "Services", story: str | None) -> None:
            starting.close()
            print(_boot_message(settings, url, services, demo, story), flush=True)

        run(settings, listener, demo=demo, report=starting.enter_context(steps()), on_ready=on_ready)


def _already_running(home: "Home") -> SetupError:
    from decisis.model.home import AlreadyRunning

    deadline = time.monotonic() + 3
    while (address := home.address()) is None and time.monotonic() < deadline:
        time.sleep(0.05)
    where = f" at {address.url} (process {address.pid})" if address else ""
    return AlreadyRunning(
        f"{AlreadyRunning.OPENING}{where} on {home.folder}. Use it, end it with `decisis stop`, "
        "or set another DECISIS_HOME."
    )


def _boot_message(settings: "Settings", url: str, services: "Services", demo: bool, story: str | None) -> str:
    rows = {
        "Explorer": url,
        "API": f"{url}/graphql",
        "MCP": f"{url}/mcp",
        "Neo4j Browser": services.browser_url,
        "Neo4j": services.neo4j_uri,
        "Password": None if settings.neo4j_uri else "decisis status --show-password",
        "Data": f"database {services.database.name} of that Neo4j" if settings.neo4j_uri else str(settings.home),
        "Demo": story,
        "Try": 'decisis find "our builds are slow"' if demo else None,
    }
    return "Decisis is ready.\n" + _table(rows)


def status(
    show_password: Annotated[bool, typer.Option("--show-password", help="Also print the password of Neo4j.")] = False,
    start: Annotated[bool, typer.Option(help="Start the local service if it is not running.")] = True,
    as_json: AsJson = False,
) -> None:
    """Say where the service is and what it holds."""
    with connected(as_json, start=start, syncs=False) as (connection, settings):
        reported = connection.execute(operations.STATUS)["status"]
        queued, home = _queued(settings), None if settings.url else str(settings.home)
        password = neo4j_password(settings, connection.url) if show_password else None
        if not as_json:
            return print(_status_text(reported, connection, home, password, queued))
        facts = {
            "url": connection.url,
            "sign_in_url": _sign_in_url(connection),
            "neo4j_uri": reported["neo4jUri"],
            "browser_url": reported["browserUrl"],
            "home": home,
            "version": reported["version"],
            "model": reported["model"],
            "unindexed": reported["unindexed"],
            "index_failures": reported["indexFailures"],
            "store_id": reported["storeId"],
            "tenant": reported["tenant"],
            "unconsolidated": reported["consolidation"]["waiting"],
            "consolidation_waits_for": reported["consolidation"]["blockedBy"] or reported["consolidation"]["activity"],
            "queue": queued,
            "counts": _counts(reported),
        }
        return print_json(facts | without_none(neo4j_password=password))


def _counts(reported: results.StatusQueryStatus) -> dict[str, int]:
    by_kind = {f"{row['kind'].lower()}s": row["count"] for row in reported["counts"]}
    return by_kind | {"supersessions": reported["supersessions"]}


def _sign_in_url(connection: "Connection") -> str | None:
    try:
        path = connection.execute(operations.SIGN_IN_PATH)["status"]["signInPath"]
    except Refusal:
        # This command has to show the version of a service that is older than it.
        return None
    return path and connection.url + path


def _queued(settings: "Settings") -> dict[str, int]:
    from decisis.client.queue import Queue
    from decisis.model.home import Home

    with closing(Queue(Home(settings.home))) as queue:
        return dict(zip(("waiting", "refused"), queue.counts(), strict=True))


def neo4j_password(settings: "Settings", url: str) -> str:
    """From this machine's files or settings. The API never gives it out."""
    from decisis.model.home import Home
    from decisis.store.local_neo4j import stored_password

    home = Home(settings.home)
    if settings.neo4j_uri and settings.neo4j_password:
        return settings.neo4j_password.get_secret_value()
    if home.serves(url) and (password := stored_password(home.neo4j)):
        return password
    raise SetupError(f"The password of that service's Neo4j is not in {home.folder}. Ask whoever runs it.")


def _status_text(
    reported: results.StatusQueryStatus,
    connection: "Connection",
    home: str | None,
    password: str | None,
    queued: dict[str, int],
) -> str:
    url, sign_in_url, notes = connection.url, _sign_in_url(connection), reported["consolidation"]
    held = [f"{count:,} {name if count > 1 else name[:-1]}" for name, count in _counts(reported).items() if count]
    rows = {
        "Explorer": url,
        "Sign-in link": sign_in_url and f"{sign_in_url} (for 10 minutes)",
        "API": f"{url}/graphql",
        "Neo4j Browser": reported["browserUrl"],
        "Neo4j": reported["neo4jUri"],
        "Password": password,
        "Data": home,
        "Model": reported["model"],
        "Holds": ", ".join(held) or "nothing yet",
        "Unindexed": f"{reported['unindexed']:,}",
        "Notes": f"{notes['waiting']:,} wait for consolidation. {notes['blockedBy'] or notes['activity'] or ''}"
        if notes["waiting"]
        else None,
        "Queue": "{waiting:,} waiting, {refused:,} set aside; see `decisis queue list`".format_map(queued)
        if any(queued.values())
        else None,
    }
    failures = [f"\n  Not indexed: {plain(one['id'])}: {plain(one['error'])}" for one in reported["indexFailures"]]
    return f"Decisis {plain(reported['version'])} is running.\n{_table(rows)}{''.join(failures)}"


def _table(rows: dict[str, str | None]) -> str:
    return "\n".join(f"  {name:<15}{plain(value)}" for name, value in rows.items() if value)
