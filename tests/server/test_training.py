"""Each test has a cache folder of its own, with the real jars and models. None waits for a whole build."""

import asyncio
import os
import sys

import filelock
import psutil
import pytest

from decisis.model.settings import Settings
from decisis.server import training
from decisis.store.local_neo4j.aot_cache import AotCache
from decisis.store.local_neo4j.jars import fetch_jars
from decisis.store.local_neo4j.orphan import find_leftovers


@pytest.fixture
async def settings(tmp_path, monkeypatch):
    await fetch_jars(Settings(), lambda step: None)
    for folder in ("jars", "models"):
        (tmp_path / folder).symlink_to(Settings().cache / folder)
    monkeypatch.setattr(training, "_FREE_BYTES", 0)
    return Settings(cache=tmp_path, neo4j_java_options="")


@pytest.fixture
async def jars(settings):
    return await fetch_jars(settings, lambda step: None)


@pytest.fixture
def builds(monkeypatch):
    """Stands in for the child process, and fails while the list holds False."""
    results = []

    async def child(settings, model, scratch):
        (scratch / "training.log").write_text("It went wrong.")
        (scratch / "built.aot").write_bytes(b"classes")
        return results.pop(0)

    monkeypatch.setattr(training, "_run_child", child)
    return results


async def test_the_cache_is_built_once_and_again_only_when_it_is_damaged(settings, jars, builds):
    cache = AotCache(settings, jars)
    builds += [True, True]
    for _ in range(2):
        await training.train(settings)
    assert builds == [True]

    cache.find().write_bytes(b"clashes")
    assert cache.find() is None
    await training.train(settings)

    assert [file.read_bytes() for file in cache.folder.glob("[!.]*")] == [b"classes"]


async def test_a_build_that_failed_leaves_its_log_and_is_not_repeated(settings, builds, caplog):
    builds += [False, True]
    for _ in range(2):
        await training.train(settings)

    [log] = (settings.cache / "java").glob("[!.]*")
    assert (builds, log.read_text()) == ([True], "It went wrong.")
    assert str(log) in caplog.text


async def test_nothing_is_built_beside_another_build_or_for_a_neo4j_that_the_user_set_up(settings, builds, monkeypatch):
    monkeypatch.setattr(training, "_DELAY_SECONDS", 0)
    builds += [True]
    for own in ({"neo4j_uri": "bolt://db"}, {"neo4j_java_options": "-XX:+UseZGC"}):
        await training.train_later(settings.model_copy(update=own), "")
    with filelock.FileLock(settings.cache / "java" / ".lock"):
        await training.train_later(settings, "")
    assert builds == [True]

    await training.train_later(settings, "")
    assert builds == []


async def test_the_cache_is_not_used_with_other_jars_or_beside_one_of_the_users(settings, jars, builds):
    builds += [True]
    await training.train(settings)

    assert AotCache(settings, jars).find()
    assert not AotCache(settings, jars[1:]).find()
    assert not AotCache(settings.model_copy(update={"neo4j_java_options": "-XX:AOTMode=off"}), jars).find()


async def scratch_neo4j(settings, has_ended):
    while not (found := find_leftovers(settings.cache / "java" / "scratch" / "neo4j")):
        assert not has_ended()
        await asyncio.sleep(0.2)
    return found[0]


async def until_gone(*processes):
    async with asyncio.timeout(60):
        while any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in processes):
            await asyncio.sleep(0.1)


@pytest.mark.slow
async def test_a_stop_ends_the_build_which_knows_nothing_of_the_users_database(settings, monkeypatch):
    priorities = []
    # At the lowest priority, the child would hardly start beside other tests.
    monkeypatch.setattr(os, "setpriority", lambda *arguments: priorities.append(arguments[1:]))
    monkeypatch.setenv("DECISIS_NEO4J_PASSWORD", "the user's")
    building = asyncio.create_task(training.train(settings))
    neo4j = await scratch_neo4j(settings, building.done)
    child = neo4j.parent()
    assert priorities == [(child.pid, 19)]
    assert "the user's" not in child.environ().values()

    building.cancel()
    await asyncio.gather(building, return_exceptions=True)

    await until_gone(neo4j, child)
    assert list((settings.cache / "java").glob("[!.]*")) == []


@pytest.mark.slow
async def test_the_build_ends_with_a_service_that_is_killed(settings):
    code = "from decisis.server.training import *; os.setpriority = lambda *_: None; asyncio.run(train(Settings()))"
    environment = os.environ | {"DECISIS_CACHE": str(settings.cache)}
    service = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env=environment)
    try:
        neo4j = await scratch_neo4j(settings, lambda: service.returncode is not None)
        child = neo4j.parent()
    finally:
        service.kill()
        await service.wait()

    await until_gone(neo4j, child)
    assert list((settings.cache / "java").glob("[!.]*")) == []
