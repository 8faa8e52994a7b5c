"""What the client sends of a repository, as the service reads it."""

import json
import os

import pytest

from decisis.client import changes
from decisis.core.review.acknowledgements import Acknowledgements
from decisis.core.review.dependencies import added_dependencies
from decisis.core.review.patch import LINE_LENGTH, read_patch
from decisis.model.errors import Invalid


def added(diff):
    return {file.path: file.added for file in read_patch(diff["patch"]) if file.added}


def paths(diff):
    return [path for file in read_patch(diff["patch"]) for path in (file.old_path, file.path) if path]


def test_a_branch_is_read_from_where_it_left_the_other_one(clone):
    clone.commit("Start", {"a.py": "one\ntwo\n"})
    clone.git("switch", "-c", "topic")
    clone.commit("Add three\n\nDecision: not a trailer\n\nWhy.\n\ndecision: pool\nDecision: ADR 2", {"b.py": "three\n"})
    clone.git("switch", "main")
    clone.commit("Go on", {"later.py": "x\n", "a.py": "one\n"})
    clone.git("switch", "topic")
    clone.write({"a.py": "one\nnew\ntwo\n", "untracked.py": "four\n", ".git/info/exclude": "*.log", "a.log": "x"})

    diff = clone.since("main")

    assert added(diff) == {"a.py": {2: "new"}, "b.py": {1: "three"}, "untracked.py": {1: "four"}}
    assert diff["commits"] == [clone.git("rev-parse", "HEAD").strip()]
    assert Acknowledgements(diff["messages"]).names == {"pool", "ADR 2"}
    assert paths(clone.since("HEAD")) == ["a.py", "untracked.py"]
    assert paths(clone.since("main..topic")) == paths(clone.since("main...")) == ["b.py"]
    assert paths(clone.staged()) == []


def test_a_repository_without_a_commit_can_be_read(clone):
    clone.write({"a.py": "one\n"})
    clone.git("add", "a.py")

    assert added(clone.staged()) == added(clone.since("HEAD")) == {"a.py": {1: "one"}}


def test_renamed_deleted_and_binary_files_count_by_their_paths_only(clone):
    clone.commit("Start", {"old.py": "import temporalio\n" * 9, "gone.py": "x\n", "link": "a file\n"})
    clone.git("mv", "old.py", "new.py")
    clone.git("rm", "gone.py", "link")
    clone.write({"logo.png": b"\x89PNG\0\0words"})
    (clone.root / "link").symlink_to("new.py")
    untracked = clone.since("HEAD")
    clone.git("add", "--all")

    for diff in (untracked, clone.staged()):
        assert set(paths(diff)) == {"old.py", "new.py", "gone.py", "logo.png", "link"}
        assert added(diff).keys() <= {"link"}


def test_odd_names_and_lines_are_read_whatever_the_settings_of_git(clone, monkeypatch):
    names = ["with space.py", 'q"uote\\.py', "tab\tand\nbreak", "café/ü.py", "-rf", "b/dev/null", os.fsdecode(b"\xff")]
    clone.commit("Start", dict.fromkeys(names, "kept\n"))
    clone.write(dict.fromkeys(names, b"kept\n++ b/other.py\r\n\xe9\x0c@@ -1 +7 @@\ndiff --git a b"))
    for setting in ("color.ui=always", "diff.mnemonicPrefix=true", "diff.external=false", "core.quotePath=false"):
        clone.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")

    diff = clone.since("HEAD")
    names[-1] = "\ufffd"

    assert sorted(paths(diff)) == sorted(names)
    assert added(diff) == {
        name: {2: "++ b/other.py", 3: "\ufffd\x0c@@ -1 +7 @@", 4: "diff --git a b"} for name in names
    }
    clone.git("rm", "--cached", "-qrf", ".")
    assert [path for path in paths(clone.since("HEAD")) if path not in names] == []
    assert added(clone.since("HEAD")).keys() == set(names)


def test_a_long_file_is_cut_and_marked(clone, monkeypatch):
    monkeypatch.setattr(changes, "FILE_BYTES", 40_000)
    clone.write({"long": "x\n" * 50_000, "wide": "+" * 3 * LINE_LENGTH + "\nnext\n", "short": "x\n"})
    untracked = clone.since("HEAD")
    clone.git("add", "--all")

    for diff in (untracked, clone.staged()):
        read = {file.path: (len(file.added), file.is_cut) for file in read_patch(diff["patch"])}
        assert read == {"long": (pytest.approx(13_330, abs=10), True), "wide": (2, False), "short": (1, False)}


def test_a_change_too_large_for_a_request_keeps_every_path_and_its_small_files(clone):
    large = {f"data/{number}.txt": '\x01"é\n' * 100_000 for number in range(8)}
    clone.write({**large, "requirements.txt": "celery\n"})

    diff = clone.since("HEAD")

    files = read_patch(diff["patch"])
    assert len(json.dumps(diff, ensure_ascii=False).encode()) < 4 * 2**20
    assert {file.path for file in files} == {*large, "requirements.txt"}
    assert added(diff)["requirements.txt"] == {1: "celery"}
    assert 0 < sum(file.is_cut for file in files) == sum(not file.added for file in files) < 8


def test_a_manifest_is_sent_whole_whether_it_is_changed_staged_committed_or_renamed(clone):
    manifest = '[project]\nkeywords = [\n"shop",\n]\ndependencies = [\n"httpx",\n"rich",\n]\n'
    clone.commit("Start", {"old/pyproject.toml": manifest})
    clone.git("mv", "old", "né w")
    clone.write({"né w/pyproject.toml": manifest.replace('p",', 'p",\n"kafka",').replace('x",', 'x",\n"redis",')})
    diffs = [clone.since("HEAD")]
    clone.git("add", "--all")
    diffs.append(clone.staged())
    clone.commit("Go on")

    for diff in (*diffs, clone.since("HEAD~..HEAD")):
        found = {file.path: added_dependencies(file) for file in read_patch(diff["patch"])}
        assert found == {"old/pyproject.toml": {}, "né w/pyproject.toml": {"redis": 8}}


def test_a_ref_that_cannot_be_compared_is_refused_with_the_way_out(clone):
    clone.commit("Start")
    clone.git("switch", "--orphan", "apart")
    clone.commit("Start again")

    for ref, advice in (("mian", "fetch it"), ("--output=x", "fetch it"), ("main", "--unshallow")):
        with pytest.raises(Invalid, match=advice):
            clone.since(ref)


def test_a_draft_message_loses_its_comments_and_keeps_its_trailers(clone):
    scissors = f"# {'-' * 24} >8 {'-' * 24}"
    clone.write({"message": f"\ufeffPool\r\n\r\nDecision: pool\r\n# On branch main\n{scissors}\n+Decision: other\n"})

    draft = clone.staged(clone.root / "message")

    assert (draft["messages"], draft["commits"]) == (["Pool\n\nDecision: pool"], [None])
