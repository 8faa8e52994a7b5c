"""Finds the spellings by which a request would slip past a rule, as a model's often do. Pure functions."""

import re
from collections.abc import Mapping, Sequence

from decisis.core.policy.patterns import QuotedNumber
from decisis.model.errors import Invalid

_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?")


def as_meant(context: Mapping[str, object]) -> dict[str, object]:
    """The context with `"5000"` also as a number, and `{"agent.role": x}` also as `{"agent": {"role": x}}`."""
    meant = {key: _value_as_meant(value) for key, value in context.items()}
    for key in [key for key in meant if "." in key]:
        *steps, last = key.split(".")
        inner = meant
        for step in steps:
            known = inner.get(step)
            nested = dict(known) if isinstance(known, dict) else {}
            inner[step], inner = nested, nested
        inner.setdefault(last, meant[key])
    return meant


def _value_as_meant(value: object) -> object:
    if isinstance(value, dict):
        return as_meant(value)
    if isinstance(value, list):
        return [_value_as_meant(item) for item in value]
    return QuotedNumber(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value


def missed_rule(name: str) -> Invalid:
    return Invalid(
        f"The rule {name} would apply if the context were written as rules read it. Send numbers without quotes, and "
        'write {"agent": {"role": ...}} for "agent.role".',
        ["context"],
    )


def check_letter_case(allowed: Sequence[str], tool: Mapping[str, list[str]]) -> None:
    denied = {name.casefold(): name for name in tool.get("deny", ())}
    for name in allowed:
        if (other := denied.get(name.casefold())) and name not in tool.get("allow", ()):
            raise Invalid(
                f"The rules deny {other}, from which {name} differs only in letter case. Leave it out of the "
                "candidates, or have the rule name it.",
                ["candidates"],
            )
