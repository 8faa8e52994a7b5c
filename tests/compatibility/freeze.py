"""Freezes a release: uv run python -m tests.compatibility.freeze COMMIT VERSION

It installs that commit, asks it what it offers and stores, and writes the answers to frozen/VERSION.
First add what the release brought to `GROUPS` here, `surfaces.REQUESTS`, `writes.py` and `queue_notes.py`.
A release that is frozen is never written again.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.cli.running import User
from tests.compatibility import surfaces, writes
from tests.compatibility.releases import HERE, ROOT, install
from tests.conftest import isolate_settings

GROUPS = ["decisions", "graph", "notes", "policy"]
REFUSED_VOTE = """
from decisis import Client
with Client() as client:
    client.buffer.feedback("unknown", False, id="queued-refused", author="agent")
    assert client.buffer.flush()
"""


def freeze(commit, version, scratch):
    user = User(scratch / "home", python=install(commit, scratch / "code", "pydantic-ai"))
    folder = HERE / "frozen" / version
    if folder.exists():
        sys.exit(f"{folder} exists. Give the new release a version of its own.")

    described = surfaces.declared(json.loads(user.run_python(HERE / "in_process.py")))
    described["mcp"] = surfaces.mcp(user, GROUPS)
    try:
        user.output("status")
        with user.http() as http:
            schema = surfaces.graphql_schema(http)
            described["rest"] = surfaces.rest(http.get("/openapi.json").json())
            described["routes"] = surfaces.routes(http, surfaces.REQUESTS)
            sent = writes.new_writes()
            stored = writes.fingerprints(http, sent)
        user.run_python("-c", REFUSED_VOTE)
    finally:
        user.output("stop")
    user.run_python(HERE / "queue_notes.py")
    described["queue"] = json.loads(user.output("queue", "list", "--json"))

    files = {f"{name}.json": _as_json(value) + "\n" for name, value in described.items()}
    files |= {"commit": f"{commit}\n", "schema.graphql": schema}
    files["fingerprints.jsonl"] = "".join(
        json.dumps({"stored": result, "write": write}, ensure_ascii=False) + "\n"
        for write, result in zip(sent, stored, strict=True)
    )
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    with closing(sqlite3.connect(user.home.queue)) as queue:
        queue.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copyfile(user.home.queue, folder / "queue.sqlite")


def _as_json(value, indent=""):
    """What fits on a line stays on one, so that the files are short and can be read."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) <= 160 or not isinstance(value, dict):
        return line
    members = [f"{indent} {json.dumps(key)}: {_as_json(member, indent + ' ')}" for key, member in value.items()]
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


if __name__ == "__main__":
    isolate_settings()
    commit = subprocess.check_output(["git", "rev-parse", f"{sys.argv[1]}^{{commit}}"], cwd=ROOT, text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        freeze(commit, sys.argv[2], Path(scratch))
