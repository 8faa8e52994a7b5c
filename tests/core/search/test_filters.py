"""Filters are complete: what passes comes back, however many nearer decisions fail."""

import pytest

from decisis.core.search import candidates
from decisis.store import database
from tests.support import new_tenant

WANTED = {
    "status": "PROPOSED",
    "outcome": "FAILED",
    "domain": "Büro OR",
    "workspace": "vt-firmware",
    "tags": ["Rare Tag", "all"],
    "author": "ops",
    "setsPrecedent": True,
    "createdAt": "2020-06-01",
    "importance": 9,
    "policyApplied": "refunds",
    "participants": ["finance"],
    "subjects": ["customer:Acme"],
}
OTHERS = {"workspace": "vt", "tags": ["all", "most"], "isException": True, "exceptionType": "vip", "domain": "Büro"}
TEN = sorted(f"wanted{n}" for n in range(10))


@pytest.fixture(scope="module")
async def crowded(services):
    async with new_tenant(services) as api:
        near = [
            {"label": f"Cache build layer {n}", "createdAt": "2019-01-01" if n % 2 else "2021-01-01", **OTHERS}
            for n in range(300)
        ]
        await api.log_all([*near, *({"id": id, "label": "Water the office plants", **WANTED} for id in TEN)])
        await api.indexed()
        yield api


@pytest.mark.parametrize(
    "filter",
    [
        {"statuses": ["PROPOSED", "REJECTED"]},
        {"outcomes": ["FAILED"]},
        {"includeExceptions": False},
        {"precedentsOnly": True},
        {"domain": "büro or"},
        {"workspaces": ["vt-firmware", "VT"]},
        {"tags": ["rare TAG", "ALL"]},
        {"author": "ops"},
        {"subject": "Customer:acme"},
        {"since": "2020-06-01", "before": "2021-01-01"},
        {"tags": ["all"], "since": "2020-06-01", "before": "2021-01-01"},
    ],
    ids=str,
)
async def test_ten_decisions_that_pass_come_back_from_behind_hundreds_that_fail(crowded, filter):
    assert sorted(await crowded.find("Cache the build layers", first=20, minSimilarity=0, **filter)) == TEN


@pytest.mark.parametrize(
    "filter",
    [{"participant": "finance"}, {"minImportance": 9}, {"policyApplied": "refunds"}, {"domains": ["x", "BÜRO OR"]}],
    ids=str,
)
async def test_the_filters_of_recall_are_complete_too(crowded, filter):
    query = 'query($filter: NodeFilter) { recall(query: "Cache build layer office plants", filter: $filter, first: 20) { matches { node { id } } } }'

    assert sorted(match["node"]["id"] for match in (await crowded.ask(query, filter=filter))["matches"]) == TEN


@pytest.mark.parametrize("tag", ["rare tag", "most"])
async def test_a_tag_too_common_to_list_is_complete_too(crowded, monkeypatch, tag):
    monkeypatch.setattr(candidates, "_MOST_TIMES", 5)
    monkeypatch.setattr(candidates, "_WIDER_SEARCHES", (50, 100))

    assert len(await crowded.find("Cache the build layers", first=10, minSimilarity=0, tags=[tag])) == 10


async def test_a_subject_is_complete_when_nearer_decisions_were_made_at_the_same_time(api):
    near = [{"label": f"Cache build layer {n}", "createdAt": "2020-06-01"} for n in range(60)]
    await api.log_all([*near, *({"id": id, "label": "Water the office plants", **WANTED} for id in TEN[:5])])
    await api.indexed()

    assert sorted(await api.find("Cache the build layers", minSimilarity=0, subject="customer:acme")) == TEN[:5]
    assert await api.find("Cache the build layers", minSimilarity=0, subject="customer:nobody") == []


@pytest.mark.parametrize(
    "filter", [{}, {"minSimilarity": 0}, {"minSimilarity": 0, "subject": "customer:acme"}], ids=str
)
async def test_a_short_question_sends_its_vector_once(crowded, monkeypatch, filter):
    bind, sent = database._bind, []

    def recording(name, tenant, key, parameters):
        sent.extend([name] if "vector" in parameters else [])
        return bind(name, tenant, key, parameters)

    monkeypatch.setattr(database, "_bind", recording)

    assert len(await crowded.find("Cache the build layers", first=10, **filter)) == 10
    assert sent == ["search/candidates"]


async def test_a_hundred_come_back_when_asked_for(crowded):
    assert len(set(await crowded.find("Cache the build layers", first=100))) == 100


async def test_a_filter_that_nothing_passes_is_empty_even_beside_removed_entries(stocked):
    """With its default quantization and rescoring, Neo4j's vector index throws here."""
    await stocked.indexed()
    await stocked.delete("cache")

    assert await stocked.find("Cache the layers", minSimilarity=0, domain="none") == []


@pytest.mark.parametrize(
    ("filter", "asks_with_filter"),
    [({}, False), ({"workspaces": ["most"]}, False), ({"tags": ["all"]}, False), ({"workspaces": ["few"]}, True)],
    ids=str,
)
async def test_a_large_index_is_first_asked_without_the_filter_and_finds_the_same(
    api, other_api, monkeypatch, filter, asks_with_filter
):
    question = "Freeze the quokka ledger"
    await other_api.log_all([{"id": f"other{n}", "label": question} for n in range(20)])
    own = [{"id": f"d{n}", "label": f"{question} for {n} days", "tags": ["all"]} for n in range(60)]
    await api.log_all([one | {"workspace": "most" if n > 5 else "few"} for n, one in enumerate(own)])
    await api.indexed()
    await other_api.indexed()
    usual = await api.find(question, **filter)
    bind, unfiltered = database._bind, []

    def recording(name, tenant, key, parameters):
        if name == "search/candidates" and parameters["limit"] and tenant == api.tenant:
            unfiltered.append(parameters["asked"]["isUnfiltered"])
        return bind(name, tenant, key, parameters)

    monkeypatch.setattr(database, "_bind", recording)
    monkeypatch.setattr("decisis.core.search.keywords.LARGE_INDEX", 0)

    assert await api.find(question, **filter) == usual
    assert (len(usual), unfiltered) == (5, [not asks_with_filter])
