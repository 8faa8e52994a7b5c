"""Runs the command line, in this process or as a process of its own."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache

import httpx2
import typer.testing
from typer.testing import CliRunner

from decisis.cli import app
from decisis.model.home import Home

# Only so that a broken test ends. Nothing is asserted about time.
TIMEOUT_SECONDS = 180
# Typer would build every command again for each run, which takes longer than most commands do.
typer.testing._get_command = cache(typer.main.get_command)


def until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def neo4j_of(settings):
    """The settings that put a service on the tests' shared Neo4j."""
    password = settings.neo4j_password
    return {"neo4j_uri": settings.neo4j_uri, "neo4j_password": password.get_secret_value() if password else ""}


class User:
    """Someone with a home and settings of their own. Their processes run on the interpreter `python`."""

    def __init__(self, folder, python=sys.executable, **settings):
        self.home, self.python, self.settings = Home(folder), python, settings
        self.env = {
            f"DECISIS_{name.upper()}": str(value) for name, value in {"home": folder, "port": 0, **settings}.items()
        }
        self._processes = []

    def but(self, **settings):
        other = User(self.home.folder, self.python, **self.settings | settings)
        other._processes = self._processes
        return other

    def run(self, *arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), env=self.env, catch_exceptions=False)

    def text(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code != 0, result.stdout
        return result.stderr

    def graphql(self, query, **variables):
        answer = httpx2.post(
            f"{self.home.address().url}/graphql",
            json={"query": query, "variables": variables},
            trust_env=False,
            timeout=60,
        ).json()
        assert "errors" not in answer, answer
        [value] = answer["data"].values()
        return value

    def http(self, **options):
        """A client of their service."""
        return httpx2.Client(base_url=self.home.address().url, trust_env=False, timeout=TIMEOUT_SECONDS, **options)

    def run_python(self, *arguments):
        """Runs a process to its successful end, and returns what it printed."""
        done = subprocess.run(
            [self.python, *arguments],
            env=os.environ | self.env,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def output(self, *arguments):
        """Like `text`, but in a process of its own."""
        return self.run_python("-m", "decisis", *arguments)

    def spawn(self, *arguments, env=None, **streams):
        # Buffered, as in a user's shell.
        environment = {**os.environ, "PYTHONUNBUFFERED": "", **self.env, **(env or {})}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen(
            [self.python, "-m", "decisis", *map(str, arguments)], env=environment, text=True, **streams
        )
        self._processes.append(process)
        return process

    def serve(self, *arguments):
        """Returns the process once it is ready. The rest of its message is still to be read."""
        process = self.spawn("serve", *arguments)
        assert process.stdout.readline() == "Decisis is ready.\n", process.communicate()[1]
        return process

    def clean_up(self):
        for process in self._processes:
            if process.returncode is None:
                process.terminate()
                finished(process)
        self.text("stop")


def finished(process):
    """Its exit code, stdout and stderr."""
    process.wait(TIMEOUT_SECONDS)
    streams = []
    for stream in (process.stdout, process.stderr):
        streams.append(stream.read() if stream and not stream.closed else "")
        if stream:
            stream.close()
    return process.returncode, *streams


@contextmanager
def user_at(folder, **settings):
    user = User(folder, **settings)
    try:
        yield user
    finally:
        user.clean_up()
