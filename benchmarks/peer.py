"""Runs neo4j-agent-memory, the fastest peer, on a Neo4j of its own."""

import asyncio
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.service import UV
from decisis.model.settings import Settings
from decisis.store.local_neo4j import LocalNeo4j


@contextmanager
def running_peer(folder: Path) -> Iterator[Callable[..., float]]:
    """Gives a function that has the peer do one thing, and returns the milliseconds that it took there."""
    neo4j = LocalNeo4j(folder, Settings(), report=lambda step: None)
    with asyncio.Runner() as runner:
        runner.run(neo4j.start())
        # With either key it would use a hosted service.
        environment = {
            name: value for name, value in os.environ.items() if name not in ("MEMORY_API_KEY", "OPENAI_API_KEY")
        }
        environment |= {
            "PEER_NEO4J_URI": neo4j.uri,
            "PEER_NEO4J_PASSWORD": neo4j.password,
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "ORT_DISABLE_TELEMETRY": "1",
            # Its folder has a module that is named like one of the standard library.
            "PYTHONSAFEPATH": "1",
        }
        command = [
            UV,
            "run",
            "--quiet",
            "--script",
            str(Path(__file__).with_name("peer_worker.py")),
        ]
        try:
            with (
                (folder / "peer.log").open("w") as log,
                subprocess.Popen(
                    command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
                ) as worker,
            ):

                def ask(do: str, **arguments: Any) -> float:
                    assert worker.stdin is not None and worker.stdout is not None
                    print(json.dumps({"do": do, **arguments}), file=worker.stdin, flush=True)
                    if not (answer := worker.stdout.readline()):
                        raise SystemExit("The peer failed:\n" + Path(log.name).read_text()[-2000:])
                    return float(answer)

                yield ask
        finally:
            runner.run(neo4j.stop())
