import json

import psutil
import pytest

from tests.cli.running import finished, neo4j_of, until, user_at


@pytest.fixture
def user(tmp_path, neo4j_settings):
    with user_at(tmp_path / "home", **neo4j_of(neo4j_settings)) as user:
        yield user


def test_commands_that_start_at_one_instant_share_one_service_which_outlasts_its_files_until_stop(user):
    results = [finished(process) for process in [user.spawn("status", "--json") for _ in range(3)]]

    assert [code for code, _, _ in results] == [0, 0, 0], results
    assert {json.loads(out)["url"] for _, out, _ in results} == {user.home.address().url}
    assert until(lambda: user.home.log.read_text().count("Decisis is ready")) == 1

    for name in ("service.lock", "service.json"):
        (user.home.folder / name).unlink()
    code, _, said = finished(user.spawn("serve"))
    assert (code, "already running" in said) == (3, True)
    assert user.json("status", "--no-start")["url"] == json.loads(results[0][1])["url"]
    (user.home.folder / "service.json").unlink()
    assert user.json("stop") == {"stopped": True}
    assert "No service runs" in user.error("status", "--no-start")
    assert user.json("stop") == {"stopped": False}


def test_every_command_that_waited_for_a_failed_start_is_told_the_cause(user):
    mistaken = user.but(neo4j_database="absent")

    for code, _, said in [finished(process) for process in [mistaken.spawn("status") for _ in range(2)]]:
        assert code == 1
        assert "has no database 'absent'" in said.splitlines()[-1]
        assert str(user.home.log) in said


def test_a_command_whose_service_is_killed_as_it_starts_says_so(user):
    waiting = user.spawn("status")
    psutil.Process(until(user.home.address).pid).kill()

    code, _, said = finished(waiting)

    assert code == 1
    assert "stopped before it was ready" in said


def test_stop_leaves_a_folder_that_is_no_home_as_it_is(tmp_path):
    with user_at(tmp_path) as user:
        assert user.text("stop") == f"No service runs on {tmp_path}.\n"

    assert not list(tmp_path.iterdir())
