from types import SimpleNamespace

import httpx2
import pytest

from daemons.admin.reviewers import Reviewers
from daemons.api import Client
from daemons.model.actor import Person
from daemons.web.server import serving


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
