from decisis.importers.adr.discovery import find_adr_folders

RECORD = "# 1. Use a queue\n\n## Decision\n\nWe use one.\n"


def test_adrs_are_found_by_their_folders_name_their_content_or_the_setting_of_adr_tools(tmp_path):
    files = {
        "docs/adr/queue.md": "# Queue",
        "docs/adr/decisions/cache.md": "# Cache",
        "services/mail/architecture-decisions/2024/smtp.md": "# SMTP",
        "handbook/choices/0001-queue.md": RECORD,
        ".adr-dir": "why\n",
        "DECISIONS.md": RECORD,
        "docs/adr/decisions.md": "# Index",
        ".gsd/DECISIONS.md": RECORD,
        ".squad/decisions.md": RECORD,
        ".squad/decisions/inbox/note.md": RECORD,
        ".venv/lib/decisions.md": RECORD,
        "why/queue.md": "# Queue",
        "src/decisions/engine.py": "",
        "blog/2024-hello.md": "# Hello",
        "0001-stray.md": RECORD,
        "node_modules/left-pad/adr/0001-queue.md": RECORD,
        "tests/adr/0001-queue.md": RECORD,
        ".venv/adr/0001-queue.md": RECORD,
        "submodule/.git": "",
        "submodule/adr/0001-queue.md": RECORD,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert [str(folder.relative_to(tmp_path)) for folder in find_adr_folders(tmp_path)] == [
        ".gsd/DECISIONS.md",
        ".squad/decisions.md",
        "DECISIONS.md",
        "docs/adr",
        "handbook/choices",
        "services/mail/architecture-decisions",
        "why",
    ]
