"""Cross-field validation and fingerprints of input."""

from collections.abc import Mapping

from decisis.core.graph.nodes import DEFAULT_WORKSPACE
from decisis.core.graph.properties import JSON_PROPERTIES
from decisis.core.secrets.fingerprints import fingerprint_of
from decisis.model.enums import Kind
from decisis.model.errors import FieldPath, Invalid
from decisis.model.fields import KINDS
from decisis.model.limits import Input


def fingerprint(request: Input, defaults: Mapping[str, object]) -> str:
    """Tells a retry from other content under the same id. It is stored, so its value must never change.

    What is left out and what is given as its default count alike, so a new optional field changes nothing.
    The author does not count: two people may import the same file.
    """
    defaults = {"workspace": DEFAULT_WORKSPACE, "metadata": {}, **defaults}
    content = {
        name: value
        for name, value in request.model_dump(by_alias=True, exclude={"id", "author"}).items()
        if value is not None and value != defaults.get(name) and (value != [] or name in JSON_PROPERTIES)
    }
    return fingerprint_of(content)


def check_fields_fit(kind: Kind, properties: Mapping[str, object], path: FieldPath) -> None:
    """Refuses a field that only another kind of node has, and an exception that does not name its type."""
    for owner in (Kind.DECISION, Kind.OUTCOME):
        for field in KINDS[owner] if kind is not owner else ():
            if field.is_given and properties.get(field.key) is not None:
                raise Invalid.of_field([*path, field.key], f"is a field of {owner} nodes only, not of {kind}")
    if properties.get("isException") and not properties.get("exceptionType"):
        raise Invalid(
            "exceptionType is required with isException: say what kind of exception it is.", [*path, "exceptionType"]
        )
