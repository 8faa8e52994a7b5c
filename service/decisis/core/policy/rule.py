"""Validates and compiles rules. Pure functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from decisis.core.graph.nodes import RuleNode
from decisis.core.graph.properties import as_properties
from decisis.core.policy.patterns import Test, compile_pattern, context_paths
from decisis.model.defaults import without_none
from decisis.model.enums import RuleState, Status
from decisis.model.errors import FieldPath, Invalid, Refusal, RuleUnreadable
from decisis.model.generated import inputs
from decisis.model.limits import NAME_LENGTH

T = TypeVar("T")

TOOLS_IN_A_LIST = 100
STATUSES = {
    RuleState.DRAFT: Status.PROPOSED,
    RuleState.SHADOW: Status.PROPOSED,
    RuleState.ACTIVE: Status.ACTIVE,
    RuleState.DISABLED: Status.DEPRECATED,
}
# A default in place of one of these could let through what the rule denies.
_ALWAYS_STORED = ("if", "exceptions", "priority", "weight", "state")
_FORMATS = ("json", "text", "markdown")


class RuleInput(inputs.RuleInput):
    def properties(self) -> dict[str, object]:
        given = without_none(**{"if": self.condition, "exceptions": self.exceptions})
        own = {"if": {}, "exceptions": [], **given, "label": self.name, "status": STATUSES[self.state]}
        return as_properties(self.model_dump(by_alias=True) | own)


@dataclass(frozen=True)
class Rule:
    node: RuleNode
    id: str
    name: str
    state: RuleState
    applies: Test
    policy: Mapping[str, object]
    specificity: int
    score: float

    @classmethod
    def of(cls, node: RuleNode, path: FieldPath = ()) -> "Rule":
        """Raises Invalid, listing every fault."""
        faults: list[Refusal] = []

        def checked(read: Callable[[object, FieldPath], T], value: object, name: str) -> T | None:
            try:
                return read(value, [*path, name])
            except Refusal as fault:
                faults.append(fault)
                return None

        condition = checked(_condition, node.condition, "if")
        exceptions = checked(_exceptions, node.exceptions, "exceptions")
        policy = checked(_policy, node.then, "then")
        if condition is None or exceptions is None or policy is None:
            faults[0].others = faults[1:]
            raise faults[0]

        tests = [_is_for(name, value) for name, value in (("id", node.agent_id), ("team_id", node.team_id)) if value]
        if exceptions:
            tests.append(lambda context: not any(test(context) for test in exceptions))
        applies: Test = (
            (lambda context: condition(context) and all(test(context) for test in tests)) if tests else condition
        )
        specificity = len(context_paths(node.condition))
        score = round(1000 * node.priority + 100 * node.weight * (node.positive - node.negative) + specificity, 6)
        return cls(node, node.id, node.name, RuleState(node.state), applies, policy, specificity, score)

    @property
    def tool(self) -> Mapping[str, list[str]]:
        """Those of the lists `allow`, `deny` and `prefer` that it has."""
        return lists if isinstance(lists := self.policy.get("tool"), dict) else {}

    @classmethod
    def stored(cls, node: RuleNode) -> "Rule":
        """It was checked when it was saved, but may have been edited in Neo4j since."""
        try:
            if missing := [key for key in _ALWAYS_STORED if key not in node.properties]:
                raise ValueError(f"It has no {missing[0]}.")
            return cls.of(node)
        except (Refusal, ValueError, TypeError, RecursionError) as error:
            raise RuleUnreadable(
                f"The rule {node.label} ({node.id}) cannot be read, so no tool is allowed in its workspace. "
                f"Save it again, or disable it. {error}"
            ) from None


def _is_for(name: str, value: str) -> Test:
    flat = "agent_id" if name == "id" else name
    return compile_pattern({"$or": [{f"agent.{name}": value}, {flat: value}]}, ())


def _condition(pattern: object, path: FieldPath) -> Test:
    if not isinstance(pattern, dict):
        raise Invalid.of_field(path, "must be an object, such as {intent: deploy}. An empty one always matches")
    return compile_pattern(pattern, path)


def _exceptions(patterns: object, path: FieldPath) -> list[Test]:
    if not isinstance(patterns, list):
        raise Invalid.of_field(path, "must be a list of patterns, such as [{role: admin}]")
    for index, pattern in enumerate(patterns):
        if not isinstance(pattern, dict) or not pattern:
            raise Invalid.of_field(
                [*path, index], "must be an object that is not empty: an empty one would turn the rule off"
            )
    return [compile_pattern(pattern, [*path, index]) for index, pattern in enumerate(patterns)]


def _policy(then: object, path: FieldPath) -> dict[str, object]:
    policy = dict(_object(then, path, ("tool", "output", "extensions")))
    if "tool" in policy:
        lists = _object(policy["tool"], [*path, "tool"], ("allow", "deny", "prefer"))
        policy["tool"] = {name: _tool_names(names, [*path, "tool", name]) for name, names in lists.items()}
    output = _object(policy.get("output", {}), [*path, "output"], ("format", "strict"))
    if output.get("format", "json") not in _FORMATS:
        raise Invalid.of_field([*path, "output", "format"], f"must be one of: {', '.join(_FORMATS)}")
    if not isinstance(output.get("strict", False), bool):
        raise Invalid.of_field([*path, "output", "strict"], "must be true or false")
    if not isinstance(policy.get("extensions", {}), dict):
        raise Invalid.of_field([*path, "extensions"], "must be an object")
    return policy


def _object(value: object, path: FieldPath, keys: tuple[str, ...]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise Invalid.of_field(path, f"must be an object, with any of: {', '.join(keys)}")
    if unknown := [key for key in value if key not in keys]:
        raise Invalid.of_field([*path, unknown[0]], f"is not known. Use: {', '.join(keys)}")
    return value


def _tool_names(names: object, path: FieldPath) -> list[str]:
    """Trimmed, as candidates are: with a stray space, a denied tool would get through."""
    if not isinstance(names, list) or len(names) > TOOLS_IN_A_LIST:
        raise Invalid.of_field(path, f"must be a list of up to {TOOLS_IN_A_LIST} names, such as [bash]")
    for index, name in enumerate(names):
        if not isinstance(name, str) or not 0 < len(name.strip()) <= NAME_LENGTH:
            raise Invalid.of_field([*path, index], f"must be a tool's name, as text of 1 to {NAME_LENGTH} characters")
    return list(dict.fromkeys(name.strip() for name in names))
