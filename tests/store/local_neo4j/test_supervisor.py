"""These run a real Neo4j. A start takes ten seconds, so most tests share one, which had every reason to fail."""

import asyncio
import os
import socket
import stat
from pathlib import Path
from types import SimpleNamespace

import httpx2
import psutil
import pytest
from neo4j import AsyncGraphDatabase
from neo4j.exceptions import AuthError

from decisis.model.errors import SetupError
from decisis.model.settings import Settings
from decisis.store.local_neo4j import LocalNeo4j, first_start, ports, stored_password
from decisis.store.local_neo4j.aot_cache import AotCache
from decisis.store.local_neo4j.config import BROWSER_POLICY, PRIVACY_SETTINGS
from decisis.store.local_neo4j.orphan import find_leftovers

pytestmark = pytest.mark.slow

FOREIGN_ENVIRONMENT = {
    "LC_ALL": "C",
    "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption",
    "JDK_JAVA_OPTIONS": "-XX:+NoSuchOption",
    "_JAVA_OPTIONS": "-XX:+NoSuchOption",
    "CLASSPATH": "elsewhere",
    "NEO4J_HOME": "elsewhere",
    "NEO4J_CONF": "elsewhere",
}


def ignore(step):
    pass


async def query(neo4j, cypher, password=None):
    async with AsyncGraphDatabase.driver(neo4j.uri, auth=(neo4j.user, password or neo4j.password)) as driver:
        return [tuple(record) for record in (await driver.execute_query(cypher, database_="neo4j")).records]


async def until(condition):
    async with asyncio.timeout(300):
        while not condition():
            await asyncio.sleep(0.05)


@pytest.fixture(scope="module")
async def started(tmp_path_factory):
    """A first start, after one that was killed, in a foreign environment, which loses its port at the last moment."""
    folder = tmp_path_factory.mktemp("local") / "my hömé 家" / "neo4j"
    first_start.begin(folder, "an earlier password")
    (folder / "data" / "databases" / "system").mkdir(parents=True)
    (folder / "data" / "databases" / "system" / "neostore").write_bytes(b"half")
    usual = ports.spare_ports()
    rivals = []

    def take_the_port(step):
        if step.text.startswith("Starting") and not rivals:
            rivals.append(socket.create_server(("127.0.0.1", usual.bolt)))

    neo4j = LocalNeo4j(folder, Settings(neo4j_heap="600m", neo4j_page_cache="64m"), take_the_port)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ports, "USUAL_PORTS", usual)
        for name, value in FOREIGN_ENVIRONMENT.items():
            patch.setenv(name, value)
        await neo4j.start()
    try:
        with rivals[0] as rival:
            yield SimpleNamespace(folder=folder, neo4j=neo4j, rival=rival)
    finally:
        await neo4j.stop()


@pytest.fixture
async def home(started):
    """If another test has stopped that Neo4j, it is started again."""
    if not find_leftovers(started.folder):
        (started.folder / "password").write_text(started.neo4j.password)
        await started.neo4j.start()
    return started


async def test_the_stored_password_opens_the_database_and_the_default_does_not(home):
    assert await query(home.neo4j, "RETURN 1", stored_password(home.folder)) == [(1,)]
    with pytest.raises(AuthError):
        await query(home.neo4j, "RETURN 1", "neo4j")


async def test_wrong_passwords_do_not_lock_the_service_out(home):
    for _ in range(5):
        with pytest.raises(AuthError):
            await query(home.neo4j, "RETURN 1", "another home's password")

    assert await query(home.neo4j, "RETURN 1") == [(1,)]


def test_the_winner_of_a_race_for_the_port_is_never_contacted(home):
    home.rival.setblocking(False)

    assert not home.neo4j.uri.endswith(f":{home.rival.getsockname()[1]}")
    with pytest.raises(BlockingIOError):
        home.rival.accept()


async def test_neo4j_runs_with_the_privacy_and_memory_settings(home):
    settings = dict(await query(home.neo4j, "SHOW SETTINGS YIELD name, value"))

    assert PRIVACY_SETTINGS.items() <= settings.items()
    assert settings["server.memory.pagecache.size"] == "64.00MiB"
    assert "-Xmx600m" in find_leftovers(home.folder)[0].cmdline()


