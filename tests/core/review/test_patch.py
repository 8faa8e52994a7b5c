import pytest

from decisis.core.review.acknowledgements import Acknowledgements
from decisis.core.review.patch import read_patch
from decisis.model.errors import Invalid

HUNK = "@@ -4,3 +4,3 @@ def run():\n kept\n\n--- old\n+++ new\n\\ No newline at end of file\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "header",
    [
        "diff --git a/b/é f.py b/b/é f.py\nindex 1..2 100644\n--- a/b/é f.py\t\n+++ b/b/é f.py\t\n",
        "\ufeffdiff --git b/é f.py b/é f.py\n--- b/é f.py\n+++ b/é f.py\n",
        'diff --git "i/b/\\303\\251 f.py" "w/b/\\303\\251 f.py"\n',
        "From 1a2b\nSubject: [PATCH] Run\n\n+1 from me\n---\n f.py | 2 +-\n\ndiff --git a/b/é f.py b/b/é f.py\n",
        "--- old/b/é f.py\t2025-01-02 10:00:00\n+++ new/b/é f.py\t2025-01-03 10:00:00\n",
        "--- b/é f.py\n+++ b/é f.py\n",
        "diff --git a/b/é f.py b/b/é f.py  \n--- a/b/é f.py  \n+++ b/b/é f.py  \n",
    ],
)
def test_a_patch_reads_the_same_however_it_was_printed(header, newline):
    [file] = read_patch((header + HUNK).replace("\n", newline))

    assert (file.path, file.added, file.removed, file.is_cut) == ("b/é f.py", {6: "++ new"}, ["-- old"], False)


def test_a_plain_diff_names_new_and_deleted_files():
    patch = "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1 @@\n+a\n--- a/gone.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n"

    assert [(file.path, file.added) for file in read_patch(patch)] == [("new.py", {1: "a"}), ("gone.py", {})]


@pytest.mark.parametrize("patch", ["Use Temporal", "@@ -1 +1 @@\n-a\n+b", "\x1b[1mdiff --git a/a b/a", "diff --git "])
def test_what_names_no_file_is_refused_and_not_taken_for_an_empty_change(patch):
    with pytest.raises(Invalid, match="git diff"):
        read_patch(patch)


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("Decision: a", set()),
        ("Run\n\nDecision: a\nis what I would call it.", set()),
        ("Run\r\n\r\nDecision: ADR\r\n  2\r\n", {"ADR 2"}),
        ("Run\n\nDecision: a\n\nCo-Authored-By: Tester", {"a"}),
        ("Run\n\nDecision: wait 2, 3, or 4 weeks", {"wait 2, 3, or 4 weeks"}),
        ("Run\n\nDecision: a\n(cherry picked from commit 1a2b)", {"a"}),
    ],
)
def test_only_trailers_acknowledge(message, names):
    assert Acknowledgements([message]).names == names
