import json

import pytest

from decisis.importers.trailers import read_trailers
from decisis.model.errors import Invalid
from decisis.model.records import Relation
from tests.history import History

LORE = """Keep sessions on the server

Tokens leaked roles into the browser.

Lore-id: a1b2c3d4
Constraint: access must end at once
Rejected: short-lived tokens | they still
  leak the roles
Directive: do not cache sessions
Signed-off-by: Tester <tester@example.com>
"""
SUCCESSOR = "Use opaque tokens\n\nLore-id: 0000ffff\nSupersedes: a1b2c3d4"


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "shop")


def test_a_commit_is_read_with_its_options_constraints_files_and_source(history):
    history.commit("Begin", "README.md")
    hash = history.commit(LORE, "src/[id]/session.py", "uv.lock", "CHANGELOG.md")

    [record] = read_trailers(history.root / "src").records

    assert record.metadata["trailers"] == "Lore-id: a1b2c3d4"
    assert record.fields == {
        "label": "Keep sessions on the server",
        "context": "Constraint: access must end at once\nDirective: do not cache sessions",
        "rationale": "Tokens leaked roles into the browser.",
        "content": "",
        "status": "ACTIVE",
        "paths": ["src/[id]/session.py"],
    }
    assert (record.options, record.reasons) == (
        {"short-lived tokens": False},
        {"short-lived tokens": "they still leak the roles"},
    )
    assert (record.metadata["source"], record.author, record.date[:4]) == (f"commit {hash[:12]}", "Tester", "2024")


def test_a_wide_commit_has_no_paths(history):
    history.commit(LORE, *(f"src/{number}.py" for number in range(6)))

    assert not read_trailers(history.root).records[0].fields["paths"]


@pytest.mark.parametrize(
    "trailers",
    [
        "Ruled-out: Redis | one more server",
        "REJECTED:Redis|one more server",
        "Rejected: Redis | one more server\r\nConfidence: high\r\n",
        "Rejected: Redis | one more server\n\nTested: by hand\n\nCo-authored-by: Tester <tester@example.com>",
    ],
)
def test_trailers_are_read_as_people_write_them(history, trailers):
    history.commit(f"Cache in memory\n\n{trailers}")

    assert read_trailers(history.root).records[0].reasons == {"Redis": "one more server"}


@pytest.mark.parametrize(
    "body",
    [
        "Supersedes: #12",
        "Rejected: 3 of the rows",
        "Rejected: a | b\nis what the log says.",
        "Lore-id: 0a\nTested: yes",
    ],
)
def test_other_commits_are_no_decisions(history, body):
    history.commit(f"Fix the import\n\n{body}")

    with pytest.raises(Invalid, match=r"No commit .* `decisis suggest`"):
        read_trailers(history.root)


def test_squashed_commits_are_decisions_of_their_own(history):
    history.commit(f"Rework sessions (#7)\n\n* {LORE}\n* Fix a typo\n\n* {SUCCESSOR}", "a.py")

    old, new = read_trailers(history.root).records

    assert (old.label, new.label, old.fields["paths"]) == ("Keep sessions on the server", "Use opaque tokens", [])
    assert [(link.relation, link.target) for link in new.links] == [(Relation.SUPERSEDES, old)]


def test_what_was_reverted_expired_or_reconstructed_does_not_stand(history):
    history.commit(LORE)
    revert = history.commit(f"Revert\n\nThis reverts commit {history.commit(SUCCESSOR)}.")
    history.commit("Pin it\n\nRuled-out: upgrading | it breaks\nExpires: 2020-01-01")
    history.commit("Poll it\n\nRuled-out: pushing | no port\nProvenance: reconstructed")

    records = read_trailers(history.root).records
    assert [record.status for record in records] == ["ACTIVE", "DEPRECATED", "DEPRECATED", "PROPOSED"]
    assert not records[1].links

    history.commit(f"Reapply\n\nThis reverts commit {revert}.")
    assert read_trailers(history.root).records[1].status == "ACTIVE"


def test_an_import_is_repeatable_even_after_a_rebase(history, user):
    hash = history.commit(LORE, "session.py")
    history.commit(SUCCESSOR)
    history.commit("Cache in memory\n\nRuled-out: Redis | one more server")

    first = user.json("import", "--git", history.root)
    history.git("commit", "--amend", "--allow-empty", "-m", "Cache in memory\n\nRuled-out: Redis | another server")
    second, third = user.json("import", "--git", history.root), user.json("import", "--git", history.root)

    assert (first["imported"], first["supersessions"], first["warnings"]) == (3, 1, [])
    assert (second["imported"], second["updated"], third["unchanged"]) == (0, 1, 3)
    shown = user.text("show", first["changes"][0]["id"])
    assert "superseded" in shown.lower() and "they still leak the roles" in shown and f"commit {hash[:12]}" in shown


def test_no_message_stops_an_import(history, user):
    history.commit(
        f"{'long ' * 200}\n\n{'word ' * 12_000}\n\nRuled-out: {'x' * 600} | y\nRuled-out: | z", "a{b}*.py", "odd[.py"
    )
    history.commit("One\n\nLore-id: 11\nSupersedes: 22\nSupersedes: 11\nSupersedes: 33\nExpires: when it rains")
    history.commit("Two \x1b[31m\n\nLore-id: 22\nSupersedes: 11\nRejected: a | b\nRejected: a | c")
    history.commit("One\n\nLore-id: 11\nSupersedes: 22\nSupersedes: 33")

    summary = user.json("import", "--git", history.root)

    assert (summary["imported"], summary["supersessions"]) == (3, 1)
    assert "50,000 characters" in summary["warnings"][0] and "'33'" in summary["warnings"][1]


def test_the_options_of_real_commits_are_all_read(history, shared):
    [tasks] = shared.rglob("changes/tasks.jsonl")
    messages = [one["message"] for line in tasks.read_text().splitlines() for one in json.loads(line)["commits"]]
    for message in messages:
        history.commit(message)

    reasons = [reason for record in read_trailers(history.root).records for reason in record.reasons.values()]

    assert len(reasons) == sum(message.count("\nRuled-out:") for message in messages) > 10
