"""A dry run of logging decisions, with which an import checks a whole file first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from decisis.core.decisions.log import Plan
from decisis.core.graph.refusals import id_taken
from decisis.core.secrets.fingerprints import is_retry
from decisis.model.errors import Refusal
from decisis.store import Runner


class Verdict(StrEnum):
    NEW = "NEW"
    STORED = "STORED"
    DELETED = "DELETED"
    REFUSED = "REFUSED"


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    refusal: Refusal | None = None
    missing: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)


async def check_decisions(runner: Runner, plans: Sequence[Plan | Refusal]) -> list[Check]:
    """A Refusal in `plans` is an input that failed validation."""
    valid = [plan for plan in plans if isinstance(plan, Plan)]
    ids = {plan.decision.id for plan in valid} | {id for plan in valid for id, _ in plan.references()}
    [row] = await runner.read("decisions/known_ids", ids=list(ids))
    stored, deleted = dict(row["stored"]), set(row["deleted"])

    def check(plan: Plan | Refusal) -> Check:
        if isinstance(plan, Refusal):
            return Check(Verdict.REFUSED, plan)
        id = plan.decision.id
        if id in deleted or (plan.decision.is_about_erased and id not in stored):
            return Check(Verdict.DELETED)
        named = list(dict.fromkeys(other for other, _ in plan.references()))
        missing = [other for other in named if other not in stored and other not in deleted]
        erased = [other for other in named if other in deleted]
        if id not in stored:
            return Check(Verdict.NEW, None, missing, erased)
        if is_retry(stored[id], plan.decision.fingerprint):
            return Check(Verdict.STORED, None, missing, erased)
        return Check(Verdict.REFUSED, id_taken(id, [*plan.path, "id"]), missing, erased)

    return [check(plan) for plan in plans]
