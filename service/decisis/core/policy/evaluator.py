"""Evaluates rules to choose a tool."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from decisis.core.policy.budget import check_budget, within_budget
from decisis.core.policy.merged_policy import Merged, merge
from decisis.core.policy.near_misses import as_meant, check_letter_case, missed_rule
from decisis.core.policy.requests import ControlProfile, Situation
from decisis.core.policy.rule import Rule
from decisis.model.choices import Choice, Denial, Fallback
from decisis.model.enums import RuleState


@dataclass(frozen=True)
class Evaluation:
    considered: int
    applied: Merged
    shadow: Merged | None
    choice: Choice | None
    """None without candidates."""
    shadow_choice: Choice | None

    @property
    def matched(self) -> int:
        return len(self.applied.rules) + (len(self.shadow.rules) if self.shadow else 0)


async def evaluate_for(tenant: str | None, rules: Collection[Rule], situation: Situation) -> Evaluation:
    """Raises, and so allows no tool, if the rules take too long or a near miss would allow one that they do not.

    A near miss is refused rather than read as meant, so that a stored selection replays as it was made.
    """

    def checked() -> Evaluation:
        evaluation = evaluate(rules, situation)
        if evaluation.choice:
            _check_near_misses(rules, situation, evaluation.applied, evaluation.choice["allowed"])
        return evaluation

    return await within_budget(tenant, checked)


def _check_near_misses(rules: Iterable[Rule], situation: Situation, applied: Merged, allowed: list[str]) -> None:
    check_letter_case(allowed, applied.tool)
    context = situation.whole_context()
    if repr(meant := as_meant(context)) == repr(context):
        return
    for rule in rules:
        check_budget()
        if rule.state is RuleState.ACTIVE and rule.applies(meant) and not rule.applies(context):
            deny, allow = rule.tool.get("deny", ()), rule.tool.get("allow", allowed)
            if any(name in deny or name not in allow for name in allowed):
                raise missed_rule(rule.name)


def evaluate(rules: Iterable[Rule], situation: Situation) -> Evaluation:
    context, (profile, _) = situation.whole_context(), situation.control_profile()
    states = (RuleState.ACTIVE, RuleState.SHADOW) if situation.include_shadow else (RuleState.ACTIVE,)
    considered = [rule for rule in rules if rule.state in states]
    matching = []
    for rule in considered:
        check_budget()
        if rule.applies(context):
            matching.append(rule)
    applied, shadow = (
        merge(rule for rule in matching if rule.state is state) for state in (RuleState.ACTIVE, RuleState.SHADOW)
    )
    choice = shadow_choice = None
    if situation.candidates:
        choice = choose(situation.candidates, applied.tool, profile, strict=situation.strict)
        if situation.include_shadow:
            shadow_choice = choose(situation.candidates, shadow.tool, profile, strict=False)
    return Evaluation(len(considered), applied, shadow if situation.include_shadow else None, choice, shadow_choice)


def choose(
    offered: Sequence[str], tool: Mapping[str, list[str]], profile: ControlProfile | None, *, strict: bool
) -> Choice:
    """Only allow lists are ever relaxed."""
    candidates = [name for name in offered if profile is None or _profile_allows(profile, name)]
    deny, allow = set(tool.get("deny", ())), tool.get("allow")
    undenied = [name for name in candidates if name not in deny]
    allowed = undenied if allow is None else [name for name in undenied if name in allow]
    fallback = Fallback(applied=False, reason="none", effective_mode="allow_and_deny")
    if not allowed and not strict:
        allowed = undenied
        fallback = Fallback(
            applied=True,
            reason="allowlist_filtered_all" if allowed else "deny_filtered_all",
            effective_mode="deny_only",
        )

    denied = [Denial(name=name, reason="control_profile") for name in offered if name not in candidates]
    denied += [
        Denial(name=name, reason="deny_list" if name in deny else "not_in_allow_list")
        for name in candidates
        if name not in allowed
    ]
    usable = set(allowed)
    preferred = [name for name in tool.get("prefer", ()) if name in usable]
    ordered = list(dict.fromkeys([*preferred, *allowed]))
    return Choice(
        candidates=candidates,
        allowed=allowed,
        denied=denied,
        preferred=preferred,
        ordered=ordered,
        selected=next(iter(ordered), None),
        fallback=fallback,
    )


def _profile_allows(profile: ControlProfile, tool: str) -> bool:
    name = tool.lower()
    if "broad" in name and "test" in name:
        return profile.allow_broad_test
    return profile.allow_broad_scan or not ("broad" in name and "scan" in name)
