from decisis.store.names import create_names, names_in_statements


def test_the_names_are_those_of_the_graph_and_not_of_parameters_or_functions():
    names = names_in_statements()

    assert {"Outcome", "DecisisDeleted"} <= set(names["labels"])
    assert {"SUPERSEDES", "UNLINKED"} <= set(names["types"])
    assert {"tags", "revisitAfter", "removedAt"} <= set(names["properties"])
    assert {"flatten", "realtime", "updatedSince"}.isdisjoint(names["properties"])


async def test_neo4j_knows_a_name_before_any_node_has_it(services, monkeypatch, own):
    names = {"labels": ["Node"], "types": ["CHOSEN"], "properties": [own]}
    monkeypatch.setattr("decisis.store.names.names_in_statements", lambda: names)

    await create_names(services.database)

    async with services.database.session() as session:
        assert own in await (await session.run("CALL db.propertyKeys()")).value()
