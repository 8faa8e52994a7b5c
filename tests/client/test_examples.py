import asyncio

from tests.test_docs import blocks


async def test_the_examples_of_the_python_page_run(door, monkeypatch, capsys):
    monkeypatch.setenv("DECISIS_URL", door.url)
    code = "\n".join(text for language, text in blocks("docs/python.md") if language == "python")

    await asyncio.to_thread(exec, code.replace('"openai:gpt-5"', '"test"'), {})

    printed = capsys.readouterr().out
    assert [line for line in code.splitlines() if "print(" in line and line.partition("# ")[2] not in printed] == []
    assert "Cache dependency layers" in printed
