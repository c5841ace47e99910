"""Starting and stopping the Neo4j of one home."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from daemons import places
from daemons.errors import DaemonsError, DiskFull
from daemons.progress import Progress, locked, unwatched
from daemons.settings import read_settings
from daemons.settings.serving import LocalNeo4j
from daemons.store.address import Address
from daemons.store.local_neo4j import jars, java, system
from daemons.store.local_neo4j.folder import HOST, Folder, Launch
from daemons.store.local_neo4j.transaction_log import cut_torn_ends

# Long enough to replay the transaction log of a large graph after a crash.
_START_SECONDS = 600
_ANSWER_SECONDS = 10
_TRIES_FOR_PORTS = 5
_PANICKED = "Neo.DatabaseError.Transaction.TransactionStartFailed"


class _PortTaken(DaemonsError):
    """Another program listens where the server was to."""


class LocalServer:
    """The server in `home/neo4j`. All its state is on disk, so any process may start, find or stop it."""

    def __init__(
        self,
        home: Path,
        *,
        heap: str | None = None,
        page_cache: str | None = None,
        classpath: Sequence[Path] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        """Sizes that are not given are the home's. A `classpath` is another release of Neo4j to run."""
        self._classpath = list(classpath)
        self._folder = Folder(home.resolve() / "neo4j")
        self._home, self._heap, self._page_cache, self._settings = home, heap, page_cache, settings or {}

    @cached_property
    def _limits(self) -> LocalNeo4j:
        """Read when needed, so that a fault in the settings keeps nobody from stopping the server."""
        return read_settings(self._home).local_neo4j

    def require_room(self) -> None:
        """A write that meets a full disk puts Neo4j out of service, so none is begun near that."""
        least = self._limits.min_free_disk
        if shutil.disk_usage(self._folder.root).free < least:
            raise DiskFull(
                f"The local Neo4j's disk has less than {least.human_readable(True, ' ')} free, so nothing "
                f"is written. Make room in {self._home}, or lower min_free_disk under [local_neo4j]."
            )

    def fault(self) -> str | None:
        """Why a server whose process is running is of no use."""
        failure = (address := self.address()) and _failure(address)
        if isinstance(failure, Neo4jError) and failure.code == _PANICKED:
            return "its database has stopped after a critical error, such as a full disk"
        return "it does not answer" if isinstance(failure, DriverError) else None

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
        if address := self._working():
            return address
        with self._alone():
            return self._working() or self._start(say, progress)

    def _working(self) -> Address | None:
        """After a panic the process lives on, and only a new start brings its database back."""
        address = self.address()
        return None if address and getattr(_failure(address), "code", None) == _PANICKED else address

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
            # A full disk is a good reason to stop it.
            with suppress(OSError):
                self._folder.record(replace(self._folder.last_launch(), pid=0, ready=False))
            system.end(process)
        return process is not None

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """One process at a time starts or stops the server."""
        try:
            self._folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self._folder.lock, unwatched, "starting or stopping Neo4j"):
                yield
        except OSError as error:
            raise DaemonsError(f"Could not manage the local Neo4j in {self._folder.root}: {error}") from error

    def _start(self, say: Callable[[str], None], progress: Progress) -> Address:
        self.require_room()
        classpath = self._classpath or jars.provide(jars.pinned(), places.cache() / "jars", say, progress)
        say(f"Starting the local Neo4j in {self._folder.root}")
        # Left by a panic, or by a start or a stop that was cut short.
        self._stop()
        if self._folder.needs_store():
            self._folder.begin_store()
            java.set_first_password(self._folder, classpath)
        try:
            launch = self._launch(classpath)
        except DaemonsError:
            if not (cut := list(cut_torn_ends(self._folder.transactions, self._folder.root))):
                raise
            say(f"Cut an unfinished write from the end of Neo4j's log, and kept it in {cut[0]}")
            launch = self._launch(classpath)
        self._folder.finish_store()
        self._folder.record(replace(launch, ready=True))
        return self._address(launch)

    def _launch(self, classpath: list[Path]) -> Launch:
        """Neo4j takes its ports seconds after they were found free, and another program may come first."""
        for _ in range(_TRIES_FOR_PORTS - 1):
            with suppress(_PortTaken):
                return self._launch_once(classpath)
        return self._launch_once(classpath)

    def _launch_once(self, classpath: list[Path]) -> Launch:
        last = self._folder.last_launch()
        bolt, http = system.free_ports(last.bolt, last.http)
        launch = Launch(bolt, http)
        heap = self._heap or f"{self._limits.heap // 1024}k"
        page_cache = self._page_cache or f"{self._limits.page_cache // 1024}k"
        self._folder.configure(launch, {"server.memory.pagecache.size": page_cache, **self._settings})
        launch = replace(launch, pid=java.launch(self._folder, classpath, heap))
        self._folder.record(launch)
        self._wait_until_ready(launch)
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
                kind = _PortTaken if "already in use" in self._folder.output() else DaemonsError
                raise kind(self._folder.explain("did not start"))
            if time.monotonic() > deadline:
                raise DaemonsError(self._folder.explain(f"did not start in {_START_SECONDS} seconds"))
            time.sleep(system.POLL_SECONDS)

    def _try_transaction(self, address: Address) -> None:
        """The server says that it has started even when its database could not be opened."""
        failure = _failure(address, _START_SECONDS)
        if isinstance(failure, AuthError):
            cause = f"if it was changed, put the new one in {self._folder.password_file}"
            raise DaemonsError(self._folder.explain("refused its password", cause)) from failure
        if failure:
            raise DaemonsError(self._folder.explain("could not open its database", str(failure))) from failure

    def _address(self, launch: Launch) -> Address:
        browser = f"http://{HOST}:{launch.http}/browser/"
        return Address(f"bolt://{HOST}:{launch.bolt}", "neo4j", self._folder.password(), browser=browser)


def _failure(address: Address, seconds: float = _ANSWER_SECONDS) -> Neo4jError | DriverError | None:
    """It takes a query to tell: a database that has panicked still lets a transaction begin."""
    auth = (address.username, address.password)
    try:
        with (
            neo4j.GraphDatabase.driver(
                address.uri, auth=auth, connection_acquisition_timeout=seconds
            ) as driver,
            driver.session() as session,
        ):
            session.run("RETURN 1").consume()
    except (Neo4jError, DriverError) as error:
        return error
    return None
