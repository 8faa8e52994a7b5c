import json
import subprocess
import sys

import pytest

from tests.cli.running import user_at

COMMANDS = ["serve", "import", "find", "show", "log", "outcome", "supersede", "status", "stop"]


@pytest.fixture
def newcomer(tmp_path):
    with user_at(tmp_path / "home", neo4j_uri="none") as user:
        yield user


def test_help_lists_every_command_with_its_whole_summary(newcomer):
    listed = newcomer.text("--help").partition("Commands:")[2]

    assert set(COMMANDS) <= set(listed.split())
    assert "DECISIS_NEO4J_URI names one." in " ".join(listed.split())
    assert "..." not in listed


@pytest.mark.parametrize("command", COMMANDS[1:])
def test_every_client_command_offers_json(newcomer, command):
    assert "--json" in newcomer.text(command, "--help")


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("decisis.cli", {"pydantic", "httpx2", "rich", "neo4j"}),
        (
            "decisis.cli.tree, decisis.cli.progress, decisis.client.local_service",
            {"rich", "neo4j", "strawberry", "numpy"},
        ),
    ],
)
def test_a_command_loads_only_what_it_needs(modules, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)

    assert not unwanted & set(loaded.split())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["log", "x", "--confidence", "nan"], "'--confidence': nan is not a number from 0 to 1"),
        (["log", "x", "--confidence", "1e999"], "'--confidence': inf is not"),
        (["log", "x", "--importance", "9" * 30], "'--importance'"),
        (["log", "x", "--created-at", "01/02/2024"], "the day or the month first"),
        (["log", "x", "--workspace", "*"], "A write goes to one workspace"),
        (["log", "caf\udce9 rules"], '"caf\ufffd rules" is not UTF-8'),
        (["show", "\udcff"], "is not UTF-8"),
        (["show", "x", "--depth", "-1"], "'--depth'"),
        (["show", "x", "--as-of", "soon"], "'--as-of': it is 'soon', which is not a date"),
        (["find", "x", "--first", "101"], "'--first'"),
        (["find", "x", "--min-similarity", "nan"], "'--min-similarity'"),
        (["outcome", "x", "great"], "successful"),
        (["outcome", "x", "failed", "--metrics", "{minutes: 1}"], "'--metrics': it is not JSON"),
        (["outcome", "x", "failed", "--metrics", "[NaN]"], "'--metrics': it is not JSON"),
        (["outcome", "x", "failed", "--metrics", "[" * 100_000], "nested too deeply"),
        (["import", "absent.jsonl"], "absent.jsonl cannot be read"),
        (["status", "--no-start"], "No service runs"),
    ],
)
def test_a_mistake_is_named_before_any_service_is_started(newcomer, arguments, said):
    assert said in newcomer.error(*arguments)
    assert set(newcomer.home.folder.glob("*")) <= {newcomer.home.repositories}


def test_with_json_an_error_is_also_data(newcomer):
    result = newcomer.run("log", "x", "--workspace", "*", "--json")

    [error] = json.loads(result.stdout)["errors"]
    assert (result.exit_code, error["code"]) == (1, "INVALID")
    assert result.stderr == f"Error: {error['message']}\n"
