"""Says what appending the decisions of a list would do. Unlike a record, such a decision is never updated."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from decisis.core.decisions.check import Check, Verdict, check_decisions
from decisis.core.decisions.log import Plan
from decisis.core.sync.importing import Step
from decisis.model.errors import IdTaken, Refusal
from decisis.model.text import listed
from decisis.store import Runner


@dataclass(frozen=True)
class LineReport:
    step: Step
    deleted: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    warning: str | None = None


async def compare_list(runner: Runner, plans: Sequence[Plan | Refusal]) -> list[LineReport]:
    """A Refusal in `plans` is an input that failed validation."""
    checks = await check_decisions(runner, plans)
    # It may have been stored before what it names was deleted, or afterwards and without those links.
    again = await check_decisions(runner, list(map(_without_deleted, plans, checks)))
    return list(map(_report, plans, checks, again))


def _without_deleted(plan: Plan | Refusal, check: Check) -> Plan | Refusal:
    if isinstance(plan, Refusal) or not check.deleted or check.verdict is Verdict.STORED:
        return plan
    request = plan.request
    kept = {
        "parent": None if request.parent in check.deleted else request.parent,
        "informed_by": [id for id in request.informed_by or () if id not in check.deleted],
        "supersedes": [id for id in request.supersedes or () if id not in check.deleted],
    }
    return Plan(request.model_copy(update=kept), plan.path)


def _report(plan: Plan | Refusal, first: Check, check: Check) -> LineReport:
    if isinstance(plan, Refusal):
        return LineReport(Step.IGNORE, faults=[str(fault) for fault in plan.faults])
    id, deleted = plan.decision.id, first.deleted
    if check.verdict is Verdict.DELETED:
        return LineReport(Step.SKIP, [id], warning=f"skipped, because {id} was deleted, and stays so")
    if not isinstance(check.refusal, IdTaken):
        is_new = check.verdict is Verdict.NEW
        warning = f"its links to {listed(deleted)} are left out: those were deleted" if is_new and deleted else None
        return LineReport(Step.ADD if is_new else Step.KEEP, deleted, check.missing, warning=warning)
    if len(deleted) > 1:
        # A run between two deletions stored it with some of those links, and nothing says with which.
        warning = f"skipped, because {id} is stored, and cannot be compared now that its links were deleted"
        return LineReport(Step.SKIP, deleted, warning=warning)
    fault = (
        f"{id} is stored with other content, or in another workspace than {plan.decision.properties['workspace']}. "
        "An import changes nothing that is stored: give this record a new id, or name that --workspace."
    )
    return LineReport(Step.IGNORE, deleted, check.missing, [fault])
