import shlex

from tests.test_docs import blocks


def test_the_examples_of_the_command_line_page_run(user, tmp_path):
    commands = next(text for language, text in blocks("docs/cli.md") if language == "sh")
    records = dict(blocks("docs/importing.md"))["jsonl"]
    (tmp_path / "list.jsonl").write_text(records)

    shown = [user.text(*shlex.split(command)[1:]) for command in commands.splitlines()]

    assert "superseded by proxy" in shown[-1]
    assert "Imported 2 decisions with 1 supersession" in user.text("import", tmp_path / "list.jsonl")
