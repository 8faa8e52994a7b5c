"""Each pytest process has one real Neo4j to itself. Each test has a tenant of its own, which is removed afterwards."""

import gc
import os
import secrets
import tempfile
import uuid
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest

from decisis.core.auth.authenticator import DEFAULT_TENANT
from decisis.model.settings import Settings
from decisis.server.lifespan import open_services
from decisis.server.store import connect_with_settings
from decisis.store.local_neo4j import LocalNeo4j
from decisis.store.local_neo4j.config import PRIVACY_SETTINGS, STORE_SETTINGS
from decisis.store.local_neo4j.jars import neo4j_version
from tests.cli.running import TIMEOUT_SECONDS, neo4j_of, user_at
from tests.support import new_tenant, remove_tenant

pytest_plugins = ["tests.http_server", "tests.with_keys"]

# The store keeps growing and shrinking tenfold, and Neo4j would plan every query again each time.
PLAN_ONCE = {"dbms.cypher.min_replan_interval": "2h"}
JAVA_OPTIONS = (
    # No test lives long enough to gain from Java's optimizing compiler, which takes a core while Neo4j starts.
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m -XX:+UseSerialGC",
    # Together these save a tenth. Only Linux has the first.
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages",
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)
IMAGE = f"neo4j:{neo4j_version()}"
SHARED = Path(__file__).parents[2] / "shared"
KEPT_SETTINGS = ("DECISIS_CACHE", "DECISIS_MAVEN_MIRROR", "DECISIS_MODEL_MIRROR", "DECISIS_TEST_")


def isolate_settings():
    """A developer's own settings must not point the tests at real data."""
    for name in list(os.environ):
        if name.startswith("DECISIS_") and not name.startswith(KEPT_SETTINGS):
            del os.environ[name]
    # The compatibility tests run older releases, which do not set this themselves.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["DECISIS_NEO4J_JAVA_OPTIONS"] = " ".join(JAVA_OPTIONS)


def pytest_configure(config):
    # Keys, migrations and the embedding model belong to the whole database, and some tests change them.
    if os.environ.get("DECISIS_TEST_NEO4J_URI") and (config.getoption("numprocesses", None) or 0) > 1:
        raise pytest.UsageError("Workers cannot share the Neo4j at DECISIS_TEST_NEO4J_URI. Unset it, or pass -n 0.")
    isolate_settings()
    home = tempfile.TemporaryDirectory(prefix="decisis-home-")
    config.add_cleanup(home.cleanup)
    os.environ["DECISIS_HOME"] = home.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("slow")
    # Files that are slow throughout go first, so that no worker is left with one at the end.
    items.sort(key=lambda item: not item.getparent(pytest.Module).get_closest_marker("slow"))


def pytest_collection_finish():
    # A full collection of garbage would visit every module and test, and take most of a second.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@pytest.fixture(scope="session")
async def neo4j_settings(tmp_path_factory):
    """Settings for a service on the tests' Neo4j. DECISIS_TEST_NEO4J_URI names a disposable one to use instead."""
    home = tmp_path_factory.mktemp("home")
    if uri := os.environ.get("DECISIS_TEST_NEO4J_URI"):
        yield Settings(home=home, neo4j_uri=uri, neo4j_password=os.environ.get("DECISIS_TEST_NEO4J_PASSWORD"))
    elif docker_answers():
        from testcontainers.community.neo4j import Neo4jContainer

        password = secrets.token_hex(16)
        container = Neo4jContainer(IMAGE, password=password)
        for name, value in PRIVACY_SETTINGS.items():
            container.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
        with container:
            yield Settings(home=home, neo4j_uri=container.get_connection_url(), neo4j_password=password)
    else:
        neo4j = LocalNeo4j(home / "neo4j", Settings(), report=lambda step: None)
        with patch.dict(STORE_SETTINGS, PLAN_ONCE):
            await neo4j.start()
        yield Settings(home=home, neo4j_uri=neo4j.uri, neo4j_password=neo4j.password)
        await neo4j.stop()


@pytest.fixture(scope="session")
async def services(neo4j_settings):
    """They are open to anybody, because a request made within the process has no connection, and so no account."""
    settings = neo4j_settings.model_copy(update={"allow_unauthenticated": True})
    async with open_services(settings, report=lambda step: None) as opened:
        # Whether a write waits long enough for its review must not depend on the machine's load.
        with (
            patch("decisis.core.review.review.REVIEW_SECONDS", TIMEOUT_SECONDS),
            patch("decisis.agents.tools.review.REVIEW_SECONDS", TIMEOUT_SECONDS),
            patch("decisis.agents.session.REVIEW_SECONDS", TIMEOUT_SECONDS),
        ):
            yield opened


@pytest.fixture
async def api(services):
    async with new_tenant(services) as api:
        yield api


@pytest.fixture
async def other_api(services):
    async with new_tenant(services) as api:
        yield api


@pytest.fixture(scope="module")
async def served(tmp_path_factory, neo4j_settings):
    """A user whose service is a process of its own. It lasts one module, since its indexer works for every tenant."""
    with user_at(tmp_path_factory.mktemp("home"), warm_up=False, **neo4j_of(neo4j_settings)) as user:
        # A Neo4j that has just started can take longer to plan a review than a write will wait for one.
        first = user.but(workspace="warm-up")
        first.text("log", "Warm up")
        first.text("review", "Warm up")
        yield user
    async with connect_with_settings(neo4j_settings, neo4j_settings.neo4j_uri) as database:
        await remove_tenant(database, DEFAULT_TENANT)


@pytest.fixture
def own():
    """A name that no other test uses, for a workspace and the start of ids."""
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def user(served, own):
    """A user of that service, in a workspace of their own."""
    return served.but(workspace=own, author="tester")


@pytest.fixture(scope="session")
def shared():
    """The folder of specifications and public data sets, which a clone does not have."""
    if not SHARED.is_dir():
        pytest.skip("needs the specifications and data sets in ../shared")
    return SHARED
