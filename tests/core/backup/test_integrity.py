import pytest

from tests.support import Refused, everything, fill, problems, tool

NODE = "MATCH (n:Node {tenant: $tenant, id: $id}) "


async def test_what_is_derived_is_found_wrong_and_repaired(api):
    _, learning, rule, _ = await fill(api)
    await api.log("gone")
    await api.indexed()
    assert await problems(api) == []
    await api.cypher(NODE + "SET n.label = 'Plant tomatoes in the greenhouse', n.outcome = 'FAILED'", id="walked-new")
    await api.cypher(NODE + "MATCH (n)<-[edge:SUPERSEDES]-() DELETE edge", id="walked-old")
    await api.cypher(NODE + "MATCH (n)<-[edge:INFORMED]-() WITH edge LIMIT 1 DELETE edge", id=learning)
    await api.cypher(NODE + """SET n.status = 'REJECTED', n.then = '{"tool": {"deny": ["make"]}}'""", id=rule)
    await api.cypher(NODE + "DETACH DELETE n", id="gone")
    await api.cypher("MATCH (entry:DecisisEntry {tenant: $tenant, id: 'walked-goal'}) DELETE entry")

    found = await problems(api)

    assert {one["id"] for one in found} == {"walked-new", "walked-old", "walked-goal", learning, rule, "gone"}
    assert await problems(api, repair=True) == found
    await api.indexed()
    assert await problems(api) == []
    assert await api.find("growing tomatoes") == ["walked-new"]
    assert (await api.select(candidates=["make", "bash"]))["selectedTool"] == "bash"


async def test_what_cannot_be_derived_is_named_and_left(api, other_api):
    await api.draw("a>b", "c", "d", "e", "f", "g", "h", "i")
    await other_api.draw("foreign")
    await api.supersede("h", "i")
    edits = {
        "a": "SET n.kind = 'WISH'",
        "b": "MATCH (n)<-[:LEADS_TO]-(a) CREATE (a)-[:LEADS_TO]->(n)",
        "c": "REMOVE n.createdAt",
        "d": "SET n.metadata = '{', n.updatedAt = 'today'",
        "e": "SET n.revision = 5",
        "f": "SET n:Goal",
        "g": f"MATCH (o:Node {{tenant: '{other_api.tenant}'}}) CREATE (o)-[:INFORMED]->(n)",
        "h": "MATCH (n)<-[:SUPERSEDES]-(i) CREATE (n)-[:SUPERSEDES]->(i)",
    }
    for id, edit in edits.items():
        await api.cypher(NODE + edit, id=id)

    await problems(api, repair=True)

    assert {one["id"] for one in await problems(api) if not one["repairable"]} == {*edits, "i"}


async def test_damage_is_not_spread_by_a_repair_nor_put_into_a_backup(api):
    await api.log("decision")
    await api.outcome("decision", "FAILED", id="outcome")
    await api.log_all([{"id": id, "label": id} for id in ("policy", "sure")])
    await api.apply(tool(deny="a"))
    await api.select()
    for id, edit in {"outcome": "result = 'worked'", "policy": "policyApplied = 42", "sure": "confidence = 80"}.items():
        await api.cypher(f"{NODE} SET n.{edit}", id=id)
    await api.cypher("MATCH (rule:Rule {tenant: $tenant}) DETACH DELETE rule")

    assert {one["id"]: one["repairable"] for one in await problems(api, repair=True)} == dict.fromkeys(
        ("outcome", "policy", "sure"), False
    )
    assert (await api.decision("decision", "outcome"), (await api.select())["selectedTool"]) == (
        {"outcome": "FAILED"},
        "a",
    )
    await api.cypher(NODE + "SET n.status = 'accepted'", id="sure")
    with pytest.raises(Refused, match="sure is damaged"):
        await everything(api)


async def test_a_check_goes_through_every_page_of_a_store(api, monkeypatch):
    monkeypatch.setattr("decisis.core.backup.integrity.NODES", 2)
    await api.log_all([{"id": id, "label": id} for id in "abcde"])
    await api.cypher(NODE + "SET n.outcome = 'FAILED'", id="e")
    check = "query($after: String) { storeCheck(after: $after) { checked next problems { id } } }"

    pages = [await api.ask(check)]
    while pages[-1]["next"]:
        pages.append(await api.ask(check, after=pages[-1]["next"]))

    assert sum(page["checked"] for page in pages) == 5
    assert {problem["id"] for page in pages for problem in page["problems"]} == {"e"}
