import logging

import pytest

from decisis.core.search.generations import Generations
from decisis.core.search.models import DEFAULT_MODEL, load_model
from decisis.core.search.reindex import reindex
from decisis.model.errors import SetupError

OTHER_MODEL = "intfloat/e5-small-v2"
GENERATIONS = "MATCH (entry:DecisisEntry) RETURN collect(DISTINCT entry.generation) AS numbers"


class Killed(Exception):
    pass


def quietly(*arguments):
    pass


def killed_in(stage):
    def progress(now, done, total):
        if now.startswith(stage) and done == total:
            raise Killed

    return progress


@pytest.fixture(autouse=True)
async def default_model_restored(api):
    """The model in use belongs to the whole database."""
    default = api.services.search.generations.current.model
    yield
    [row] = await api.database.read("models/in_use")
    if row["search"]["model"] != DEFAULT_MODEL or "nextModel" in row["search"]:
        await reindex(api.database, default, quietly)
    await api.services.search.generations.follow()


@pytest.mark.slow
async def test_search_goes_on_through_a_change_of_model_that_is_killed_and_resumed(stocked, neo4j_settings, caplog):
    pytest.importorskip("sentence_transformers", reason="needs the models extra")
    other = await load_model(OTHER_MODEL, neo4j_settings, quietly)
    question = "Builds keep downloading the same packages"
    before = await stocked.search(question)

    with pytest.raises(Killed):
        await reindex(stocked.database, other, killed_in("Embedding"))
    meanwhile = await stocked.search(question)
    assert meanwhile["matches"][0]["similarity"] == pytest.approx(before["matches"][0]["similarity"], abs=1e-4)
    await stocked.log("meanwhile", label="Water the office plants")
    summary = await reindex(stocked.database, other, quietly)

    after = await stocked.search(question)
    assert summary.embedded == 1
    assert after["matches"][0]["decision"]["id"] == "cache"
    assert after["matches"][0]["similarity"] > before["matches"][0]["similarity"] + 0.1
    assert await stocked.find("Who waters the plants?", first=1) == ["meanwhile"]
    assert await stocked.find("The glaze on my bowls cracks as the kiln cools") == []
    assert await stocked.ask("{ status { model unindexed } }") == {"model": OTHER_MODEL, "unindexed": 0}
    assert len((await stocked.cypher(GENERATIONS))[0]["numbers"]) == 1

    with caplog.at_level(logging.WARNING):
        started = await Generations.open(
            stocked.database, neo4j_settings.model_copy(update={"model": DEFAULT_MODEL}), quietly
        )
    assert started.current.model.name == OTHER_MODEL
    assert f"decisis reindex --model {DEFAULT_MODEL}" in caplog.text


async def test_a_write_just_before_the_switch_is_not_lost_to_search(stocked, monkeypatch):
    database, write = stocked.database, type(stocked.database).write

    async def writing_first(self, name, /, **parameters):
        if name == "models/switch":
            await stocked.log("last", label="Water the office plants")
            await stocked.indexed()
        return await write(self, name, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(type(database), "write", writing_first)
        await reindex(database, stocked.services.search.generations.current.model, quietly)

    assert await stocked.find("Who waters the plants?") == ["last"]


async def test_a_reindex_that_another_has_taken_over_stops_and_says_so(stocked, monkeypatch):
    database, write = stocked.database, type(stocked.database).write

    async def overtaken(self, name, /, **parameters):
        if name == "models/switch":
            await write(self, "models/begin_reindex", model="/no/such/model")
        return await write(self, name, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(type(database), "write", overtaken)
        patch.setattr(Generations, "_load", lambda *arguments: None)
        with pytest.raises(SetupError, match="taken over"):
            await reindex(database, stocked.services.search.generations.current.model, quietly)
        await write(database, "models/begin_reindex", model=DEFAULT_MODEL)

    assert await stocked.find("Cache the layers", first=1) == ["cache"]
