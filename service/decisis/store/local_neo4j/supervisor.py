"""Starts a local Neo4j, keeps it running and stops it."""

import asyncio
import logging
import sys
import time
from importlib import resources
from pathlib import Path

from neo4j import AsyncGraphDatabase
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from decisis.model.errors import SetupError
from decisis.model.progress import Report, Step
from decisis.model.settings import Settings
from decisis.store.local_neo4j import first_start
from decisis.store.local_neo4j.aot_cache import AotCache
from decisis.store.local_neo4j.config import write_config
from decisis.store.local_neo4j.files import make_private_folder
from decisis.store.local_neo4j.jars import fetch_jars
from decisis.store.local_neo4j.jvm import Jvm
from decisis.store.local_neo4j.orphan import KILLED_ON_WINDOWS, find_leftovers, stop_orphan
from decisis.store.local_neo4j.password import PASSWORD_FILE, USER, ensure_password
from decisis.store.local_neo4j.ports import LOOPBACK, choose_ports, spare_ports

logger = logging.getLogger(__name__)

DATABASE = "neo4j"
PING = resources.files("decisis_cypher").joinpath("local/ping.cypher").read_text(encoding="utf-8")
PORT_RETRIES = 3
SLOW_START_SECONDS = 30
LONGEST_PAUSE_SECONDS = 60
HEALTH_CHECK_SECONDS = 5


class _PortTaken(SetupError):
    pass


class _Exited(SetupError):
    pass


class _DatabaseFailed(SetupError):
    pass


