import numpy as np
import pytest

FILLER = "The committee met on the appointed day and went through the agenda item by item without any surprises. " * 25


async def reasons(api, situation, id, **filter):
    [match] = [
        match for match in (await api.search(situation, 10, **filter))["matches"] if match["decision"]["id"] == id
    ]
    return match["reasons"]


async def test_a_paraphrase_finds_its_precedent_with_its_cosine_on_the_common_scale(stocked):
    await stocked.indexed()
    question = "Someone was billed for another twelve months of a product they stopped using"

    search = await stocked.search(question)

    model = stocked.services.search.generations.current.model
    [entry] = await stocked.cypher(
        "MATCH (entry:DecisisEntry {tenant: $tenant, id: 'refund'}) RETURN entry.vector AS vector"
    )
    best = search["matches"][0]
    assert (best["decision"]["id"], best["reasons"][0], search["unindexed"]) == ("refund", "similar wording", 0)
    cosine = np.dot(model.embed_question(question), entry["vector"])
    assert best["similarity"] == pytest.approx((cosine - 0.483) / 0.517, abs=1e-4)


async def test_a_new_situation_has_no_precedent_unless_the_floor_is_lifted(stocked):
    situation = "My tomato seedlings have yellow leaves"

    assert await stocked.find(situation) == []
    assert len(await stocked.find(situation, minSimilarity=0)) == 4
    assert await stocked.find("Builds are slow", minSimilarity=0.95) == []


async def test_a_rare_identifier_is_a_match_whatever_the_wording(stocked):
    situation = "My tomato seedlings have yellow leaves, and the label on the pot reads pg-53300"

    assert await stocked.find(situation) == ["pool"]
    assert "shares the rare term pg-53300" in await reasons(stocked, situation, "pool")
    assert await stocked.find(situation, minSimilarity=0.9) == []


async def test_an_identifier_tells_like_decisions_apart(api):
    await api.log_all([{"id": f"d{n}", "label": f"Reset the session on error AUTH-40{n}"} for n in range(10, 60)])

    assert await api.find("A customer sees AUTH-4037", first=1) == ["d37"]


@pytest.mark.parametrize(
    "text",
    [
        "/b testing",
        "tb-",
        "C++",
        "a AND",
        "node:",
        '"',
        "*",
        "the",
        "😀",
        "ビルドが遅い",
        "\\",
        "a\0b",
        "facets:x^0 OR (",
        "ทดสอบ²a²" * 3000,
        " ".join(f"word{n}" for n in range(2000)),
        "".join(chr(0x4E00 + n) for n in range(5000)),
    ],
    ids=lambda text: ascii(text[:12]),
)
async def test_any_text_is_only_text(stocked, text):
    await stocked.log("odd", context=text[:1_000], label="x")
    many = [f"name{n}" for n in range(200)]

    assert len(await stocked.find(text, minSimilarity=0)) == 5
    assert await stocked.find(text, tags=many, workspaces=many) == []


async def test_long_fields_do_not_hide_a_match_on_a_short_one(stocked):
    await stocked.log(
        "by-context", label="Item 7", context="The office lease ends and rents have doubled", rationale=FILLER
    )
    await stocked.log("by-label", label="Encrypt the laptops' disks", context=FILLER, rationale=FILLER)

    assert await stocked.find("Our building's rental contract expires and prices are up", first=1) == ["by-context"]
    assert await stocked.find("Protecting data on a stolen notebook computer", first=1) == ["by-label"]


async def test_what_the_best_match_rested_on_is_a_precedent_too(stocked):
    await stocked.log("ancestor", label="Prefer boring technology")
    await stocked.link("ancestor", "INFORMED", "cache")
    situation = "Builds keep downloading the same packages"

    assert await stocked.find(situation) == ["cache", "ancestor"]
    assert await reasons(stocked, situation, "ancestor") == ["cited by cache"]
    assert await stocked.find(situation, minSimilarity=0.4) == ["cache"]
    await stocked.update("ancestor", status="DEPRECATED")
    assert await stocked.find(situation, statuses=["ACTIVE"]) == ["cache"]


