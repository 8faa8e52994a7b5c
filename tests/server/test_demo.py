from decisis.server.demo import add_demo
from decisis.vocabulary import EdgeType

EVERYTHING = "{ nodes(first: 100) { nodes { id revision workspace edges { edges { type } } } } }"


async def test_the_demo_uses_every_type_of_edge_and_is_added_once(api, caplog):
    await add_demo(api.database)
    nodes = (await api.ask(EVERYTHING))["nodes"]

    await add_demo(api.database)

    assert {edge["type"] for node in nodes for edge in node["edges"]["edges"]} == set(EdgeType)
    assert {node["workspace"] for node in nodes} == {"demo"}
    assert (await api.ask(EVERYTHING))["nodes"] == nodes
    assert "demo" not in caplog.text


async def test_what_was_deleted_from_the_demo_stays_deleted(api):
    await add_demo(api.database)
    await api.ask('mutation { nodeDelete(id: "demo-bigger-runners") { userErrors { code message } } }')

    await add_demo(api.database)

    assert await api.ask('{ node(id: "demo-bigger-runners") { id } }') is None
