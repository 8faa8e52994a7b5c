"""Writes schema.graphql, the named operations as Python strings with their fragments, and their results' types."""

import sys
from pathlib import Path

import graphql
from pydantic.alias_generators import to_snake

from decisis.server.graphql.schema import schema
from scripts.generators import SOURCE
from scripts.generators.fields import SHOWN
from scripts.generators.results import result_name, results_module

OPERATIONS = SOURCE / "client/operations"


def files() -> dict[Path, str]:
    document = _document()
    return {
        Path("schema.graphql"): graphql.print_schema(schema) + "\n",
        OPERATIONS / "__init__.py": _operations(document),
        SOURCE / "client/results.py": results_module(schema, document),
    }


def _document() -> graphql.DocumentNode:
    kinds = (f"... on {name} {{ {' '.join(field.key for field in fields)} }}" for name, fields in SHOWN.items())
    sources = [graphql.Source(path.read_text("utf-8"), str(path)) for path in sorted(OPERATIONS.glob("*.graphql"))]
    document = graphql.concat_ast(
        list(map(graphql.parse, [*sources, f"fragment Fields on Node {{ {' '.join(kinds)} }}"]))
    )
    if errors := graphql.validate(schema, document):
        sys.exit("\n\n".join(map(str, errors)))
    return document


def _operations(document: graphql.DocumentNode) -> str:
    lines = [
        '"""The operations of the .graphql files in this folder."""',
        # A hook imports this, and has no use for the types at run time.
        "from __future__ import annotations",
        "from typing import TYPE_CHECKING",
        "from decisis.client.documents import Operation",
        "if TYPE_CHECKING:\n    from decisis.client import results",
    ]
    lines += [f'_{_constant(one)} = """\n{graphql.print_ast(one)}"""' for one in _fragments(document)]
    for separate in graphql.separate_operations(document).values():
        operation = graphql.get_operation_ast(separate)
        parts = [f'"""{graphql.print_ast(operation)}"""', *(f"_{_constant(one)}" for one in _fragments(separate))]
        type = f"Operation[results.{result_name(operation)}]"
        lines.append(f"{_constant(operation)}: {type} = Operation({' + '.join(parts)})")
    return "\n\n".join(lines)


def _fragments(document: graphql.DocumentNode) -> list[graphql.FragmentDefinitionNode]:
    return [one for one in document.definitions if isinstance(one, graphql.FragmentDefinitionNode)]


def _constant(definition: graphql.ExecutableDefinitionNode) -> str:
    return to_snake(definition.name.value).upper()
