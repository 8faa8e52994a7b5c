"""Validates a rule's `if` and compiles it to a predicate. Pure functions."""

import operator
from collections.abc import Callable, Sequence
from typing import TypeGuard

from decisis.core.policy.budget import check_budget
from decisis.core.policy.regexes import compile_regex
from decisis.model.errors import FieldPath, Invalid

Test = Callable[[object], bool]

REGEX_LENGTH = 1_000
_MISSING = object()
_COMPARISONS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
_OPERATORS = ("$and", "$or", "$not", "$eq", "$ne", "$in", "$nin", "$exists", *_COMPARISONS, "$contains", "$regex")


class QuotedNumber(str):
    """Text such as "5000", which patterns match both as that text and as the number."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return float(self) == other if _is_number(other) else str.__eq__(self, other)

    def __repr__(self) -> str:
        return str(self)


def compile_pattern(pattern: object, path: FieldPath) -> Test:
    """`path` locates the pattern in error messages. Every step whose time depends on the value checks the budget."""
    check_budget()
    if isinstance(pattern, list):
        wanted = [compile_pattern(element, [*path, index]) for index, element in enumerate(pattern)]
        return lambda value: isinstance(value, list) and all(_some(test, value) for test in wanted)
    if not isinstance(pattern, dict):
        return lambda value: value == pattern and equal(value, pattern)
    if not pattern:
        return lambda value: isinstance(value, dict)
    return _all_of(
        [(_operator if key.startswith("$") else _field)(key, operand, [*path, key]) for key, operand in pattern.items()]
    )


def context_paths(pattern: object, prefix: str = "") -> set[str]:
    """Returns the paths that a valid pattern reads."""
    if not isinstance(pattern, dict) or not pattern:
        return {prefix} - {""}
    found: set[str] = set()
    for key, operand in pattern.items():
        if key in ("$and", "$or", "$not"):
            found = found.union(*(context_paths(one, prefix) for one in ([operand] if key == "$not" else operand)))
        elif key.startswith("$"):
            found |= {prefix} - {""}
        else:
            found |= context_paths(operand, f"{prefix}.{key}" if prefix else key)
    return found


def equal(one: object, other: object) -> bool:
    """JSON equality, in which true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(equal(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(equal, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _some(test: Test, elements: Sequence[object]) -> bool:
    for element in elements:
        check_budget()
        if test(element):
            return True
    return False


def _all_of(tests: list[Test]) -> Test:
    def test(value: object) -> bool:
        # A loop, since all() over a generator takes twice as long, and this runs for every rule.
        for one in tests:  # noqa: SIM110
            if not one(value):
                return False
        return True

    return tests[0] if len(tests) == 1 else test


def _field(key: str, pattern: object, path: FieldPath) -> Test:
    steps = [
        (step, int(step) if step.isascii() and step.isdigit() and len(step) < 10 else None) for step in key.split(".")
    ]
    if any(not step or step.startswith("$") for step, _ in steps):
        raise Invalid.of_field(
            path, "is not a path: each step needs a name, and an operator has to be a key of its own"
        )
    inner = compile_pattern(pattern, path)

    def test(value: object) -> bool:
        for name, index in steps:
            if isinstance(value, dict):
                value = value.get(name, _MISSING)
            elif isinstance(value, list) and index is not None and index < len(value):
                value = value[index]
            else:
                value = _MISSING
        return inner(value)

    return test


def _operator(name: str, operand: object, path: FieldPath) -> Test:
    match name:
        case "$and" | "$or":
            if not (isinstance(operand, list) and operand):
                raise Invalid.of_field(path, "must be a list of one pattern or more")
            tests = [compile_pattern(one, [*path, index]) for index, one in enumerate(operand)]
            return _all_of(tests) if name == "$and" else lambda value: any(test(value) for test in tests)
        case "$not":
            negated = compile_pattern(operand, path)
            return lambda value: not negated(value)
        case "$eq" | "$ne":
            return lambda value: equal(value, operand) == (name == "$eq")
        case "$in" | "$nin":
            if not isinstance(operand, list):
                raise Invalid.of_field(path, "must be a list")
            return lambda value: (value in operand and any(equal(value, one) for one in operand)) == (name == "$in")
        case "$exists":
            if not isinstance(operand, bool):
                raise Invalid.of_field(path, "must be true or false")
            return lambda value: (value is not _MISSING) == operand
        case "$gt" | "$gte" | "$lt" | "$lte":
            if not _is_number(operand):
                raise Invalid.of_field(path, "must be a number")
            return lambda value: _compares(name, float(value) if isinstance(value, QuotedNumber) else value, operand)
        case "$contains":
            return lambda value: _contains(value, operand)
        case "$regex":
            if not isinstance(operand, str) or len(operand) > REGEX_LENGTH:
                raise Invalid.of_field(path, f"must be text of up to {REGEX_LENGTH:,} characters")
            is_found = compile_regex(operand, path)
            return lambda value: isinstance(value, str) and is_found(value)
    raise Invalid.of_field(path, f"is not an operator. Use: {', '.join(_OPERATORS)}")


def _compares(name: str, value: object, operand: float) -> bool:
    return _is_number(value) and bool(_COMPARISONS[name](value, operand))


def _contains(value: object, part: object) -> bool:
    check_budget()
    if isinstance(value, str):
        return isinstance(part, str) and part in value
    return isinstance(value, list) and _some(lambda element: equal(element, part), value)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)
