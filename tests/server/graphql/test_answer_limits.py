import graphql
import pytest

from decisis.client import operations
from decisis.model.limits import ANSWER_VALUES, PAGE_SIZE, SEARCH_SIZE
from decisis.server.graphql import context, executor
from decisis.server.graphql.cost import estimate
from decisis.store import Database
from tests.support import Refused


def aliases(field, count):
    return " ".join(f"a{number}: {field}" for number in range(count))


def cost(query, **variables):
    document = graphql.parse(query)
    return estimate(document, graphql.get_operation_ast(document), variables)


@pytest.mark.parametrize(
    ("query", "variables", "expected"),
    [
        ("{ nodes(first: 7) { nodes { id label } } }", {}, 1 + 7 * 3),
        ("{ nodes { nodes { id } } }", {}, 1 + 50 * 2),
        ("query($n: Int! = 9) { nodes(first: $n) { nodes { id } } }", {}, 1 + 9 * 2),
        ("query($n: Int! = 9) { nodes(first: $n) { nodes { id } } }", {"n": 1000}, 1 + 1000 * 2),
        ("query($n: Int) { nodes(first: $n) { nodes { id } } }", {}, 1 + 50 * 2),
        ("{ nodes(first: 2) { nodes { ...f } } } fragment f on Learning { evidence(first: 9) { id } }", {}, 1 + 4 + 9),
        ('{ node(id: "a") { ... on Rule { selections(first: 9) { nodes { id } } } } }', {}, 2 + 9 * 2),
    ],
)
def test_the_cost_is_fields_times_rows(query, variables, expected):
    assert cost(query, **variables) == expected


def test_each_of_our_operations_is_affordable_at_its_largest_page():
    largest = dict.fromkeys(("first", "notes", "selections"), PAGE_SIZE)
    texts = [text for text in vars(operations).values() if isinstance(text, operations.Operation)]
    costs = [
        # `context` refuses a larger page.
        cost(text, **largest | ({"first": SEARCH_SIZE} if text is operations.CONTEXT else {}))
        for text in texts
        if text.startswith(("query", "mutation"))
    ]

    assert 50 * PAGE_SIZE < max(costs) <= ANSWER_VALUES


async def test_a_costly_query_is_refused_before_anything_is_read(api, monkeypatch):
    monkeypatch.delattr(Database, "read")

    with pytest.raises(Refused, match=r"TOO_LARGE.*601,001 values"):
        await api.ask(f"query($n: Int!) {{ nodes(first: $n) {{ nodes {{ {aliases('id', 600)} }} }} }}", n=1000)


async def test_rows_that_the_estimate_cannot_know_are_counted_when_they_arrive(api):
    await api.draw(*(f"hub>n{n}" for n in range(40)))
    edges = "edges { edges"

    with pytest.raises(Refused, match=r"TOO_LARGE.*more than 500,000 values"):
        await api.node("hub", f"{edges} {{ from {{ {edges} {{ {aliases('type', 400)} }} }} }} }} }}")


@pytest.mark.parametrize(
    ("field", "value"),
    [("content", "x" * 48_000), ("content", "語" * 16_000), ("content", "\x01" * 8_000), ("metadata", ["x" * 48_000])],
    ids=["text", "wide characters", "escapes", "JSON"],
)
async def test_an_answer_is_limited_by_its_bytes_as_json(api, monkeypatch, field, value):
    monkeypatch.setattr(context, "ANSWER_BYTES", 2**20)
    await api.add("long", "OPTION", **{field: value})

    assert list((await api.node("long", aliases(field, 21))).values()) == [value] * 21
    with pytest.raises(Refused, match=r"TOO_LARGE.*1 MiB"):
        await api.node("long", aliases(field, 22))


async def test_an_answer_that_is_built_in_slices_is_the_same(api, monkeypatch):
    await api.draw(*(f"hub>n{n}" for n in range(20)))
    query = "{ nodes { nodes { id label edges { edges { type to { id current { id } } } } } } }"
    whole = await api.raw(query)

    monkeypatch.setattr(executor, "SLICE_VALUES", 7)

    assert len(whole["data"]["nodes"]["nodes"]) == 21
    assert await api.raw(query) == whole
