"""Merges the matching rules into one policy. Pure functions."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from decisis.core.policy.budget import check_budget
from decisis.core.policy.patterns import equal
from decisis.core.policy.rule import Rule

_SUMMARY_LINES = 5
_LINE_LENGTH = 200


@dataclass(frozen=True)
class Conflict:
    path: str
    winner: Rule


@dataclass(frozen=True)
class Merged:
    rules: list[Rule]
    """Highest score first."""
    tool: dict[str, list[str]]
    rest: dict[str, object]
    conflicts: list[Conflict]

    @property
    def policy(self) -> dict[str, object]:
        return {"tool": self.tool, **self.rest}

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps(self.policy, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    @property
    def tool_conflicts(self) -> list[str]:
        """Describes where one rule overrides another."""
        tool, lines = self.tool, []
        allowing, preferring = (_with_list(self.rules, name) for name in ("allow", "prefer"))
        if len(allowing) > 1 and not tool["allow"]:
            lines.append(f"[allow_intersection_empty] No tool is allowed by all of: {_names(allowing)}")
        deny = set(tool.get("deny", ()))
        for name in ("allow", "prefer"):
            if denied := [one for one in tool.get(name, ()) if one in deny]:
                lines.append(f"[deny_overrides_{name}] Denied, and so not used: {', '.join(denied)}")
        if len({rule.tool["prefer"][0] for rule in preferring if rule.tool["prefer"]}) > 1:
            lines.append(f"[prefer_competing] These prefer different tools, and the first wins: {_names(preferring)}")
        return [line[:_LINE_LENGTH] for line in lines[:_SUMMARY_LINES]]


def merge(rules: Iterable[Rule]) -> Merged:
    ranked = sorted(rules, key=lambda rule: (-rule.score, rule.name))
    lists = {name: [rule.tool[name] for rule in _with_list(ranked, name)] for name in ("allow", "deny", "prefer")}
    tool = {
        name: list(dict.fromkeys(one for names in found for one in names)) for name, found in lists.items() if found
    }
    if "allow" in tool:
        everywhere = set(tool["allow"]).intersection(*lists["allow"])
        tool["allow"] = [name for name in tool["allow"] if name in everywhere]

    conflicts: list[Conflict] = []
    rest = [(rule, {key: value for key, value in rule.policy.items() if key != "tool"}) for rule in ranked]
    return Merged(ranked, tool, _merged_objects(rest, "", conflicts), conflicts)


def touched_paths(policy: Mapping[str, object], prefix: str = "") -> list[str]:
    return [
        path
        for key, value in sorted(policy.items())
        for path in (touched_paths(value, f"{prefix}{key}.") if isinstance(value, dict) and value else [prefix + key])
    ]


def _merged(values: Sequence[tuple[Rule, object]], path: str, conflicts: list[Conflict]) -> object:
    """Merges the values at one path, highest score first. A value of another type than the winner's loses."""
    check_budget()
    winner, best = values[0]
    shape = dict if isinstance(best, dict) else list if isinstance(best, list) else None
    agreeing = [(rule, value) for rule, value in values if (isinstance(value, shape) if shape else equal(value, best))]
    if len(agreeing) < len(values):
        conflicts.append(Conflict(path, winner))
    if shape is list:
        items = (one for _, value in agreeing if isinstance(value, list) for one in value)
        return list({json.dumps(one, sort_keys=True): one for one in items}.values())
    if shape is dict:
        return _merged_objects([(rule, value) for rule, value in agreeing if isinstance(value, dict)], path, conflicts)
    return best


def _merged_objects(
    objects: Sequence[tuple[Rule, Mapping[str, object]]], path: str, conflicts: list[Conflict]
) -> dict[str, object]:
    by_key: dict[str, list[tuple[Rule, object]]] = {}
    for rule, value in objects:
        for key, inner in value.items():
            by_key.setdefault(key, []).append((rule, inner))
    return {key: _merged(inner, f"{path}.{key}" if path else key, conflicts) for key, inner in by_key.items()}


def _with_list(rules: Sequence[Rule], name: str) -> list[Rule]:
    return [rule for rule in rules if name in rule.tool]


def _names(rules: Sequence[Rule]) -> str:
    return ", ".join(rule.name for rule in rules)
