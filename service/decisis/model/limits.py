"""The limits on input, as types, and the refusals for input that passes them."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sized
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, JsonValue, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from decisis.model.enums import EdgeType, Kind, Status
from decisis.model.errors import FieldPath, Invalid, Refusal, TooLarge
from decisis.model.globs import MOST_BYTES, MOST_GLOBS, checked_glob, inside_repository

T = TypeVar("T")

NAME_LENGTH = 200
LABEL_LENGTH = 500
TEXT_LENGTH = 50_000
# A node at all of its limits has to fit into one request, or its export could not be restored.
CONTENT_LENGTH = 500_000
SECTION_LENGTH = 100_000
JSON_BYTES = 64 * 1024
JSON_LEVELS = 32
LIST_ITEMS = 200
PATH_LENGTH = 4_096
FILES = 1_000
REVIEWED_FILES = 50_000
# A review reads this much of a stored decision at once, and takes a search for each passage of the rest.
OPENING_LENGTH = 1_500
# How long the answer to a write waits for its review.
REVIEW_SECONDS = 10
GRAPH_NODES = 1_000
GRAPH_EDGES = 5_000
PAGE_SIZE = 1_000
SEARCH_SIZE = 100
ANSWER_OBJECTS = 50_000
ANSWER_VALUES = 500_000
ANSWER_BYTES = 64 * 1024 * 1024

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class _OverLimit(ValueError):
    pass


def _at_most(limit: int, unit: str) -> Callable[[object], object]:
    def validate(value: object) -> object:
        if isinstance(value, Sized) and len(value) > limit:
            raise _OverLimit(f"has {len(value):,} {unit}, and the limit is {limit:,}")
        return value

    return validate


def between(low: float, high: float) -> AfterValidator:
    def validate(number: float) -> float:
        if not low <= number <= high:
            raise ValueError(f"must be from {low:,} to {high:,}, not {number}")
        return number

    return AfterValidator(validate)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _none_of(advice: str, *excluded: object) -> AfterValidator:
    def validate(value: T) -> T:
        if value in excluded:
            raise ValueError(f"cannot be {advice.format(value)}")
        return value

    return AfterValidator(validate)


def _name(text: str) -> str:
    if not text:
        raise ValueError(f"must have 1 to {NAME_LENGTH} characters")
    if _CONTROL_CHARACTER.search(text):
        raise ValueError("must not hold control characters, such as a line break")
    return text


def checked_json(value: T) -> T:
    level: list[object] = [value]
    for _ in range(JSON_LEVELS + 1):
        if any(isinstance(item, float) and not math.isfinite(item) for item in level):
            raise ValueError("must not hold NaN or an infinite number")
        containers = [
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        ]
        if not containers:
            break
        level = [item for container in containers for item in container]
    else:
        raise _OverLimit(f"is nested more than {JSON_LEVELS} levels deep")
    try:
        _at_most(JSON_BYTES, "bytes")(json_text(value).encode())
    except TypeError:
        raise ValueError("must be JSON; if it is written in the query, give every variable in it a value") from None
    return value


def json_text(value: object) -> str:
    """Neo4j has no map properties, and no integers past 64 bits, so free-form values are stored as JSON."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _once_ignoring_case(tags: list[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for tag in tags:
        first_spellings.setdefault(tag.lower(), tag)
    return list(first_spellings.values())


def trimmed_tags(tags: list[str]) -> list[str]:
    return _once_ignoring_case([tag.strip() for tag in tags if tag.strip()])


def _subject(text: str) -> str:
    kind, _, name = (part.strip() for part in text.partition(":"))
    if not (kind and name):
        raise ValueError(f"must be kind:name, such as customer:acme, and not {text!r}")
    return f"{kind}:{name}"


def _globs(given: list[str]) -> list[str]:
    globs, count = list(dict.fromkeys(given)), 0
    _at_most(MOST_BYTES, "bytes")("".join(globs).encode())
    for glob in globs:
        try:
            count += len(checked_glob(_name(glob)))
        except ValueError as error:
            raise ValueError(f"has {glob!r}, which {error}") from None
        if count > MOST_GLOBS:
            raise _OverLimit(f"stands for more than {MOST_GLOBS} globs once its braces are expanded. Use * instead")
    return globs


