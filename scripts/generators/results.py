"""The type of each named operation's result, as a TypedDict, so that mypy checks what the front ends read from it.

The generators for Python that we know make pydantic models, which a hook has no time to import. These cost nothing
when a request is answered, and `--json` can print an answer as it came.
"""

import keyword
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import graphql

_SCALARS = {"Int": "int", "Float": "float", "Boolean": "bool", "JSON": "JsonValue"}
# A client raises for `userErrors`, so it only sees payloads whose other fields are set, apart from these.
_NULL_ON_SUCCESS = {"DecisionPayload.review", "KeyPayload.secret", "ToolFeedbackPayload.selection"}
# It also raises for the error that comes with a null here.
_NULL_ON_ERROR_ONLY = {"Query.ancestors", "Query.descendants", "Query.shortestPaths"}
_MODULE = '''"""What the named operations return. Each fragment has a type of its name."""
from typing import TYPE_CHECKING
if TYPE_CHECKING:
{}
else:
    def __getattr__(name):
        """Building the types would slow the start of every command, so at run time each is a plain dict."""
        if not name[0].isupper():
            raise AttributeError(name)
        return dict
'''


@dataclass(frozen=True)
class _Part:
    """A selection set, on the type that it was written for."""

    selections: graphql.SelectionSetNode
    on: graphql.GraphQLNamedType
    is_certain: bool = True
    """False under a directive, or under a fragment for only some kinds of node."""


def result_name(operation: graphql.OperationDefinitionNode) -> str:
    return operation.name.value + operation.operation.value.title()


def results_module(schema: graphql.GraphQLSchema, document: graphql.DocumentNode) -> str:
    types = _Types(schema, document)
    for name in types.fragments:
        types.of_fragment(name)
    for one in document.definitions:
        if isinstance(one, graphql.OperationDefinitionNode):
            root = schema.get_root_type(one.operation)
            types.declare(result_name(one), types.keys(result_name(one), root, [_Part(one.selection_set, root)]))
    head = [
        "from collections.abc import Sequence",
        "from typing import Literal, NotRequired",
        "from pydantic import JsonValue",
        "from typing_extensions import ReadOnly, TypedDict",
    ]
    return _MODULE.format(textwrap.indent("\n".join([*head, *types.enums.values(), *types.declarations]), "    "))


class _Types:
    def __init__(self, schema: graphql.GraphQLSchema, document: graphql.DocumentNode) -> None:
        self.schema = schema
        self.fragments = {
            one.name.value: one for one in document.definitions if isinstance(one, graphql.FragmentDefinitionNode)
        }
        self.enums: dict[str, str] = {}
        self.declarations: list[str] = []
        self._keys: dict[str, dict[str, str]] = {}
        self._reusable: list[str] = []

    def of_fragment(self, name: str) -> None:
        if name not in self._keys:
            fragment = self.fragments[name]
            on = self.schema.type_map[fragment.type_condition.name.value]
            known = len(self._keys)
            self.declare(name, self.keys(name, on, [_Part(fragment.selection_set, on)]))
            self._reusable += [one for one in list(self._keys)[known:] if one not in self._reusable]

    def keys(self, name: str, parent: graphql.GraphQLNamedType, parts: list[_Part]) -> dict[str, str]:
        """The fields of all kinds are merged into one type, so a function for a fragment takes whatever includes it."""
        by_key: dict[str, list[tuple[graphql.FieldNode, _Part]]] = {}
        for part in parts:
            for field, source in self._fields(parent, part):
                by_key.setdefault((field.alias or field.name).value, []).append((field, source))
        return {key: self._annotation(name + key[0].upper() + key[1:], uses) for key, uses in by_key.items()}

    def declare(self, name: str, keys: dict[str, str]) -> None:
        if name in self._keys:
            raise SystemExit(f"Two result types would be named {name}. Rename an operation or a fragment.")
        bases = [one for one in self._reusable if one in self.fragments and self._keys[one].items() <= keys.items()]
        base = max(bases, key=lambda one: len(self._keys[one]), default="TypedDict")
        own = {key: annotation for key, annotation in keys.items() if key not in self._keys.get(base, ())}
        if any(map(keyword.iskeyword, own)):
            members = ", ".join(f'"{key}": {annotation}' for key, annotation in keys.items())
            self.declarations.append(f'{name} = TypedDict("{name}", {{{members}}})')
        else:
            members = "".join(f"\n    {key}: {annotation}" for key, annotation in own.items())
            self.declarations.append(f"class {name}({base}):{members or ' pass'}")
        self._keys[name] = keys

    def _fields(self, parent: graphql.GraphQLNamedType, part: _Part) -> Iterator[tuple[graphql.FieldNode, _Part]]:
        for selection in part.selections.selections:
            is_certain = part.is_certain and not selection.directives
            if isinstance(selection, graphql.FieldNode):
                yield selection, _Part(part.selections, part.on, is_certain)
                continue
            if isinstance(selection, graphql.FragmentSpreadNode):
                self.of_fragment(selection.name.value)
                selection = self.fragments[selection.name.value]
            on = self.schema.type_map[selection.type_condition.name.value] if selection.type_condition else part.on
            applies = graphql.is_type_sub_type_of(self.schema, parent, on)
            yield from self._fields(parent, _Part(selection.selection_set, on, is_certain and applies))

    def _annotation(self, name: str, uses: list[tuple[graphql.FieldNode, _Part]]) -> str:
        field, part = uses[0]
        type = part.on.fields[field.name.value].type
        path = f"{part.on.name}.{field.name.value}"
        if path in _NULL_ON_ERROR_ONLY or ("userErrors" in part.on.fields and path not in _NULL_ON_SUCCESS):
            type = graphql.GraphQLNonNull(graphql.get_nullable_type(type))
        is_certain = any(part.is_certain for _, part in uses)
        named = graphql.get_named_type(type)
        if graphql.is_enum_type(named):
            inner = f"{named.name}Name"
            self.enums[inner] = f"{inner} = Literal[{', '.join(map(repr, named.values))}]"
        elif graphql.is_leaf_type(named):
            inner = _SCALARS.get(named.name, "str")
        else:
            # Where the key is in doubt as a whole, what it holds is not in doubt again.
            parts = [_Part(field.selection_set, named, part.is_certain or not is_certain) for field, part in uses]
            keys = self.keys(name, named, parts)
            same = [one for one in self._reusable if self._keys[one] == keys]
            inner = next((one for one in same if one in self.fragments), same[0] if same else name)
            if not same:
                self.declare(name, keys)
        annotation = _wrapped(type, inner)
        return f"ReadOnly[{annotation}]" if is_certain else f"ReadOnly[NotRequired[{annotation}]]"


def _wrapped(type: graphql.GraphQLOutputType, inner: str) -> str:
    nullable = graphql.get_nullable_type(type)
    text = f"Sequence[{_wrapped(nullable.of_type, inner)}]" if graphql.is_list_type(nullable) else inner
    return text if graphql.is_non_null_type(type) else f"{text} | None"
