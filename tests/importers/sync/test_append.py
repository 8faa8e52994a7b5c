import json
from contextlib import closing

import pytest

from decisis.client.connection import Connection
from decisis.importers.jsonl import read_jsonl
from decisis.importers.sync import append


@pytest.fixture
def listed(tmp_path, own):
    """Writes records, or lines as they are, to a file. An @ stands for the start of the test's own ids."""

    def write(*records):
        lines = [record if isinstance(record, str) else json.dumps(record) for record in records]
        path = tmp_path / "list.jsonl"
        path.write_text("\n".join(lines).replace("@", own))
        return path

    return write


def decision(id, **fields):
    return {"id": f"@{id}", "title": f"Decision {id}", **fields}


def counts(summary):
    return summary["imported"], summary["unchanged"], summary["skipped"]


def evidence(user, id):
    return {relative["node"]["id"] for relative in user.json("show", id, "--depth", 1)["ancestors"]["relatives"]}


def delete(user, id):
    assert user.graphql("mutation($id: ID!) { nodeDelete(id: $id) { userErrors { message } } }", id=id) == {
        "userErrors": []
    }


def test_lines_may_come_in_any_order_and_split_a_decision(user, listed, own):
    path = listed(decision("c", supersedes=["@a"]), decision("b", supersedes=["@a"], cites=["@a"]), decision("a"))

    assert user.text("import", path) == f"Imported 3 decisions with 2 supersessions into {own}.\n"
    assert {node["id"] for node in user.json("show", f"{own}a")["current"]} == {f"{own}b", f"{own}c"}


def test_records_may_cite_each_other_and_a_second_run_adds_nothing(user, listed, own):
    path = listed(decision("a", cites=["@b"], chosen="This"), decision("b", cites=["@a"], outcome="failed"))
    user.text("import", path)
    before = user.json("status")["counts"]

    assert counts(user.json("import", path, "--author", "another")) == (0, 2, 0)
    assert user.json("status")["counts"] == before
    assert (evidence(user, f"{own}a"), evidence(user, f"{own}b")) == ({f"{own}b"}, {f"{own}a"})


def test_records_without_ids_are_known_again_wherever_their_line_moves(user, listed):
    assert counts(user.json("import", listed({"label": "One"}, {"label": "Two"}))) == (2, 0, 0)
    assert counts(
        user.json("import", listed({"label": "New"}, {"label": "Two"}, {"label": "One"}, {"label": "One"}))
    ) == (1, 2, 1)


def test_every_fault_is_reported_with_its_line_and_nothing_is_written(user, listed, own):
    path = listed(
        decision("sound"),
        "{broken",
        "",
        decision("bold", confidence=7),
        decision("lost", cites=["@nowhere"]),
        decision("sound", context="Differs"),
        decision("x", supersedes=["@y"]),
        decision("y", supersedes=["@x"]),
        decision("typo", rationle="Why"),
    )

    result = user.run("import", path, "--json")

    whole, *faults = json.loads(result.stdout)["errors"]
    said = {int(fault["field"][1]): fault["message"] for fault in faults}
    expected = {2: "not JSON", 4: "confidence", 5: "nowhere", 6: "line 1 too", 7: "cycle", 8: "cycle", 9: "rationale?"}
    assert said.keys() == expected.keys()
    assert all(words in said[line] for line, words in expected.items()), said
    assert "7 faults, so nothing was imported" in whole["message"]
    assert "No node" in user.error("show", f"{own}sound")


def test_a_changed_record_is_refused_with_the_way_out(user, listed):
    user.text("import", listed(decision("a")))

    assert "give this record a new id" in user.error("import", listed(decision("a", context="Changed")))


@pytest.mark.parametrize("written", [1, 3])
def test_a_second_run_finishes_an_interrupted_one(user, listed, own, monkeypatch, written):
    path = listed(decision("a", cites=["@b"]), decision("b", cites=["@a"]), decision("c", supersedes=["@a"]))
    monkeypatch.setattr(append, "_BATCH", 1)

    def interrupt(stage, done, total):
        if (stage, done) == ("Importing", written):
            raise KeyboardInterrupt

    with closing(Connection(lambda: user.home.address().url)) as connection, pytest.raises(KeyboardInterrupt):
        append.Import(connection, "list", own, "tester", interrupt).run(*read_jsonl(path))

    assert counts(user.json("import", path)) == (3 - written, written, 0)
    assert evidence(user, f"{own}a") == {f"{own}b", f"{own}c"}


def test_a_deleted_id_is_not_brought_back_and_links_to_it_are_left_out(user, listed, own):
    first = [decision("secret", cites=["@b"]), decision("b", cites=["@secret"])]
    user.text("import", listed(*first))
    delete(user, f"{own}secret")
    path = listed(*first, decision("c", cites=["@secret", "@b"]))

    summary = user.json("import", path)

    assert counts(summary) == (1, 1, 1)
    assert any(f"line 1: skipped, because {own}secret was deleted" in warning for warning in summary["warnings"])
    assert "No node" in user.error("show", f"{own}secret")
    assert evidence(user, f"{own}c") == {f"{own}b"}
    assert counts(user.json("import", path)) == (0, 2, 1)
    delete(user, f"{own}b")
    assert counts(user.json("import", path)) == (0, 0, 3)


def test_it_returns_when_the_records_can_be_found(user, listed, own):
    user.text("import", listed(*(decision(number) for number in range(60)), {"id": "@z", "title": "Breed zebras"}))

    assert user.json("status")["unindexed"] == 0
    assert user.json("find", "zebra breeding", "-w", own)["matches"][0]["decision"]["id"] == f"{own}z"


def test_the_workspace_is_the_flag_else_the_records_own_else_the_repository_of_the_file(served, listed, own, tmp_path):
    (tmp_path / ".git").mkdir()
    served.text("import", listed(decision("a"), decision("b", workspace="@own")))
    served.text("import", listed(decision("c", workspace="@own")), "-w", f"{own}flag")

    assert [served.json("show", own + id)["workspace"] for id in "abc"] == [tmp_path.name, f"{own}own", f"{own}flag"]


def test_an_empty_file_is_refused(user, listed):
    assert "holds no decisions" in user.error("import", listed("", " "))


@pytest.mark.slow
def test_the_peps_are_imported_found_and_traced_to_their_successors(shared, user, own, tmp_path):
    """With only the start of each text, since embedding all of it takes a minute. The benchmark does that."""
    with (shared / "data" / "precedents" / "peps.jsonl").open(encoding="utf-8") as lines:
        records = [
            {**record, "context": record["context"][:150], "rationale": "Cut"} for record in map(json.loads, lines)
        ]
    (tmp_path / "peps.jsonl").write_text("\n".join(map(json.dumps, records)))
    summary = user.json("import", tmp_path / "peps.jsonl")

    found = user.json("find", "We want optional static type annotations for function arguments", "-w", own)

    assert (summary["imported"], summary["supersessions"]) == (697, 39)
    assert {"PEP-484", "PEP-3107"} & {match["decision"]["id"] for match in found["matches"]}
    for id, current in (("PEP-241", {"PEP-566"}), ("PEP-563", {"PEP-649", "PEP-749"})):
        node = user.graphql("query($id: ID!) { node(id: $id) { current { id } } }", id=id)
        assert {one["id"] for one in node["current"]} == current
