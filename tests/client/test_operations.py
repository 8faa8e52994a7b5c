import re
from pathlib import Path

import graphql
import httpx2
import pytest

import decisis
from decisis.client import operations
from decisis.client.documents import Operation
from decisis.client.responses import data_of
from decisis.server.graphql.schema import schema

NAMED = {name: value for name, value in vars(operations).items() if isinstance(value, Operation)}
SOURCES = {
    path: path.read_text(encoding="utf-8")
    for path in Path(decisis.__file__).parent.rglob("*.py")
    if path.parent.name != "operations"
}


@pytest.mark.parametrize("name", NAMED)
def test_an_operation_is_valid_in_the_schema(name):
    assert graphql.validate(schema, graphql.parse(NAMED[name])) == []


@pytest.mark.parametrize("name", ["ANCESTORS", "DESCENDANTS", "NEIGHBOURS"])
def test_an_operation_can_be_repeated_for_several_ids(name):
    query, variables = NAMED[name].for_each(['a "b" $id', "c"])

    assert graphql.validate(schema, graphql.parse(query)) == []
    assert variables == {"id0": 'a "b" $id', "id1": "c"}


def test_every_operation_is_used():
    used = {name for text in SOURCES.values() for name in re.findall(r"\boperations\.([A-Z_]+)", text)}

    assert NAMED.keys() - used == set()


def test_each_mutation_is_written_once():
    written = [
        definition.selection_set.selections[0].name.value
        for definition in (graphql.parse(text).definitions[0] for text in NAMED.values())
        if definition.operation is graphql.OperationType.MUTATION
    ]

    assert sorted(written) == sorted(schema.mutation_type.fields)


def test_no_module_writes_graphql_of_its_own():
    pattern = re.compile(r"""["'](?:query|mutation) ?\(\$|(?:connection|caller|ctx)\.(?:execute|ask|send)\(\s*f?["']""")

    assert [path.name for path, text in SOURCES.items() if pattern.search(text)] == []


async def test_a_service_that_does_not_know_an_operation_is_called_older(api):
    query = "{ fieldOfALaterRelease }"
    response = httpx2.Response(200, json=await api.raw(query))

    with pytest.raises(decisis.SetupError, match=r"older than this client.*decisis stop"):
        data_of(response, Operation(query))
    with pytest.raises(decisis.Invalid, match="fieldOfALaterRelease"):
        data_of(response, query)
