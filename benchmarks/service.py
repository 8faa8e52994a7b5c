"""A real `decisis serve` on a home of its own."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import neo4j
import psutil

from decisis.client.connection import Connection
from decisis.client.operations import NOTE_BATCH
from decisis.model.errors import TooLarge
from decisis.model.home import Home
from decisis.model.settings import Settings
from decisis.store.local_neo4j import stored_password

UV = os.environ.get("UV") or shutil.which("uv") or "uv"
_REPOSITORY = Path(__file__).parents[1]
_CONSOLIDATE = "mutation { learningConsolidate { consolidation { waiting } } }"
_KEPT_SETTINGS = ("DECISIS_CACHE", "DECISIS_MAVEN_MIRROR", "DECISIS_MODEL_MIRROR", "DECISIS_NEO4J_JAVA_OPTIONS")


class NotStarted(Exception):
    pass


class Service:
    def __init__(self, home: Path, modules: Path | None = None, python: Path | None = None, **settings: str) -> None:
        """A package in the folder `modules` takes the place of the installed one. `python` runs another install."""
        self.home = home
        self.command = [str(python or sys.executable), "-m", "decisis"]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("DECISIS_") or name in _KEPT_SETTINGS
        }
        # As after an install by pip, modules are compiled once and not at every start.
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        self.environment = (
            inherited
            | {"DECISIS_HOME": str(home)}
            | ({"PYTHONPATH": str(modules)} if modules else {})
            | {f"DECISIS_{name.upper()}": value for name, value in settings.items()}
        )
        self.start()

    def start(self) -> None:
        began = time.perf_counter()
        command = [*self.command, "serve", "--port", "0"]
        with self.home.with_suffix(".log").open("ab") as log:
            self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, stderr=log)
        assert self.process.stdout is not None
        self.process.stdout.readline()
        if (address := Home(self.home).address()) is None:
            raise NotStarted(self.home.with_suffix(".log").read_text()[-2000:])
        self.url = address.url
        self.connection = self.connect()
        try:
            self._await_first_answer()
        except BaseException:
            self.stop()
            raise
        self.seconds_to_first_answer = time.perf_counter() - began

    def _await_first_answer(self) -> None:
        """On a very busy machine, Neo4j may need longer to plan the search than a request may take."""
        search = '{ precedents(situation: "Is anyone there?") { matches { score } } }'
        try:
            self.ask(search)
        except TooLarge:
            self.ask(search)

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def connect(self) -> Connection:
        return Connection(lambda: self.url)

    def ask(self, query: str, /, **variables: Any) -> Any:
        [answer] = self.connection.execute(query, **variables).values()
        return answer

    def page(self, path: str) -> None:
        with urlopen(self.url + path) as response:
            response.read()

    def import_records(self, records: Iterable[dict[str, Any]]) -> float:
        """The seconds that `decisis import` took, until they could be found."""
        file = self.home.with_suffix(".jsonl")
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        began = time.perf_counter()
        self.import_path(file)
        return time.perf_counter() - began

    def import_path(self, path: Path, *options: str) -> None:
        command = [*self.command, "import", str(path), *options]
        subprocess.run(command, env=self.environment, stdout=sys.stderr, check=True)

    def settle(self) -> None:
        while self.ask("{ status { unindexed } }")["unindexed"]:
            time.sleep(0.2)

    def consolidate(self) -> None:
        while self.ask(_CONSOLIDATE)["consolidation"]["waiting"]:
            if reason := self.ask("{ status { consolidation { blockedBy } } }")["consolidation"]["blockedBy"]:
                raise SystemExit(reason)

    def deliver(self, items: Sequence[dict[str, Any]]) -> None:
        for start in range(0, len(items), 200):
            receipts = self.ask(NOTE_BATCH, items=items[start : start + 200])["receipts"]
            assert not any(receipt["userErrors"] for receipt in receipts), receipts

    @contextmanager
    def bolt(self) -> Iterator[neo4j.Session]:
        uri, password = self.ask("{ status { neo4jUri } }")["neo4jUri"], stored_password(Home(self.home).neo4j) or ""
        with (
            neo4j.GraphDatabase.driver(uri, auth=("neo4j", password), notifications_min_severity="OFF") as driver,
            driver.session(database="neo4j", fetch_size=-1) as session,
        ):
            yield session

    def megabytes(self) -> tuple[float, float]:
        """Resident memory of the service, and of its Neo4j."""
        process = psutil.Process(self.process.pid)
        return process.memory_info().rss / 1e6, sum(child.memory_info().rss for child in process.children()) / 1e6


@contextmanager
def running(home: Path, python: Path | None = None, **settings: str) -> Iterator[Service]:
    service = Service(home, python=python, **settings)
    try:
        with closing(service.connection):
            yield service
    finally:
        service.stop()


def released() -> Path:
    """The Python of an install of the last release, which is taken from git and kept in the cache."""
    commit = (_REPOSITORY / "tests/compatibility/frozen/0.2.0/commit").read_text().strip()
    folder = Settings().cache / "releases" / commit
    if not (folder / ".venv").exists():
        archive = subprocess.run(["git", "archive", commit], cwd=_REPOSITORY, stdout=subprocess.PIPE, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder)
    subprocess.run([UV, "sync", "--quiet", "--frozen", "--no-dev", "--compile-bytecode"], cwd=folder, check=True)
    return folder / ".venv" / "bin" / "python"
