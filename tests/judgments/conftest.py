import pytest

from tests.judgments.desk import Desk


@pytest.fixture
def desk(world):
    return Desk(world)
