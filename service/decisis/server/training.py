"""Builds Java's ahead-of-time cache, by sending the usual requests to a scratch Neo4j. It sees no user's data.

The work is done by a child process at the lowest priority, which runs this module.
"""

import asyncio
import contextlib
import logging
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import filelock
import psutil

from decisis.model.home import Home
from decisis.model.settings import Settings
from decisis.server.lifespan import open_services
from decisis.server.warm_up import send_usual_requests
from decisis.store.local_neo4j.aot_cache import AotCache
from decisis.store.local_neo4j.jars import fetch_jars
from decisis.store.local_neo4j.jvm import create_aot_cache
from decisis.store.local_neo4j.orphan import find_leftovers

logger = logging.getLogger(__name__)

# A service that ends sooner, as in most CI jobs, would lose more than it gains.
_DELAY_SECONDS = 120
_RETRY_SECONDS = 24 * 3600
# Of memory and of disk. It takes half of that.
_FREE_BYTES = 2 * 2**30
_ROUNDS = 4
_BUILT, _LOG = "built.aot", "training.log"


async def train_later(settings: Settings, model: str) -> None:
    """With options of the user's own, the cache might not fit, so none is built."""
    if not settings.neo4j_uri and not settings.neo4j_java_options:
        await asyncio.sleep(_DELAY_SECONDS)
        # The cache folder may be read-only.
        with contextlib.suppress(OSError):
            await train(settings, model)


async def train(settings: Settings, model: str | None = None) -> None:
    """Does nothing if the cache is there, another process is building it, or that has lately failed."""
    cache = AotCache(settings, await fetch_jars(settings, lambda step: None))
    cache.folder.mkdir(exist_ok=True)
    failure, scratch = cache.folder / f"{cache.key}-failed.log", cache.folder / "scratch"
    with contextlib.suppress(filelock.Timeout), filelock.FileLock(cache.folder / ".lock", blocking=False):
        has_failed = failure.exists() and time.time() - failure.stat().st_mtime < _RETRY_SECONDS
        has_room = min(psutil.virtual_memory().available, shutil.disk_usage(cache.folder).free) > _FREE_BYTES
        is_built = await asyncio.to_thread(cache.find) is not None
        if has_failed or not has_room or is_built:
            return
        _clear(scratch)
        scratch.mkdir(mode=0o700)
        try:
            if await _run_child(settings, model, scratch):
                await asyncio.to_thread(cache.keep, scratch / _BUILT)
                logger.info("Java's cache is built, so Neo4j will start faster from now on.")
            else:
                (scratch / _LOG).replace(failure)
                failure.touch()
                logger.warning("Java's cache could not be built, so Neo4j starts no faster. See %s.", failure)
        finally:
            _clear(scratch)


async def _run_child(settings: Settings, model: str | None, scratch: Path) -> bool:
    # Our settings are left out, since they may name the user's own database.
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("DECISIS_")}
    environment |= {"DECISIS_CACHE": str(settings.cache), "DECISIS_MODEL_MIRROR": settings.model_mirror}
    with (
        (scratch / _LOG).open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "decisis.server.training", str(scratch), model or ""],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        ) as child,
    ):
        try:
            if hasattr(os, "setpriority"):
                os.setpriority(os.PRIO_PROCESS, child.pid, 19)
            while child.poll() is None:
                await asyncio.sleep(0.5)
        finally:
            if child.poll() is None:
                with contextlib.suppress(psutil.Error):
                    # It must start nothing more while its children are ended.
                    (process := psutil.Process(child.pid)).suspend()
                    _kill(process.children(recursive=True))
                child.kill()
    return child.returncode == 0


def _clear(scratch: Path) -> None:
    _kill(find_leftovers(Home(scratch).neo4j))
    shutil.rmtree(scratch, ignore_errors=True)


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _end_with_parent(scratch: Path) -> None:
    """Standard input is a pipe from the service, so it closes even if that is killed."""
    os.read(0, 1)
    _kill(psutil.Process().children(recursive=True))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


async def _build(scratch: Path, model: str) -> None:
    jars, recording = await fetch_jars(Settings(), lambda step: None), scratch / "recording"
    # Neo4j runs in the folder of its jars. This path is relative to that, and so holds no space.
    relative = os.path.relpath(recording.resolve(), jars[0].parent.resolve())
    options = f"-XX:AOTMode=record -XX:AOTConfiguration={relative}"
    settings = Settings(home=scratch, model=model or None, neo4j_java_options=options)
    async with open_services(settings, lambda step: None) as services:
        for _ in range(_ROUNDS):
            await send_usual_requests(services)
    create_aot_cache(jars, recording, scratch / _BUILT)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, args=[Path(sys.argv[1])], daemon=True).start()
    asyncio.run(_build(Path(sys.argv[1]), sys.argv[2]))
