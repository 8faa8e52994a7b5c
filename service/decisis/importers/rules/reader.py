"""Reads a file of rules into GraphQL's input. The service checks the patterns, and its errors get their lines here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from decisis.importers.common.text import read_lines
from decisis.importers.rules.documents import Document, read_document
from decisis.model.enums import RuleState
from decisis.model.errors import Invalid, Refusal, spell

FILE_BYTES = 3 * 2**20
_TEXT = (str,), "text; put it in quotes"
_FIELDS: dict[str, tuple[tuple[type, ...], str]] = {
    "name": _TEXT,
    "state": ((str,), f"one of: {', '.join(RuleState).lower()}"),
    "if": ((dict,), "an object, such as {intent: deploy}"),
    "then": ((dict,), "an object, such as {tool: {deny: [bash]}}"),
    "exceptions": ((list,), "a list of patterns, such as [{role: admin}]"),
    "priority": ((int,), "a whole number from -100 to 100"),
    "weight": ((int, float), "a number from 0 to 2"),
    "agent_id": _TEXT,
    "team_id": _TEXT,
    "rationale": _TEXT,
    "subjects": ((list,), "a list, such as [customer:acme]"),
}
_OTHER_NAMES = {
    "agent": "agent_id",
    "agentid": "agent_id",
    "team": "team_id",
    "teamid": "team_id",
    "description": "rationale",
}
_IN_GRAPHQL = {"agent_id": "agentId", "team_id": "teamId"}


@dataclass(frozen=True)
class RulesFile:
    document: Document
    workspace: str | None
    rules: list[dict[str, object]]

    @contextmanager
    def with_lines(self) -> Iterator[None]:
        """Wraps a request that sends the rules, and adds the file's line to each error about one."""
        try:
            yield
        except Refusal as refusal:
            located = [
                self.document.error(fault.field, str(fault)) if fault.field[:1] == ["rules"] else fault
                for fault in refusal.faults
            ]
            raise _combined(located) from None


def read_rules_file(path: Path) -> RulesFile:
    """Raises one refusal that lists the errors in the file's structure."""
    document = read_document(str(path), "\n".join(read_lines(path, "rules in YAML or JSON", FILE_BYTES)))
    top = document.value
    # An empty file must not be taken for a request to disable every rule.
    if not isinstance(top, dict) or not isinstance(top.get("rules"), list):
        raise document.error(["rules"], "the file needs a list under `rules:`. To disable all, write `rules: []`.")
    errors = [
        document.error([key], f"{key} is not known. Use: workspace, rules.")
        for key in top
        if key not in ("workspace", "rules")
    ]
    if not isinstance(top.get("workspace", ""), str):
        errors.append(document.error(["workspace"], "workspace must be text; put it in quotes."))
    rules = [_rule(document, ["rules", index], rule, errors) for index, rule in enumerate(top["rules"])]
    errors += [
        document.error(
            place, f"{spell(place)} reads as one tool. Give each an item of its own, or put the name in quotes."
        )
        for place in sorted(document.unquoted, key=str)
        if place[3:4] == ("tool",) and str(place[2]).lower() == "then"
    ]
    if errors:
        raise _combined(errors[:50])
    return RulesFile(document, top.get("workspace"), rules)


def _rule(document: Document, place: list[str | int], given: object, errors: list[Invalid]) -> dict[str, object]:
    def refuse(steps: list[str | int], reason: str) -> None:
        errors.append(document.error(steps, f"{spell(steps)} {reason}."))

    if not isinstance(given, dict):
        refuse(place, "must be a rule, with a name and a then")
        return {}
    rule: dict[str, object] = {}
    for key, value in given.items():
        name = _OTHER_NAMES.get(key.lower(), key.lower())
        if name not in _FIELDS:
            refuse([*place, key], f"is not known. Use: {', '.join(_FIELDS)}")
        elif name in rule:
            refuse([*place, key], f"gives {name} a second time")
        elif not _fits(name, value):
            refuse([*place, key], f"must be {_FIELDS[name][1]}")
        rule[name] = value.upper() if name == "state" and isinstance(value, str) else value
    for name in ("name", "then"):
        if name not in rule:
            refuse(place, f"needs a {name}")
    return {_IN_GRAPHQL.get(name, name): value for name, value in rule.items()}


def _fits(name: str, value: object) -> bool:
    if type(value) not in _FIELDS[name][0]:
        return False
    if name == "exceptions" and isinstance(value, list):
        return None not in value
    if name == "subjects" and isinstance(value, list):
        return all(isinstance(one, str) for one in value)
    if name == "state":
        return str(value).upper() in RuleState.__members__
    return name not in ("priority", "weight") or (isinstance(value, int | float) and abs(value) <= 100)


def _combined(errors: Sequence[Refusal]) -> Refusal:
    errors[0].others = list(errors[1:])
    return errors[0]
