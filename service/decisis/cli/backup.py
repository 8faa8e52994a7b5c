"""The export and restore commands."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from decisis.cli.check import check_tenant
from decisis.cli.common import AsJson, as_operator, print_json
from decisis.cli.progress import counted, steps
from decisis.cli.terminal import plain
from decisis.client import operations
from decisis.model.defaults import ALL_WORKSPACES
from decisis.model.errors import NotFound
from decisis.model.progress import Step
from decisis.model.text import listed

_NO_KEYS = (
    "The tenant {} has no keys here yet. An export holds none, so any that it had do not work. "
    "Make new ones with `decisis keys create --tenant {} --name NAME`."
)


def export(
    file: Annotated[Path, Argument(help="Such as backup.jsonl, or backup.jsonl.gz to compress it.")],
    workspace: Annotated[str | None, Option("--workspace", "-w", help="Only this one. Default: all.")] = None,
    tenant: Annotated[str | None, Option(help="Default: your key's, or `default`.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a tenant or a workspace to a file, as it is at one instant, while writes go on."""
    from decisis.importers.export_file import write_export

    workspace = None if workspace == ALL_WORKSPACES else workspace
    counts: Counter[str] = Counter()
    left_out, as_of = 0, None
    with as_operator(as_json, tenant) as (connection, _), steps() as report:
        own = connection.execute(operations.IDENTITY)["status"]["tenant"]
        tenants = connection.execute(operations.TENANTS)["tenants"]

        def records() -> Iterator[dict[str, object]]:
            nonlocal left_out, as_of
            after = None
            while page := connection.execute(operations.EXPORT, workspace=workspace, after=after)["export"]:
                left_out, as_of, after = left_out + page["edgesLeftOut"], page["asOf"], page["next"]
                for record in page["records"]:
                    assert isinstance(record, dict)
                    counts[str(record["type"])] += 1
                    yield dict(record)
                if after is None:
                    break
                report(Step(f"Exporting ({counts.total():,} records)"))
            # A misspelt name must not replace a backup with an empty one.
            if not counts and (workspace or tenant or file.exists()):
                named = workspace or own
                raise NotFound(f"{named} holds nothing, so no file was written. Check the name, and DECISIS_HOME.")

        has_keys = connection.execute(operations.HAS_KEYS)["status"]["hasKeys"]
        write_export(file, {"tenant": own, "workspace": workspace, "had_keys": has_keys}, records())
    if as_json:
        facts = {"file": str(file), "workspace": workspace, "edges_left_out": left_out, "tenant": own, "as_of": as_of}
        return print_json({**facts, "records": counts.total(), "counts": counts})
    held = f"{counts['node']:,} nodes, {counts['edge']:,} edges and {counts['event']:,} events"
    print(plain(f"Exported {held} of tenant {own} to {file}."))
    if left_out:
        print(f"Edges to other workspaces were left out: {left_out:,}.")
    if others := [name for name in tenants if name != own]:
        print(plain(f"Other tenants, each with its own --tenant: {listed(others)}."))
    return None


def restore(
    file: Annotated[Path, Argument(help="A file that `decisis export` wrote.")],
    tenant: Annotated[str | None, Option(help="Default: your key's, or else the one in the file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Bring back an export, with its ids, history and events. A second run finishes an interrupted one."""

    from decisis.importers.export_file import opened_export
    from decisis.importers.sync.batches import wait_until_searchable
    from decisis.importers.twins import Twins

    done: Counter[str] = Counter()
    with as_operator(as_json, tenant) as (connection, _), opened_export(file) as export, counted() as progress:
        for number in export.verify():
            if number % 10_000 == 0:
                progress("Verifying the file", number, number)
        known = connection.execute(operations.IDENTITY)["status"]
        if tenant is None and known["isOwner"]:
            connection.tenant = export.named("tenant")
        twins = Twins(connection, export)
        for stage, dry_run in (("Checking", True), ("Restoring", False)):
            done.clear()
            for batch in twins.batches():
                answer = connection.execute(operations.RESTORE, records=batch, dryRun=dry_run)["restore"]
                done.update(records=len(batch), added=answer["added"], deleted=answer["deleted"])
                done["nodes"] += sum(record["type"] == "node" for record in batch)
                progress(stage, done["records"], export.count)
        # Statuses and outcomes follow from edges, which differ from the source's unless a whole tenant was new here.
        workspace = export.named("workspace")
        if workspace or twins.ids or done["added"] < done["nodes"]:
            pages = check_tenant(connection, progress, repair=True, workspace=workspace)
            if mended := sorted({one["id"] for page in pages for one in page["problems"] if one["repairable"]}):
                print(plain(f"Derived again from the edges that are here: {listed(mended)}."), file=sys.stderr)
        wait_until_searchable(connection, progress, 0)
        into = connection.tenant or known["tenant"]
        # Format 1 does not say whether there were keys.
        if export.head.get("had_keys", True) and not connection.execute(operations.HAS_KEYS)["status"]["hasKeys"]:
            print(plain(_NO_KEYS.format(into, shlex.quote(into))), file=sys.stderr)
    if as_json:
        return print_json({"tenant": into, "records": export.count, "added": done["added"], "deleted": done["deleted"]})
    left_out = f" Left out, because they have been deleted here: {done['deleted']:,}." if done["deleted"] else ""
    if twins.ids:
        left_out += f" Imported here from the same files, and so given only new outcomes and links: {len(twins.ids):,}."
    return print(
        plain(f"Restored {export.count:,} records into tenant {into}; {done['added']:,} nodes were new.{left_out}")
    )