async def test_a_hub_does_not_drown_a_direct_hit(stocked):
    await stocked.log("hub", label="Run every build on the shared CI service")
    await stocked.link("hub", "INFORMED", "cache")
    await stocked.log_all([{"label": f"Onboard project {n}", "informedBy": ["hub"]} for n in range(60)])
    await stocked.indexed()

    assert await stocked.find("Our builds are slow because they fetch the same libraries each time", first=2) == [
        "cache",
        "hub",
    ]


@pytest.mark.parametrize("better", [{"setsPrecedent": True}, {"outcome": "SUCCESSFUL"}, {"outcome": "FAILED"}])
async def test_of_two_like_matches_the_one_that_is_settled_comes_first(api, better):
    await api.log("a", label="Cache the dependency layers")
    await api.log("b", label="Cache the dependency layers now", **better)

    assert await api.find("Cache the dependency layers in builds") == ["b", "a"]


async def test_a_match_that_does_not_stand_or_failed_is_flagged(stocked):
    await stocked.update("cache", status="REJECTED")
    await stocked.outcome("cache", "FAILED")

    assert (await reasons(stocked, "Cache the layers", "cache"))[-2:] == ["failed", "rejected"]


async def test_a_superseded_match_names_what_is_current_which_follows_it_if_it_passes(api):
    await api.log("old", label="Cache dependency layers", createdAt="2020-01-01")
    await api.log("middle", label="Adopt plan B", supersedes=["old"], createdAt="2021-01-01")
    await api.log(
        "new", label="Go with the third proposal", supersedes=["middle"], createdAt="2022-01-01", workspace="web"
    )
    situation = "Should we cache the layers?"

    assert await api.find(situation) == ["old", "new"]
    assert "superseded by new" in await reasons(api, situation, "old")
    assert await reasons(api, situation, "new") == ["current successor of old"]
    assert await api.find(situation, workspaces=["default"]) == ["old"]
    assert await api.find(situation, before="2022-01-01") == ["old", "middle"]
    assert "superseded" not in str(await reasons(api, situation, "old", before="2021-01-01"))


async def test_before_leaves_out_later_decisions_and_their_citations(api):
    for id in ("a", "b"):
        await api.log(id, label="Cache dependency layers", createdAt="2020-01-01")
    then = await api.search("Cache the layers", before="2021-01-01")

    await api.log_all([{"label": "Cache dependency layers again", "informedBy": ["b"], "createdAt": "2021-01-01"}] * 5)

    assert await api.search("Cache the layers", before="2021-01-01") == then


async def test_recall_covers_the_other_kinds_and_prefers_the_important(api):
    for kind in ("GOAL", "ACTION", "OBSERVATION", "OPTION", "REVISIT"):
        await api.add(kind.lower(), kind, label="Builds are slow")
    await api.log("minor", label="Builds are slow", importance=2)
    await api.log("major", label="Builds are slow", importance=10)
    await api.add("outcome", "OUTCOME", label="Builds are slow")
    await api.log("judged", label="Water the office plants")
    await api.outcome("judged", "FAILED")

    async def recall(**filter):
        query = 'query($filter: NodeFilter) { recall(query: "slow builds failed", filter: $filter) { matches { node { id } } } }'
        return [match["node"]["id"] for match in (await api.ask(query, filter=filter))["matches"]]

    found = await recall()
    assert (found[0], sorted(found[1:-1]), found[-1]) == (
        "major",
        ["action", "goal", "observation", "outcome"],
        "minor",
    )
    assert await recall(kinds=["GOAL", "OPTION"]) == ["goal"]
    assert await recall(kinds=["OPTION"]) == []
    assert await recall(minImportance=5) == ["major"]
    assert await api.find("slow builds") == ["major", "minor"]