class LocalNeo4j:
    """The Neo4j in `folder`, which nothing else may use meanwhile. `start` sets its addresses and password."""

    user = USER

    def __init__(self, folder: Path, settings: Settings, report: Report) -> None:
        self.password = ""
        self._folder = folder.resolve()
        self._settings = settings
        self._report = report
        self._ports = choose_ports()
        self._jvm: Jvm | None = None
        self._should_run = False

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self._ports.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self._ports.http}/browser/"

    async def start(self) -> None:
        """Return once the database answers, however long it recovers. A failure or a cancel leaves nothing running."""
        if await asyncio.to_thread(find_leftovers, self._folder):
            self._report(Step("Stopping the Neo4j that an earlier run left"))
            await asyncio.to_thread(stop_orphan, self._folder)
        jars = await fetch_jars(self._settings, self._report)
        self._should_run = True
        self._ports = choose_ports()
        for _ in range(PORT_RETRIES):
            try:
                return await self._launch(jars, self._report)
            except _PortTaken:
                self._ports = spare_ports()
        return await self._launch(jars, self._report)

    async def keep_running(self) -> None:
        """Until cancelled, start Neo4j again whenever it dies. It keeps its ports, so open drivers find it again."""
        pause = 0
        while True:
            began = time.monotonic()
            checked = began
            while not self._should_run or self._jvm is None or self._jvm.is_alive():
                await asyncio.sleep(0.25)
                if time.monotonic() - checked > HEALTH_CHECK_SECONDS:
                    await self._kill_if_database_failed()
                    checked = time.monotonic()
            if time.monotonic() - began > LONGEST_PAUSE_SECONDS:
                pause = 0
            logger.warning("Neo4j is down (%s). Starting it again in %d s.", self._jvm.cause_of_exit(), pause)
            await asyncio.sleep(pause)
            await self._restart()
            pause = min(max(1, 2 * pause), LONGEST_PAUSE_SECONDS)

    async def stop(self) -> None:
        """Shut Neo4j down cleanly, if it runs. `keep_running` does not start it again."""
        self._should_run = False
        if self._jvm is not None:
            if sys.platform == "win32":
                logger.warning(KILLED_ON_WINDOWS)
            await self._jvm.stop()

    async def _kill_if_database_failed(self) -> None:
        """After a failed write, as on a full disk, Neo4j keeps running but refuses everything until a restart."""
        try:
            await asyncio.wait_for(self._ping(), HEALTH_CHECK_SECONDS)
        except _DatabaseFailed:
            if self._should_run and self._jvm is not None:
                logger.error("Neo4j has given up on its database. Is the disk that holds %s full?", self._folder)
                self._jvm.kill()
        except (SetupError, TimeoutError):
            pass

    async def _restart(self) -> None:
        def report(step: Step) -> None:
            logger.debug("%s", step)

        try:
            # The cache may have been cleared since the last start.
            jars = await fetch_jars(self._settings, report)
            if self._should_run:
                await self._launch(jars, report)
                logger.info("Neo4j is running again.")
        except SetupError as error:
            if self._should_run:
                logger.error("%s", error)

    async def _launch(self, jars: list[Path], report: Report) -> None:
        aot_cache = await asyncio.to_thread(lambda: AotCache(self._settings, jars).find())
        try:
            await self._run_java(jars, report, aot_cache)
        except _Exited:
            if aot_cache is None or not self._should_run:
                raise
            await self._run_java(jars, report, None)

    async def _run_java(self, jars: list[Path], report: Report, aot_cache: Path | None) -> None:
        try:
            make_private_folder(self._folder)
            self.password = ensure_password(self._folder)
            is_first = first_start.is_needed(self._folder)
            if is_first:
                first_start.begin(self._folder, self.password)
            write_config(self._folder, self._ports, self._settings)
            report(Step("Starting Neo4j for the first time" if is_first else "Starting Neo4j"))
            heap, options = self._settings.neo4j_heap, self._settings.neo4j_java_options
            self._jvm = jvm = Jvm(self._folder, jars, heap, options, aot_cache)
        except OSError as error:
            raise SetupError(
                f"Cannot start Neo4j in {self._folder}: {error}. Check its permissions and free space."
            ) from None
        try:
            await self._wait_until_ready(jvm, report, is_first)
            if is_first:
                first_start.finish(self._folder)
        except SetupError:
            await jvm.stop()
            raise
        except BaseException:
            # A clean stop would wait for the recovery under way, and the next start repeats that anyway.
            jvm.kill()
            raise

    async def _wait_until_ready(self, jvm: Jvm, report: Report, is_first: bool) -> None:
        slow_from = time.monotonic() + SLOW_START_SECONDS
        while jvm.is_alive():
            # Until our own process says that it holds the port, whatever answers there may be another home's Neo4j.
            if jvm.has_started() and await self._ping():
                return
            if time.monotonic() > slow_from:
                when = "on a busy machine" if is_first else "on a busy machine, or to recover after it was killed,"
                report(Step(f"Neo4j is still starting; {when} it may take minutes (see {jvm.log.parent})"))
                slow_from = float("inf")
            await asyncio.sleep(0.05)
        failure = _PortTaken if jvm.failed_to_bind() else _Exited
        raise failure(f"Neo4j could not start: {jvm.cause_of_exit()}. Its log is {jvm.log}.")

    async def _ping(self) -> bool:
        try:
            async with (
                AsyncGraphDatabase.driver(self.uri, auth=(self.user, self.password), telemetry_disabled=True) as driver,
                driver.session(database=DATABASE) as session,
            ):
                await (await session.run(PING)).consume()
        except AuthError:
            raise SetupError(
                f"Neo4j refuses the password in {self._folder / PASSWORD_FILE}. Write its current password there."
            ) from None
        except Neo4jError as error:
            # Neo4j opens its databases before it says that it has started, so waiting would not help.
            is_permanent = (error.code or "").endswith((".TransactionStartFailed", ".DatabaseUnavailable"))
            raise (_DatabaseFailed if is_permanent else SetupError)(
                f"Neo4j started, but cannot open its database ({error.code}). "
                f"The reason is in {self._folder / 'logs' / 'debug.log'}."
            ) from None
        except (DriverError, OSError):
            return False
        return True
