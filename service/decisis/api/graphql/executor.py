"""A short cut through graphql-core for the commonest field: a scalar that is an attribute of its object."""

from collections.abc import Callable
from typing import Any

import graphql
from graphql.execution.executor import Executor

from decisis.api.graphql.schema import schema


def _plain_fields(type: graphql.GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any], bool]]:
    """By name: the attribute, how its value is written, and whether it may be null."""
    found = {}
    for name, field in type.fields.items():
        declared, leaf = field.extensions["strawberry-definition"], graphql.get_nullable_type(field.type)
        if declared.is_basic_field and isinstance(leaf, graphql.GraphQLScalarType | graphql.GraphQLEnumType):
            found[name] = declared.python_name, leaf.coerce_output_value, leaf is field.type
    return found


_PLAIN = {
    name: _plain_fields(type)
    for name, type in schema.type_map.items()
    if isinstance(type, graphql.GraphQLObjectType) and not name.startswith("__")
}
_NONE: dict[str, Any] = {}


class QuickExecutor(Executor[Any]):
    """The general way builds an object and makes several calls for each field, which adds up in a long answer."""

    def execute_field(
        self, parent_type: Any, source: Any, field_details_list: Any, path: Any, position_context: Any
    ) -> Any:
        if plain := _PLAIN.get(parent_type.name, _NONE).get(field_details_list[0].node.name.value):
            attribute, written, may_be_null = plain
            try:
                if (value := getattr(source, attribute)) is not None:
                    return written(value)
                if may_be_null:
                    return None
            except Exception:
                pass  # The general way meets the same fault, and reports it with its path.
        return super().execute_field(parent_type, source, field_details_list, path, position_context)