def test_it_listens_on_two_loopback_ports_and_nothing_else(home):
    [process] = find_leftovers(home.folder)

    listeners = [each.laddr for each in process.net_connections("inet") if not each.raddr]

    assert {(ip.removeprefix("::ffff:"), port) for ip, port in listeners} == {
        ("127.0.0.1", httpx2.URL(url).port) for url in (home.neo4j.uri, home.neo4j.browser_url)
    }


def test_browser_is_served_without_third_parties_and_told_our_bolt_port(home):
    page = httpx2.get(home.neo4j.browser_url, trust_env=False, timeout=120)
    discovery = httpx2.get(page.url.join("/"), headers={"Accept": "application/json"}, trust_env=False, timeout=120)

    assert "Neo4j Browser" in page.text
    assert page.headers["Content-Security-Policy"] == BROWSER_POLICY
    assert discovery.json()["bolt_direct"] == home.neo4j.uri


def test_the_folder_is_small_and_only_its_owner_can_read_it(home):
    files = {path: path.stat() for path in [home.folder, *home.folder.rglob("*")]}

    assert [path for path, facts in files.items() if stat.S_IMODE(facts.st_mode) & 0o077] == []
    assert sum(facts.st_size for facts in files.values()) < 20e6


def test_the_password_is_in_its_file_and_nowhere_else(home):
    [process] = find_leftovers(home.folder)
    files = [path for path in home.folder.rglob("*") if path.is_file()]

    assert [path.name for path in files if home.neo4j.password.encode() in path.read_bytes()] == ["password"]
    assert home.neo4j.password not in f"{process.cmdline()} {process.environ()}"


def test_ctrl_c_in_the_terminal_does_not_reach_it(home):
    [process] = find_leftovers(home.folder)

    assert os.getsid(process.pid) == process.pid


async def test_a_leftover_is_stopped_cleanly_and_a_wrong_password_names_its_file(home):
    [leftover] = find_leftovers(home.folder)
    (home.folder / "password").write_text("not the password")

    with pytest.raises(SetupError, match=r"refuses the password in .*password"):
        await LocalNeo4j(home.folder, Settings(), ignore).start()

    assert leftover.status() == psutil.STATUS_ZOMBIE
    assert find_leftovers(home.folder) == []
    last_two_runs = (home.folder / "logs" / "neo4j.log").read_text(encoding="utf-8").split("Started.")[-2:]
    assert all("Stopped." in run for run in last_two_runs)


async def test_a_cancelled_start_leaves_nothing_running(tmp_path):
    neo4j = LocalNeo4j(tmp_path, Settings(), ignore)
    starting = asyncio.create_task(neo4j.start())
    await until(lambda: find_leftovers(tmp_path) or starting.done())

    starting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await starting

    assert find_leftovers(tmp_path) == []
    assert first_start.is_needed(tmp_path)
    await neo4j.stop()


@pytest.mark.parametrize(
    ("memory", "cause"),
    [({"neo4j_heap": "1m"}, "Too small maximum heap"), ({"neo4j_page_cache": "99999g"}, "exceeds physical memory")],
)
async def test_a_start_that_fails_gives_the_cause_and_the_log_in_one_line(tmp_path, memory, cause):
    with pytest.raises(SetupError, match=f"^Neo4j could not start: .*{cause}.*$") as failure:
        await LocalNeo4j(tmp_path, Settings(**memory), ignore).start()

    assert cause in Path(str(failure.value).split("Its log is ")[1].rstrip(".")).read_text()


async def test_a_slow_first_start_blames_no_crash(tmp_path, monkeypatch):
    monkeypatch.setattr("decisis.store.local_neo4j.supervisor.SLOW_START_SECONDS", -1)
    steps = []

    with pytest.raises(SetupError):
        await LocalNeo4j(tmp_path, Settings(neo4j_heap="1m"), steps.append).start()

    assert steps[-1].text.startswith("Neo4j is still starting; on a busy machine it may take minutes")


async def test_if_java_exits_when_it_has_our_cache_it_is_started_without(tmp_path, monkeypatch):
    monkeypatch.setattr(AotCache, "find", lambda self: tmp_path / "cache.aot")
    # With this option, Java refuses any cache. The page cache ends the second try, once Neo4j runs.
    settings = Settings(neo4j_java_options="-Xshare:off", neo4j_page_cache="99999g")

    with pytest.raises(SetupError, match="exceeds physical memory"):
        await LocalNeo4j(tmp_path, settings, ignore).start()