Name = Annotated[str, BeforeValidator(_at_most(NAME_LENGTH, "characters")), AfterValidator(_name)]
Label = Annotated[str, BeforeValidator(_at_most(LABEL_LENGTH, "characters")), AfterValidator(_not_blank)]
Text = Annotated[str, BeforeValidator(_at_most(TEXT_LENGTH, "characters"))]
Content = Annotated[str, BeforeValidator(_at_most(CONTENT_LENGTH, "characters"))]
Section = Annotated[str, BeforeValidator(_at_most(SECTION_LENGTH, "characters"))]
FilledText = Annotated[Text, AfterValidator(_not_blank)]
Json = Annotated[Any, AfterValidator(checked_json)]
Items = Annotated[list[T], BeforeValidator(_at_most(LIST_ITEMS, "items"))]
Tags = Annotated[Items[Name], AfterValidator(_once_ignoring_case)]
WantedTags = Annotated[Items[Name], AfterValidator(lambda tags: [tag.strip() for tag in tags])]
Subject = Annotated[Name, AfterValidator(_subject)]
Subjects = Annotated[Items[Subject], AfterValidator(_once_ignoring_case)]
Globs = Annotated[Items[Label], AfterValidator(_globs)]
File = Annotated[str, BeforeValidator(_at_most(PATH_LENGTH, "characters")), AfterValidator(inside_repository)]
Files = Annotated[list[File], BeforeValidator(_at_most(REVIEWED_FILES, "items"))]
Fraction = Annotated[float, between(0, 1)]
NotNull = _none_of("null", None)
SettableStatus = Annotated[
    Status, _none_of("set to {}: use nodeSupersede, which also names the successor", Status.SUPERSEDED)
]
LinkType = Annotated[EdgeType, _none_of("{}: use nodeSupersede", EdgeType.SUPERSEDES, EdgeType.WOULD_SUPERSEDE)]
GeneralKind = Annotated[
    Kind,
    _none_of(
        "{}: use GOAL, DECISION, OPTION, ACTION, OUTCOME, OBSERVATION or REVISIT",
        Kind.LEARNING,
        Kind.RULE,
        Kind.SELECTION,
    ),
]
PageSize = Annotated[int, between(1, PAGE_SIZE)]
CountLimit = Annotated[int, between(1, 100_000)]
PageSizeOrNone = Annotated[int, between(0, PAGE_SIZE)]
SearchSize = Annotated[int, between(1, SEARCH_SIZE)]
Depth = Annotated[int, between(0, 2**31 - 1)]


class Input(BaseModel):
    """Validated input. Fields have their API names in refusals and in Neo4j."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True, extra="forbid")

    @classmethod
    def parse(cls, given: Mapping[str, object], *path: str | int) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise _refusal(error, path) from None

    def as_json(self) -> dict[str, JsonValue]:
        """Returns it as GraphQL takes it, and as the queue of notes keeps it."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def check(expected: Any, value: T, *path: str | int) -> T:
    """Returns `value` if it is None or within the limits of `expected`, else raises."""
    try:
        return value if value is None else _adapter(expected).validate_python(value)
    except ValidationError as error:
        raise _refusal(error, path) from None


def check_count(items: Sized, limit: int, name: str) -> None:
    if len(items) > limit:
        raise TooLarge(f"{name} has {len(items):,} items, and the limit is {limit:,}. Send them in parts.", [name])


def check_answer_size(objects: int) -> None:
    if objects > ANSWER_OBJECTS:
        raise TooLarge(
            f"The answer would hold more than {ANSWER_OBJECTS:,} objects. Lower `first`, or nest fewer fields."
        )


@cache
def _adapter(expected: Any) -> TypeAdapter[Any]:
    return TypeAdapter(expected)


def _refusal(error: ValidationError, path: FieldPath) -> Refusal:
    faults: list[Refusal] = []
    for fault in error.errors(include_url=False, include_input=False):
        field = [*path, *(to_camel(step) if isinstance(step, str) else step for step in fault["loc"])]
        cause = fault.get("ctx", {}).get("error")
        kind = TooLarge if isinstance(cause, _OverLimit) else Invalid
        reason = cause or ("cannot be null" if fault["type"].endswith("_type") else f"is not valid: {fault['msg']}")
        faults.append(kind.of_field(field, str(reason)))
    faults[0].others = faults[1:]
    return faults[0]
