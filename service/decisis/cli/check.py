"""The check command."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from decisis.cli.common import AsJson, Tenant, as_operator, print_json, tenants_of
from decisis.cli.progress import counted
from decisis.cli.terminal import print_line
from decisis.client import operations, results
from decisis.model.progress import Progress

if TYPE_CHECKING:
    from decisis.client.connection import Connection

_SHOWN = 100


def check(
    repair: Annotated[
        bool, Option("--repair", help="Take out secrets, and derive statuses, outcomes and search entries again.")
    ] = False,
    tenant: Tenant = None,
    as_json: AsJson = False,
) -> None:
    """Verify the graph and its search entries, and list stored secrets. It exits with 1 if problems remain."""

    with as_operator(as_json, tenant) as (connection, _), counted() as progress:
        pages = [
            (one.tenant or "", page) for one in tenants_of(connection) for page in check_tenant(one, progress, repair)
        ]
    checked = sum(page["checked"] for _, page in pages)
    problems = [(name, one, repair and one["repairable"]) for name, page in pages for one in page["problems"]]
    remarks = [(name, one) for name, page in pages for one in page["remarks"]]
    remaining = sum(not repaired for *_, repaired in problems)
    if as_json:
        listed = [{"tenant": name, **problem, "repaired": repaired} for name, problem, repaired in problems]
        noticed = [{"tenant": name, **note} for name, note in remarks]
        print_json({"ok": not remaining, "checked": checked, "problems": listed, "remarks": noticed})
    else:
        for name, problem, repaired in problems[:_SHOWN]:
            remark = "Repaired." if repaired else "--repair mends this." if problem["repairable"] else ""
            print_line(
                (name, "dim"), (problem["id"], "cyan"), (problem["message"], ""), (remark, "green"), hanging="  "
            )
        for name, note in remarks[:_SHOWN]:
            print_line(("Note:", "yellow"), (name, "dim"), (note["id"], "cyan"), (note["message"], ""), hanging="  ")
        if len(remarks) > _SHOWN:
            print(f"There are {len(remarks) - _SHOWN:,} more notes, which --json lists.")
        found_in_all = f"{len(problems):,} found, {remaining:,} left" if problems else "none"
        print(f"Checked {checked:,} nodes. Problems: {found_in_all}.")
    if remaining:
        raise Exit(1)


def check_tenant(
    connection: "Connection", progress: Progress, repair: bool, workspace: str | None = None
) -> Iterator[results.CheckPage]:
    total = sum(row["count"] for row in connection.execute(operations.STATUS)["status"]["counts"])
    checked, after = 0, None
    while True:
        if repair:
            page = connection.execute(operations.STORE_REPAIR, after=after, workspace=workspace)["storeRepair"]["page"]
        else:
            page = connection.execute(operations.STORE_CHECK, after=after)["page"]
        yield page
        checked, after = checked + page["checked"], page["next"]
        if after is None:
            return
        progress("Checking the store", checked, max(checked, total))
