"""A change is reviewed in one request, and every front end is told the same."""

import asyncio
from dataclasses import replace

import pytest

from decisis import AsyncClient
from decisis.agents.tools.review import review as tool
from decisis.agents.tools.tool import Caller
from decisis.client import operations
from decisis.core.review import review as reviews
from tests.cli.running import User

PATCH = "--- a/requirements.txt\n+++ b/requirements.txt\n@@ -1 +1,2 @@\n httpx\n+temporalio\n"


@pytest.fixture
async def jobs(api):
    options = [{"label": "Temporal", "rationale": "It needs a cluster."}]
    await api.log("jobs", label="Run jobs on our own queue", options=options, paths=["*.txt"])
    await api.indexed()


async def test_one_request_finds_a_dependency_its_place_and_what_governs_the_file(api, jobs):
    review = await api.ask(operations.REVIEW, change={"patch": PATCH})

    [finding] = review["findings"]
    assert finding["description"].endswith(
        'turned down "Temporal", because "It needs a cluster." It governs "requirements.txt".'
    )
    assert finding["origin"] == 'Brought up by the dependency "temporalio" at requirements.txt:2'
    assert (review["open"], review["isComplete"]) == ({"warning": 1, "governed": 1}, True)

    answered = await api.ask(operations.REVIEW, change={"patch": PATCH, "messages": ["wip\n\nDecision: jobs"]})
    assert answered["findings"][0]["isAcknowledged"] and answered["open"] == {"warning": 0, "governed": 0}


async def test_a_package_is_reviewed_by_its_name_alone(api, jobs):
    query = "query($names: [String!]) { review(packages: $names) { findings { isWarning origin } isComplete } }"

    assert await api.ask(query, names=["httpx", "@temporalio/client", "io", "AND (*"]) == {
        "findings": [{"isWarning": True, "origin": 'Brought up by the dependency "@temporalio/client"'}],
        "isComplete": True,
    }


@pytest.mark.parametrize(
    ("path", "text", "option"),
    [
        ("src/a.ts", "const queue = new RabbitMQClient();", "RabbitMQ"),
        ("src/a.py", "def run(job, force: bool):", "a `force: bool` parameter"),
        ("src/a.py", "def polling_mailbox(): ...", "Polling the mailbox"),
        ("src/a.py", "def run(job, parameter: bool):", None),
        ("src/a.ts", 'const home = "https://github.com/acme/shop";', None),
        ("src/a.ts", "const hook = useTimer();", None),
        ("package.json", '{"dependencies": {"other-orm": "1"}}', None),
        ("src/a.py", "polling(jobs)\nforce = None", None),
        ("src/a.py", '# RabbitMQ\ndef a():\n    """\n    RabbitMQ\n    """\n    log("we do without RabbitMQ")', None),
        ("src/a.ts", "/*\n RabbitMQ\n*/ run(); // RabbitMQ", None),
        ("src/a.ts", " * This comment began earlier, and says why we never use RabbitMQ", None),
        ("src/README.md", "# RabbitMQ\nRun jobs on our own queue, not on RabbitMQ.", None),
    ],
)
async def test_only_code_brings_back_an_option(api, path, text, option):
    labels = ["RabbitMQ", "a `force: bool` parameter", "Polling the mailbox", "None", "Big ORM", "Use a timer"]
    labels.append("Others at https://github.com/acme/queues")
    await api.log(label="Run jobs on our own queue", options=[{"label": one} for one in labels], paths=["**"])
    lines = [f"+{line}\n" for line in text.split("\n")]
    patch = f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n{''.join(lines)}"

    [finding] = (await api.ask(operations.REVIEW, change={"patch": patch}))["findings"]

    assert (finding["kind"], finding["isWarning"]) == (("REJECTED_BEFORE", True) if option else ("GOVERNS", False))
    assert not option or f'turned down "{option}"' in finding["description"]


@pytest.mark.parametrize(
    "patch", [PATCH.replace("+1,2", "+1,3"), "diff --git a/Gemfile b/Gemfile\nBinary files a and b differ\n"]
)
async def test_a_review_that_could_not_read_all_of_a_patch_does_not_say_that_nothing_bears_on_it(api, patch):
    await api.log()
    review = await api.ask(operations.REVIEW, change={"patch": patch})

    assert (review["isComplete"], len(review["gaps"]), review["notes"]) == (False, 1, review["gaps"])
    assert review["summary"] == "Nothing was found in what was looked at."


async def test_a_review_that_runs_out_of_time_says_so_and_still_checks_the_paths(api, jobs, monkeypatch):
    monkeypatch.setattr(reviews, "CHANGE_SECONDS", 0)

    review = await api.ask(operations.REVIEW, change={"patch": PATCH})

    assert [one["kind"] for one in review["findings"]] == ["GOVERNS"]
    assert not review["isComplete"] and review["notes"][0].startswith("Time ran out before 1 of")


async def test_python_and_the_tool_take_a_patch_and_show_the_same_description(api, jobs, http_server):
    [finding] = (await api.ask(operations.REVIEW, change={"patch": PATCH}))["findings"]
    workspace = finding["decision"]["workspace"]

    async with AsyncClient(url=http_server.url) as client:
        review = await client.review(patch=PATCH, messages=["wip"])
        caller = Caller(api_send(client), workspace, None)
        by_patch, by_path = [await tool.call(caller, given) for given in ({"patch": PATCH}, {"paths": ["a.txt"]})]
        elsewhere = await tool.call(replace(caller, workspace="other"), {"paths": ["a.txt"]})

    assert (str(review.findings[0]), review.findings[0].sources[0].line) == (finding["description"], 2)
    assert f"WARNING: {finding['description']} {finding['origin']}" in by_patch.text
    assert 'governs "a.txt"' in by_path.text and '"other" holds no decision' in elsewhere.text


def api_send(client):
    return lambda query, **variables: client.execute(query, variables)


async def test_a_record_is_named_and_acknowledged_by_its_own_series(api, http_server, tmp_path):
    (folder := tmp_path / "peps").mkdir()
    (folder / "pep-0008.md").write_text(
        "---\nstatus: accepted\npaths: ['*.txt']\n---\n# Style guide\n\n## Decision\n\nIndent.\n"
    )
    user = User(tmp_path / "home", url=http_server.url)
    assert (await asyncio.to_thread(user.run, "import", folder)).exit_code == 0

    for trailer, is_acknowledged in (("PEP 8", True), ("8", True), ("RFC 8", False)):
        change = {"patch": PATCH, "messages": [f"wip\n\nDecision: {trailer}"]}
        [finding] = (await api.ask(operations.REVIEW, change=change))["findings"]
        assert finding["description"].startswith('PEP 8 "Style guide"')
        assert finding["isAcknowledged"] is is_acknowledged
