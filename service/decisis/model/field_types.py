"""The building blocks of the declarations in fields.py and input_types.py."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from pydantic.alias_generators import to_camel

from decisis.model.globs import MOST_BYTES, MOST_GLOBS
from decisis.model.limits import CONTENT_LENGTH, LABEL_LENGTH, LIST_ITEMS, SECTION_LENGTH, TEXT_LENGTH


@dataclass(frozen=True)
class Type:
    """A type and its limit. The strings are Python source, which `scripts/generate` writes into each layer."""

    python: str
    checked: str = ""
    """The annotation that enforces the limit on input, usually one from limits.py. By default, `python`."""
    limit: str = ""
    """The limit in words, for the end of a field's description."""
    graphql: str = ""
    graphql_input: str = ""
    bounds: tuple[int, int] | None = None
    enum: type[StrEnum] | None = None
    empty: object = None
    """What a node reads as when it has no value, such as an empty list."""
    is_json: bool = False
    """Neo4j has no map properties, so such a value is stored as JSON text."""


def between(low: int, high: int, number: type = int) -> Type:
    checked = f"Annotated[{number.__name__}, between({low}, {high})]"
    return Type(number.__name__, checked, f"From {low} to {high}.", bounds=(low, high))


def one_of(enum: type[StrEnum], checked: str = "") -> Type:
    return Type(enum.__name__, checked, enum=enum)


def list_of(item: Type) -> Type:
    checked, graphql = f"Items[{item.checked or item.python}]", f"list[{item.graphql or item.python}]"
    return Type(f"list[{item.python}]", checked, graphql=graphql, enum=item.enum, empty=[])


def json_as(python: str, empty: object = None) -> Type:
    return Type(python, "Json", graphql="JSON", empty=empty, is_json=True)


BOOL, INT, FLOAT, TIME = Type("bool"), Type("int"), Type("float"), Type("datetime")
ID = Type("str", "Name", graphql="ID")
NAME = Type("str", "Name")
LABEL = Type("str", "Label", f"Up to {LABEL_LENGTH} characters.")
TEXT = Type("str", "Text", f"Up to {TEXT_LENGTH:,} characters.")
CONTENT = Type("str", "Content", f"Up to {CONTENT_LENGTH:,} characters.")
SECTION = Type("str", "Section", f"Up to {SECTION_LENGTH:,} characters.")
FILLED_TEXT = replace(TEXT, checked="FilledText")
TAGS = replace(list_of(NAME), checked="Tags", limit=f"Up to {LIST_ITEMS}.")
SUBJECT = Type("str", "Subject")
SUBJECTS = replace(TAGS, checked="Subjects")
GLOBS = replace(list_of(LABEL), checked="Globs", limit=f"Up to {MOST_GLOBS}, of {MOST_BYTES:,} bytes together.")
FRACTION = between(0, 1, float)
JSON = json_as("JsonValue")


class Access(Enum):
    EDITABLE = auto()
    """The caller gives it, and can change it later."""
    FIXED = auto()
    """The caller gives it once, when the node is made."""
    DERIVED = auto()
    """The service sets it, and the API shows it."""
    INTERNAL = auto()
    """The service sets it, and the API does not show it."""


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    description: str
    access: Access = Access.EDITABLE
    required: bool = False
    """Every node of its kind has a value, which the caller has to give unless it is `filled_in`."""
    filled_in: bool = False
    default: object = None
    alias: str = ""
    is_substance: bool = False
    """It is what the node says, and not how it is filed.

    A change to it outdates a decision's approval, and counts as a change to the decisions that cite the node.
    """

    @property
    def key(self) -> str:
        """Its name in GraphQL and in Neo4j."""
        return self.alias or to_camel(self.name)

    @property
    def is_given(self) -> bool:
        return self.access in (Access.EDITABLE, Access.FIXED)


@dataclass(frozen=True)
class InputType:
    name: str
    description: str
    own_fields: list[Field]
    base: "InputType | None" = None
    is_patch: bool = False
    """Every field is optional, and only those that were sent count."""

    @property
    def fields(self) -> list[Field]:
        return [*(self.base.fields if self.base else ()), *self.own_fields]
