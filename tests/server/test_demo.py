from decisis.model.enums import EdgeType, Kind
from decisis.server.demo import add_demo

EVERYTHING = """query($kinds: [Kind!], $types: [EdgeType!]) {
  nodes(first: 100, filter: {kinds: $kinds}) { nodes { id kind revision workspace edges(types: $types) { edges { type } } } }
}"""


async def test_the_demo_has_every_kind_of_node_and_edge_and_is_added_once(api, caplog):
    await add_demo(api.database)
    await api.consolidated()
    nodes = (await api.ask(EVERYTHING, kinds=list(Kind), types=list(EdgeType)))["nodes"]

    await add_demo(api.database)

    assert {edge["type"] for node in nodes for edge in node["edges"]["edges"]} == set(EdgeType)
    assert {node["kind"] for node in nodes} == set(Kind)
    assert {node["workspace"] for node in nodes} == {"demo", "demo-support"}
    assert (await api.ask(EVERYTHING, kinds=list(Kind), types=list(EdgeType)))["nodes"] == nodes
    assert "demo" not in caplog.text


async def test_what_was_deleted_from_the_demo_stays_deleted(api):
    await add_demo(api.database)
    await api.ask('mutation { nodeDelete(id: "demo-bigger-runners") { userErrors { code message } } }')

    await add_demo(api.database)

    assert await api.ask('{ node(id: "demo-bigger-runners") { id } }') is None
