"""The benchmarks are too slow for CI, so what would break one late in its run is checked here."""

import itertools

import pytest

from benchmarks.graph import operations
from decisis.store.queries import query

OPERATIONS = operations(100, itertools.count())


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_cypher_sent_straight_over_bolt_gets_its_parameters(name):
    operation = OPERATIONS[name]

    assert {"tenant", *operation.parameters, *operation.variables()} == query(operation.cypher).parameters
