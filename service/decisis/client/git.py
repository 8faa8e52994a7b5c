"""Runs git, which nothing else does."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from decisis.model.errors import Invalid, SetupError

# A partial clone would otherwise download what it lacks.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


@dataclass(frozen=True)
class Git:
    """A command raises `SetupError` if git is not installed, and `Invalid` if it fails or outlasts `seconds`."""

    folder: Path
    is_offline: bool = False
    seconds: float | None = None

    def text(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> str:
        """Decodes as for a file's name, and drops the last line break. `may_fail` allows exit code 1, git's "none"."""
        with self.output(*arguments, stdin=stdin, may_fail=may_fail) as output:
            return os.fsdecode(output.read()).removesuffix("\n")

    @contextmanager
    def output(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> Iterator[IO[bytes]]:
        """Goes through a file, so that an output of any size takes little memory."""
        # That variable would override the options of a diff.
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIFF_OPTS"}
        with tempfile.TemporaryFile() as output:
            try:
                done = subprocess.run(
                    ["git", "-c", "core.quotePath=true", *arguments],
                    cwd=self.folder,
                    env=environment | _OFFLINE if self.is_offline else environment,
                    input=os.fsencode(stdin),
                    stdout=output,
                    stderr=subprocess.PIPE,
                    timeout=self.seconds,
                )
            except OSError as error:
                raise SetupError(f"git cannot be run: {error.strerror}. Install it, and put it on the PATH.") from None
            except subprocess.TimeoutExpired:
                raise Invalid(f"git did not read the repository within {self.seconds:g} seconds.") from None
            if done.returncode and not (may_fail and done.returncode == 1):
                raise Invalid(f"git could not read the repository: {done.stderr.decode(errors='replace').strip()}")
            output.seek(0)
            yield output
