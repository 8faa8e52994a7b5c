"""Names the rules behind each part of a selection. A rule that matched may have had no effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from decisis.client.results import Choice, MatchedRule


@dataclass(frozen=True)
class Cause:
    words: str
    """They lead up to the names of the rules, if there are any."""
    rules: list[MatchedRule]


@dataclass(frozen=True)
class Verdict:
    sign: Literal["Selected", "Allowed", "Denied"]
    tool: str
    causes: list[Cause]


@dataclass(frozen=True)
class Explanation:
    verdicts: list[Verdict]
    dropped: list[MatchedRule]
    """The rules whose allow lists the fallback dropped."""
    idle: list[MatchedRule]
    """The rules that matched, and are behind nothing."""


def explain(choice: Choice, rules: Sequence[MatchedRule]) -> Explanation:
    allowing = [rule for rule in rules if _tools_of(rule, "allow") is not None]
    dropped = allowing if choice["fallback"]["reason"] == "allowlist_filtered_all" else []

    def naming(tool: str, list_name: str) -> list[MatchedRule]:
        return [rule for rule in rules if tool in (_tools_of(rule, list_name) or ())]

    def allowed(tool: str) -> Verdict:
        causes = [Cause("Preferred by", preferring)] if (preferring := naming(tool, "prefer")) else []
        if dropped:
            causes.append(Cause("Allowed by the fallback", []))
        else:
            causes.append(Cause("Allowed by", allowing) if allowing else Cause("No rule denies it", []))
        if tool == choice["selected"] and not preferring and len(choice["ordered"]) > 1:
            causes.append(Cause("The request named it first", []))
        return Verdict("Selected" if tool == choice["selected"] else "Allowed", tool, causes)

    def denied(tool: str, reason: str) -> Verdict:
        cause = {
            "deny_list": Cause("Denied by", naming(tool, "deny")),
            "not_in_allow_list": Cause(
                "Not on the allow list of", [rule for rule in allowing if rule not in naming(tool, "allow")]
            ),
            "control_profile": Cause("Ruled out by the request's control profile", []),
        }[reason]
        return Verdict("Denied", tool, [cause])

    verdicts = [*map(allowed, choice["ordered"]), *(denied(one["name"], one["reason"]) for one in choice["denied"])]
    named = [*dropped, *(rule for verdict in verdicts for cause in verdict.causes for rule in cause.rules)]
    return Explanation(verdicts, dropped, [rule for rule in rules if rule not in named])


def _tools_of(rule: MatchedRule, list_name: str) -> Sequence[object] | None:
    match rule["then"]:
        case {"tool": dict(lists)} if isinstance(tools := lists.get(list_name), list):
            return tools
    return None
