import asyncio

import pytest

from decisis.store import Database
from tests.support import Refused

NESTED = """query($first: Int!, $asOf: DateTime) { descendants(id: "goal", maxDepth: 1, first: $first, asOf: $asOf) { relatives { node {
    history { revision } current { id } supersededBy { id } supersedes { id current { history { revision } } }
    edges { edges { from { id } to { edges { edges { type } } } } }
    ... on Decision { options { option { label } } outcomes { result } informedBy { supersedes { id } } }
} } edges { type } } }"""


@pytest.mark.parametrize("in_the_past", [False, True])
async def test_the_number_of_queries_does_not_grow_with_the_rows(api, monkeypatch, in_the_past):
    await api.add("goal", "GOAL")
    await api.log_all([{"id": f"old{n}", "label": "old"} for n in range(30)])
    await api.log_all(
        [
            {
                "id": f"d{n}",
                "label": "d",
                "parent": "goal",
                "informedBy": [f"old{n}"],
                "supersedes": [f"old{n}"],
                "chosen": "c",
                "outcome": "FAILED",
            }
            for n in range(30)
        ]
    )
    as_of = await api.now() if in_the_past else None
    await asyncio.gather(*(api.update(f"{name}{n}", label="Edited") for n in range(30) for name in ("d", "old")))
    read, counts = Database.read, []

    async def counting(database, name, /, **parameters):
        counts[-1] += name.startswith("graph/")
        return await read(database, name, **parameters)

    monkeypatch.setattr(Database, "read", counting)
    for first in (2, 30):
        counts.append(0)
        assert len((await api.ask(NESTED, first=first, asOf=as_of))["relatives"]) == first

    assert 0 < counts[0] == counts[1]


async def test_a_later_mutation_of_a_request_sees_the_earlier_ones(api):
    await api.log("d")
    record = 'decisionRecordOutcome(input: {decision: "d", result: FAILED}) { decision { outcomes { id } } }'

    answer = await api.raw(f"mutation {{ one: {record} two: {record} }}")

    assert [len(payload["decision"]["outcomes"]) for payload in answer["data"].values()] == [1, 2]


async def test_an_unexpected_error_is_masked_and_logged_under_its_request_id(api, monkeypatch, caplog):
    async def failing(*arguments, **options):
        raise RuntimeError("a secret detail")

    monkeypatch.setattr(Database, "read", failing)
    answer = await api.raw("{ briefing }")

    assert answer["errors"][0]["extensions"] == {"code": "INTERNAL", "requestId": "test"}
    assert "secret" not in str(answer)
    assert "Request test failed" in caplog.text
    assert "a secret detail" in caplog.text


def chain(depth):
    return '{ node(id: "a") ' + "{ current " * (depth - 2) + "{ id }" + "}" * (depth - 1)


async def test_a_query_may_be_fifteen_deep(api):
    await api.draw("a")

    assert await api.ask(chain(15))
    with pytest.raises(Refused, match=r"TOO_LARGE.*15"):
        await api.ask(chain(16))
    with pytest.raises(Refused, match="too deeply"):
        await api.ask(chain(5000))


async def test_fragments_that_double_each_other_are_refused_unexpanded(api):
    fragments = "".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(60))

    with pytest.raises(Refused, match=r"TOO_LARGE.*fields"):
        await api.ask(f"{{ ...f0 }} {fragments} fragment f60 on Query {{ briefing }}")


@pytest.mark.parametrize("spokes", [170, 250], ids=["counted while it is built", "seen in one batch"])
async def test_an_answer_of_too_many_objects_is_refused_whole(api, spokes):
    await api.draw(*(f"hub>n{n}" for n in range(spokes)))
    edges = "edges(first: 1000) { edges"

    answer = await api.raw(f'{{ node(id: "hub") {{ {edges} {{ from {{ {edges} {{ to {{ id }} }} }} }} }} }} }} }}')

    assert [error["extensions"]["code"] for error in answer["errors"]] == ["TOO_LARGE"]
    assert "data" not in answer
