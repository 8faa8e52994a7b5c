from tests.support import fill, problems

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
