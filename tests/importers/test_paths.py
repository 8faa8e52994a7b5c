import pytest

from decisis.importers.adr.folder import read_adrs
from decisis.importers.sheets.sheet import read_sheet

PATHS = ["src/**/__init__.py", "**/*.{sql,py}"]


def read(tmp_path, text):
    (tmp_path / "0001-queues.md").write_text(f"{text}\n\n## Decision\n\nUse a queue.\n\nFiles: an/example.py\n")
    reading = read_adrs(tmp_path)
    return reading.records[0].fields.get("paths"), [warning for warning in reading.warnings if "text only" in warning]


@pytest.mark.parametrize(
    "text",
    [
        '---\npaths:\n  - src/**/__init__.py\n  - "**/*.{sql,py}"\n---',
        "---\nfiles:\n  - src/**/__init__.py # the packages\n  - **/*.{sql,py}\n---",
        "---\nscope: [/src/**/__init__.py, **/*.{sql,py}]\n---",
        '+++\npaths = ["src/**/__init__.py", "**/*.{sql,py}"]\n+++',
        "# Queues\n\n* Status: accepted\n* Paths: src/**/__init__.py, **/*.{sql,py}",
        "# Queues\n\n**Scope:** `src/**/__init__.py` and `**/*.{sql,py}`",
        "# Queues\n\n**Files**:\n- `src/**/__init__.py`: the `packages`\n- **/*.{sql,py}\n\nMore text.",
        "# Queues\n\n- Paths:\n  - src/**/__init__.py\n  - **/*.{sql,py}\n- Status: accepted",
        "# Queues\n\n| | |\n|-|-|\n| **Files** | `src/**/__init__.py`, `**/*.{sql,py}` |",
        "# Queues\n\n## Context\n\nSlow.\n\n## Affected files\n\n1. src/**/__init__.py\n2. `**/*.{sql,py}`",
    ],
)
def test_a_record_names_its_paths(tmp_path, text):
    assert read(tmp_path, text) == (PATHS, [])


@pytest.mark.parametrize(
    "scope",
    [
        "backend",
        "All services",
        "CI/CD",
        "Node.js",
        "frontend/backend",
        "src/**, and the rest",
        "https://a.example/b.md",
        "**All**",
    ],
)
def test_a_scope_in_words_is_no_path(tmp_path, scope):
    assert read(tmp_path, f"---\nscope: {scope}\n---\n# Queues\n\nScope: {scope}\n\nFiles: N/A") == (None, [])


@pytest.mark.parametrize(
    ("files", "said"), [("src/**, the rest", "'the rest' is not a path"), ("['!src']", "cannot exclude")]
)
def test_a_list_that_cannot_be_used_is_reported(tmp_path, files, said):
    paths, [warning] = read(tmp_path, f"---\nfiles: {files}\n---\n# Queues")

    assert paths is None
    assert "line 2" in warning
    assert said in warning


def test_a_sheet_has_a_column_of_paths(tmp_path):
    (tmp_path / "log.csv").write_text('Decision,Files\nQueue,"src/**/__init__.py, **/*.{sql,py}"\nCron,see the wiki\n')

    queue, cron = read_sheet(tmp_path / "log.csv").records

    assert queue.fields["paths"] == PATHS
    assert ("paths" in cron.fields, cron.metadata["Files"]) == (False, "see the wiki")
