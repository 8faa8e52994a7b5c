"""The prune command."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from typer import BadParameter, Option

from decisis.cli.common import AsJson, Workspaces, connected, print_json
from decisis.cli.progress import steps
from decisis.client import operations
from decisis.model.progress import Step
from decisis.model.text import count

_UNITS = {"s": "seconds", "min": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _cutoff(age: str) -> str:
    """There is no `m`: a user who meant months would lose all but the last minutes."""
    if not (parts := re.fullmatch(r"([0-9]{1,4}) ?(s|min|h|d|w)", age.strip().lower())):
        raise BadParameter(f"write an age such as 90d, with one of these units: {', '.join(_UNITS)}.")
    return (datetime.now(UTC) - timedelta(**{_UNITS[parts[2]]: int(parts[1])})).isoformat()


def prune(
    before: Annotated[str, Option("--selections-older-than", metavar="AGE", callback=_cutoff, help="Such as 90d.")],
    workspace: Workspaces = None,
    as_json: AsJson = False,
) -> None:
    """Remove old selections and the feedback on them, in batches. Rules keep their feedback counts."""

    total = 0
    with connected(as_json) as (connection, _), steps() as report:
        while pruned := connection.execute(operations.SELECTION_PRUNE, before=before, workspaces=workspace)[
            "selectionPrune"
        ]["pruned"]:
            total += pruned
            report(Step(f"Pruning ({total:,} so far)"))
    print_json({"pruned": total, "before": before}) if as_json else print(f"Pruned {count(total, 'selection')}.")
