"""Services with a Neo4j of their own. A start is slow, so the tests that use `first` share one."""

import signal
import stat
from itertools import takewhile
from types import SimpleNamespace

import httpx2
import psutil
import pytest

from decisis.store.local_neo4j.orphan import find_leftovers
from tests.cli.running import finished, until, user_at

pytestmark = pytest.mark.slow


def neo4j_processes(user):
    return find_leftovers(user.home.neo4j)


def kill_service(user):
    psutil.Process(user.home.address().pid).kill()
    until(lambda: not user.home.is_running())


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    """A home with the demo, and what was true of it straight after its first start."""
    with user_at(tmp_path_factory.mktemp("first") / "home") as user:
        process, folder = user.serve("--demo"), user.home.folder
        yield SimpleNamespace(
            user=user,
            message="".join(takewhile(lambda line: "Try" not in line, process.stdout)),
            status=user.json("status", "--show-password"),
            modes={path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())},
        )


@pytest.fixture
def first(booted):
    """That home's user. If another test has ended the service, this command starts it again."""
    user = booted.user.but(warm_up=False)
    user.text("status")
    return user


@pytest.fixture
def user(tmp_path):
    with user_at(tmp_path / "home", warm_up=False) as user:
        yield user


def test_serve_says_where_the_api_the_browser_and_the_data_are(booted):
    assert f"{booted.status['url']}/graphql" in booted.message
    assert booted.status["browser_url"] in booted.message
    assert str(booted.user.home.folder) in booted.message
    assert booted.status["neo4j_password"] not in booted.message


def test_neo4j_browser_answers_where_the_status_says(first):
    assert httpx2.get(first.json("status")["browser_url"], trust_env=False, timeout=120).status_code == 200


def test_the_demo_answers_the_question_that_serve_suggests(booted, first):
    assert booted.status["counts"]["decisions"] == 10
    assert 'failed: "Builds went from 34 to 31 minutes' in booted.message
    assert "demo-cache-layers" in first.text("find", "our builds are slow")


def test_only_the_owner_can_read_the_home(booted):
    assert booted.modes == {
        "home": 0o700,
        "neo4j": 0o700,
        "service.json": 0o600,
        "service.lock": 0o600,
        "service.token": 0o600,
    }


def test_a_reindex_rebuilds_the_entries_and_a_model_that_cannot_be_loaded_changes_nothing(first, tmp_path):
    assert "sentence-transformers" in first.error("reindex", "--model", tmp_path)

    summary = first.json("reindex")

    assert (summary["model"], summary["embedded"] > 0, summary["failed"]) == (first.json("status")["model"], True, 0)
    assert "demo-cache-layers" in first.text("find", "Should we cache layers?")


def test_a_second_home_runs_beside_it_and_ctrl_c_twice_stops_that_one_cleanly(first, user):
    before = first.json("status")["counts"]["decisions"]
    process = user.serve()
    ours, theirs = user.json("status"), first.json("status")

    process.send_signal(signal.SIGINT)
    until(lambda: "shutdown initiated" in (user.home.neo4j / "logs" / "console.log").read_text())
    process.send_signal(signal.SIGINT)
    code, _, said = finished(process)

    assert ours["neo4j_uri"] != theirs["neo4j_uri"]
    assert (ours["counts"].get("decisions", 0), theirs["counts"]["decisions"]) == (0, before)
    assert (code, "Traceback" in said) == (0, False)
    assert not neo4j_processes(user)
    assert neo4j_processes(first)


def test_a_command_waits_while_a_killed_neo4j_is_started_again(first):
    first.text("log", "Written before the crash", "--id", "before")
    service, [neo4j] = first.home.address(), neo4j_processes(first)

    neo4j.kill()

    assert first.json("show", "before")["label"] == "Written before the crash"
    assert first.home.address() == service


def test_the_next_start_replaces_the_neo4j_that_a_killed_service_left(first):
    kill_service(first)
    [leftover] = neo4j_processes(first)

    assert first.json("show", "demo-cache-layers")["outcome"] == "SUCCESSFUL"
    [running] = neo4j_processes(first)
    assert running.pid != leftover.pid


def test_stop_ends_the_neo4j_that_a_killed_service_left(first):
    kill_service(first)

    assert first.json("stop") == {"stopped": True}
    assert not neo4j_processes(first)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "sigterm"])
def test_a_signal_while_the_code_loads_ends_serve_quietly(user, number):
    process = user.spawn("serve")
    until(user.home.address)

    process.send_signal(number)

    code, _, said = finished(process)
    assert (code, "Traceback" in said) == (0, False)


def test_while_neo4j_starts_the_service_lives_but_is_not_ready_and_sigterm_leaves_nothing(user):
    process = user.spawn("serve")
    until(lambda: neo4j_processes(user))
    statuses = [
        httpx2.get(user.home.address().url + path, trust_env=False, timeout=120).status_code
        for path in ("/healthz", "/readyz")
    ]

    process.terminate()

    code, _, said = finished(process)
    assert statuses == [200, 503]
    assert (code, "Traceback" in said) == (0, False)
    assert not neo4j_processes(user)
