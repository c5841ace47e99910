"""A real Neo4j for the tests, and a guard that keeps them off the one that the environment names."""

import gc
import os
import secrets
import ssl
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from hypothesis import HealthCheck, settings
from neo4j import GraphDatabase

from daemons.api import Client
from daemons.llm import asker
from daemons.model.actor import Person
from daemons.progress import unwatched
from daemons.service.admin.reviewers import Reviewers
from daemons.store.address import Address
from daemons.store.database import Database
from daemons.store.local_neo4j import LocalServer
from daemons.store.words import Words
from daemons.web.server import serving
from tests.claude import Claude
from tests.order import arrange
from tests.servers import HEAP, JAVA_OPTIONS, NO_REPLANNING, PAGE_CACHE, introduce_names
from tests.world import World

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


os.environ.setdefault("JAVA_TOOL_OPTIONS", JAVA_OPTIONS)
# Or each process that a test starts has threads that spin while numpy and scipy load.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption(
        "--neo4j",
        choices=("managed", "container"),
        default="managed",
        help="Where the tests' Neo4j runs: as `daemons db start` runs it, or in Docker by testcontainers.",
    )
    parser.addoption(
        "--without-neo4j", action="store_true", help="Leave out the tests that use the shared one."
    )
    parser.addoption(
        "--keep-neo4j",
        metavar="NAME",
        help="Leave the tests' Neo4j running in .pytest_cache/d/neo4j-NAME, and use it again next time.",
    )
    parser.addoption(
        "--neo4j-jars",
        metavar="FOLDER",
        type=Path,
        help="Start the tests' Neo4j from the jars in FOLDER: see scripts/pin_jars.py --into.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("--without-neo4j"):
        items[:] = [item for item in items if "neo4j" not in item.fixturenames]
    if config.pluginmanager.hasplugin("xdist"):
        arrange(items)
    # All that has been imported stays, so the collector need not go through it again and again.
    gc.freeze()


@contextmanager
def environment_with_home(home):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "ANTHROPIC_"))]:
            patch.delenv(name)
        patch.setenv("DAEMONS_HOME", str(home))
        yield


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Apart from pytest's own folders, all of which it lists whenever it makes another."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(scope="session", autouse=True)
def guard_shared_fixtures(homes):
    """Session and module fixtures are set up before a test's own guard."""
    with environment_with_home(tempfile.mkdtemp(dir=homes)):
        yield


@pytest.fixture(autouse=True)
def guard_each_test(homes):
    with environment_with_home(tempfile.mkdtemp(dir=homes)):
        yield


@contextmanager
def in_container():
    from testcontainers.community.neo4j import Neo4jContainer

    container = Neo4jContainer("neo4j:5.26-community", username="neo4j", password=secrets.token_hex(16))
    settings = NO_REPLANNING | {
        "server.memory.heap.max_size": HEAP,
        "server.memory.pagecache.size": PAGE_CACHE,
        # Not in JAVA_TOOL_OPTIONS, which the image's launcher would read too.
        "server.jvm.additional": JAVA_OPTIONS,
        "db.tx_log.preallocate": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
    }
    for name, value in settings.items():
        container.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    with container.with_exposed_ports(7474):
        browser = f"http://{container.get_container_host_ip()}:{container.get_exposed_port(7474)}/browser/"
        yield Address(container.get_connection_url(), "neo4j", container.password, browser=browser)


def small_server(home, classpath=()):
    # As a new installation of a release that is numbered by its year has it.
    newer = any(jar.match("*neo4j-202[6-9].*.jar") for jar in classpath)
    settings = NO_REPLANNING | ({"db.query.default_language": "CYPHER_25"} if newer else {})
    return LocalServer(home, heap=HEAP, page_cache=PAGE_CACHE, classpath=classpath, settings=settings)


@contextmanager
def managed(home, classpath=()):
    server = small_server(home, classpath)
    try:
        yield server.start(print, unwatched)
    finally:
        server.stop()


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory, pytestconfig):
    """The `Address` of one server for the whole run."""
    folder = pytestconfig.getoption("--neo4j-jars")
    jars = sorted(folder.resolve().glob("*.jar")) if folder else []
    if folder and not jars:
        pytest.exit(f"--neo4j-jars: there is no jar in {folder}", pytest.ExitCode.USAGE_ERROR)
    if name := pytestconfig.getoption("--keep-neo4j"):
        home = pytestconfig.cache.mkdir(f"neo4j-{name}")
        yield small_server(home, jars).start(print, unwatched)
        return
    contained = pytestconfig.getoption("--neo4j") == "container"
    with in_container() if contained else managed(tmp_path_factory.mktemp("neo4j"), jars) as address:
        yield address


@pytest.fixture(scope="session")
def driver(neo4j):
    # A first search makes an index, and Neo4j then forgets every plan. It has none to forget yet.
    with Database(neo4j) as database:
        for label in ("Claim", "Source"):
            Words(database, english=True).find(label, "first", 1, unwatched)
    with GraphDatabase.driver(neo4j.uri, auth=(neo4j.username, neo4j.password)) as opened:
        introduce_names(opened)
        yield opened


@pytest.fixture
def world(neo4j, driver, tmp_path):
    """An emptied database, a home, and a clock that the test can move."""
    with Database(neo4j) as database:
        yield World(database, driver, tmp_path / "home").emptied()


@pytest.fixture
def site(world):
    """The real server on loopback. `client` is signed in as Ada, as a browser would be."""
    token = Reviewers(world.home).add(Person("Ada"), "2026-06-01")
    with (
        serving(Client.over(world.space), 0) as url,
        httpx2.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        link = f"{url}/sign-in?token={token}"
        client.get(link)
        client.headers["Origin"] = url
        yield SimpleNamespace(url=url, token=token, link=link, client=client)


@pytest.fixture
def claude(monkeypatch):
    # Each call makes a client, which would load every certificate authority though it speaks no TLS.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv(
        "SSL_CERT_DIR", os.getenv("SSL_CERT_DIR") or ssl.get_default_verify_paths().openssl_capath
    )
    with Claude() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(asker, "_BACK_OFF", lambda _: 0)
        yield server
