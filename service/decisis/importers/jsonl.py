"""Reads a list of decisions, one JSON object a line. It checks names and types; the service checks the limits."""

import difflib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from pydantic import JsonValue

from decisis.importers.common.text import read_lines
from decisis.importers.sync.lines import Line
from decisis.model.field_types import Type
from decisis.model.input_types import DECISION_INPUT, OPTION_INPUT
from decisis.model.records import Fault
from decisis.model.times import read_time

LINE_BYTES = 1024 * 1024
_ARRAY = "This is a JSON array. Write one object on each line, as `jq -c '.[]' FILE` does."


def _text(value: JsonValue) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("must be text")
    return str(value)


def _items(value: JsonValue) -> list[JsonValue]:
    if isinstance(value, str) and re.search("[,;]", value):
        raise ValueError('could be one item or several: write a list, such as ["a", "b"]')
    try:
        return [_text(item) for item in (value if isinstance(value, list) else [value])]
    except ValueError:
        raise ValueError("must be a list of texts") from None


def _flag(value: JsonValue) -> bool:
    spelled = str(value).strip().lower()
    if spelled not in ("true", "false", "yes", "no", "1", "0"):
        raise ValueError("must be true or false")
    return spelled in ("true", "yes", "1")


def _number(value: JsonValue) -> float:
    if isinstance(value, bool) or not re.fullmatch(r"-?\d{1,9}(\.\d+)?(e-\d+)?", str(value).strip()):
        raise ValueError(f"is {str(value)[:60]!r}, and must be a small number, such as 0.8 or 7, or null")
    return float(str(value))


def _whole_number(value: JsonValue) -> int:
    if not _number(value).is_integer():
        raise ValueError("must be a whole number")
    return int(_number(value))


def _one_of(*names: str) -> Callable[[JsonValue], str]:
    def choose(value: JsonValue) -> str:
        if (name := str(value).strip().upper()) not in names:
            raise ValueError(f"is {str(value)[:60]!r}, and must be one of {', '.join(names).lower()}")
        return name

    return choose


def _time(value: JsonValue) -> str:
    return read_time(_text(value))


def _options(value: JsonValue) -> JsonValue:
    """An option is an object, or only its label."""
    if not isinstance(value, list):
        raise ValueError('must be a list, such as [{"label": "Kafka", "rationale": "Too much to run"}]')
    return [_option(item if isinstance(item, dict) else {"label": item}) for item in value]


def _option(written: dict[str, JsonValue]) -> dict[str, JsonValue]:
    readers = {field.key: _reader(field.type) for field in OPTION_INPUT.fields}
    if unknown := written.keys() - readers.keys():
        raise ValueError(f"has {min(unknown)[:60]!r}, which is not a field of an option. Use {', '.join(readers)}")
    if written.get("label") is None:
        raise ValueError("has an option without a label")
    option: dict[str, JsonValue] = {}
    for key, value in written.items():
        try:
            if value is not None:
                option[key] = readers[key](value)
        except ValueError as error:
            raise ValueError(f"has an option whose {key} {error}") from None
    return option


def _reader(type: Type) -> Callable[[JsonValue], JsonValue]:
    if type.enum:
        choose = _one_of(*type.enum)
        return (lambda value: [choose(item) for item in _items(value)]) if type.python.startswith("list") else choose
    readers: dict[str, Callable[[JsonValue], JsonValue]] = {
        "str": _text,
        "list[str]": _items,
        "list[OptionInput]": _options,
        "bool": _flag,
        "int": _whole_number,
        "float": _number,
        "datetime": _time,
    }
    return (lambda value: value) if type.is_json else readers[type.python]


FIELDS = {field.key: _reader(field.type) for field in DECISION_INPUT.fields}
_NAMES = {name.lower(): name for name in FIELDS} | {"title": "label", "created": "createdAt", "cites": "informedBy"}


def read_jsonl(path: Path) -> tuple[list[Line], list[Fault]]:
    """A line with a faulty field still gives a record of the rest, so that links to it are not reported too."""
    records, faults = [], []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            input, problems = _input(_object(line.strip()))
            records.append(Line(number, input))
            faults += [Fault(number, problem) for problem in problems]
        except ValueError as error:
            faults.append(Fault(number, str(error)))
            if not records and len(faults) == 1 and re.fullmatch(r"[\[{\s]+", line):
                break  # One JSON document over many lines: each of them would be a fault.
    return records, faults


def _object(line: str) -> dict[str, JsonValue]:
    if len(line.encode()) > LINE_BYTES:
        raise ValueError(f"The line is longer than {LINE_BYTES // 2**20} MiB. Write one decision on each line.")
    try:
        parsed = json.loads(line, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
        json.dumps(parsed, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise ValueError(_why_not_json(line, error)) from None
    except UnicodeEncodeError:
        raise ValueError(
            "The line holds half of a surrogate pair, which is not text. Was an emoji cut in two?"
        ) from None
    except RecursionError:
        raise ValueError("The line is nested too deeply.") from None
    if isinstance(parsed, list):
        raise ValueError(_ARRAY)
    if not isinstance(parsed, dict):
        raise ValueError('This is not a JSON object. Write one on each line, such as {"label": "Use Postgres"}.')
    return parsed


def _why_not_json(line: str, error: json.JSONDecodeError) -> str:
    if line.startswith("["):
        return _ARRAY
    if line == "{":
        return "This object runs over several lines. Write each on one, as `jq -c . FILE` does."
    if line.startswith(("#", "//", "/*", "```")):
        return "JSON Lines has no comments or code fences. Remove this line."
    if re.fullmatch(r",\s*([]}].*)?", line[line.rfind(",", 0, error.pos + 1) :]):
        return "JSON allows no comma after the last item, and JSON Lines none between lines. Remove it."
    return f"This is not JSON ({error.msg}, column {error.colno}). Write one whole object on each line."


def _without_repeats(pairs: list[tuple[str, JsonValue]]) -> dict[str, JsonValue]:
    found: dict[str, JsonValue] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"{key!r} is there twice, with different values. Keep one.")
    return found


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON. Write null, or leave the field out.")


def _input(written: dict[str, JsonValue]) -> tuple[dict[str, JsonValue], list[str]]:
    input: dict[str, JsonValue] = {}
    problems = []
    for key, value in written.items():
        plain = re.sub(r"[\s_-]", "", key.lower())
        if (name := _NAMES.get(plain)) is None:
            like = difflib.get_close_matches(plain, _NAMES, n=1, cutoff=0.75)
            advice = f"Did you mean {_NAMES[like[0]]}?" if like else "Move it into metadata."
            problems.append(f"{key[:60]!r} is not a field of a decision. {advice}")
        elif value is not None and value != "" and value != []:
            try:
                converted = FIELDS[name](value)
                if input.setdefault(name, converted) != converted:
                    problems.append(f"{key} gives {name} a second, different value. Keep one.")
            except ValueError as error:
                problems.append(f"{key} {error}.")
    if "label" not in input:
        if "action" not in input and not problems:
            problems.append("The decision has no label. Give it a label, or a title.")
        input["label"] = input.get("action", "untitled")
    return input, problems
