"""Starting and stopping the Neo4j of one home."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import neo4j
from filelock import FileLock
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from daemons import places
from daemons.errors import DaemonsError
from daemons.local_neo4j import jars, java, system
from daemons.local_neo4j.folder import HOST, Folder, Launch
from daemons.progress import Progress
from daemons.store.address import Address

# Long enough to replay the transaction log of a large graph after a crash.
_START_SECONDS = 600


class LocalServer:
    """The server in `home/neo4j`. All its state is on disk, so any process may start, find or stop it."""

    def __init__(
        self,
        home: Path,
        *,
        heap: str = "2g",
        page_cache: str = "512m",
        classpath: Sequence[Path] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        """A `classpath` is another release of Neo4j, to run in place of the pinned one."""
        self._classpath = list(classpath)
        self._folder = Folder(home.resolve() / "neo4j")
        self._heap = heap
        self._settings = {"server.memory.pagecache.size": page_cache, **(settings or {})}

    @property
    def pid(self) -> int | None:
        process = system.find(self._folder)
        return process.pid if process else None

    def address(self) -> Address | None:
        """None unless the server is running and has finished starting."""
        launch = self._folder.last_launch()
        return self._address(launch) if launch.ready and launch.pid == self.pid else None

    def start(self, say: Callable[[str], None], progress: Progress) -> Address:
        """The address of the running server, after whatever it takes to have one."""
        if address := self.address():
            return address
        with self._alone():
            return self.address() or self._start(say, progress)

    def stop(self) -> bool:
        """Stop the server and wait until it is gone. False if it was not running."""
        if not self._folder.root.is_dir():
            return False
        with self._alone():
            return self._stop()

    @contextmanager
    def halted(self, say: Callable[[str], None], progress: Progress) -> Iterator[None]:
        """Keeps it stopped, while whoever would start it waits. If it was running, it runs again after."""
        with self._alone():
            if was_running := self._stop():
                say("Stopped the local Neo4j for the time being.")
            try:
                yield
            finally:
                if was_running:
                    self._start(say, progress)

    def _stop(self) -> bool:
        if process := system.find(self._folder):
            self._folder.record(replace(self._folder.last_launch(), pid=0, ready=False))
            system.end(process)
        return process is not None

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """One process at a time starts or stops the server."""
        try:
            self._folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._folder.lock):
                yield
        except OSError as error:
            raise DaemonsError(f"Could not manage the local Neo4j in {self._folder.root}: {error}") from error

    def _start(self, say: Callable[[str], None], progress: Progress) -> Address:
        classpath = self._classpath or jars.provide(jars.pinned(), places.cache() / "jars", say, progress)
        say(f"Starting the local Neo4j in {self._folder.root}")
        # Left by a start or a stop that was cut short, so nobody knows what state it is in.
        if leftover := system.find(self._folder):
            system.end(leftover)
        if self._folder.needs_store():
            self._folder.begin_store()
            java.set_first_password(self._folder, classpath)
        launch = self._launch(classpath)
        self._wait_until_ready(launch)
        self._folder.finish_store()
        self._folder.record(replace(launch, ready=True))
        return self._address(launch)

    def _launch(self, classpath: list[Path]) -> Launch:
        last = self._folder.last_launch()
        bolt, http = system.free_ports(last.bolt, last.http)
        launch = Launch(bolt, http)
        self._folder.configure(launch, self._settings)
        launch = replace(launch, pid=java.launch(self._folder, classpath, self._heap))
        self._folder.record(launch)
        return launch

    def _wait_until_ready(self, launch: Launch) -> None:
        """A server that fails to start, or whose start is interrupted, is not left running."""
        try:
            self._wait_for_log(launch)
            self._try_transaction(self._address(launch))
        except BaseException:
            if process := system.find(self._folder):
                system.end(process)
            raise

    def _wait_for_log(self, launch: Launch) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while " Started." not in self._folder.output():
            if not system.is_alive(launch.pid):
                raise DaemonsError(self._folder.explain("did not start"))
            if time.monotonic() > deadline:
                raise DaemonsError(self._folder.explain(f"did not start in {_START_SECONDS} seconds"))
            time.sleep(system.POLL_SECONDS)

    def _try_transaction(self, address: Address) -> None:
        """The server says that it has started even when its database could not be opened."""
        auth = (address.username, address.password)
        try:
            with neo4j.GraphDatabase.driver(address.uri, auth=auth) as driver, driver.session() as session:
                session.begin_transaction().close()
        except AuthError as error:
            cause = f"if it was changed, put the new one in {self._folder.password_file}"
            raise DaemonsError(self._folder.explain("refused its password", cause)) from error
        except (Neo4jError, DriverError) as error:
            raise DaemonsError(self._folder.explain("could not open its database", str(error))) from error

    def _address(self, launch: Launch) -> Address:
        browser = f"http://{HOST}:{launch.http}/browser/"
        return Address(f"bolt://{HOST}:{launch.bolt}", "neo4j", self._folder.password(), browser=browser)
