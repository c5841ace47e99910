"""What the local Neo4j may use of this machine."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, ByteSize

from daemons.settings.base import Section
from daemons.settings.running import at_least


class LocalNeo4j(Section):
    heap: Annotated[ByteSize, AfterValidator(partial(at_least, 200))] = ByteSize(2 * 2**30)
    page_cache: Annotated[ByteSize, AfterValidator(partial(at_least, 10))] = ByteSize(512 * 2**20)
    min_free_disk: Annotated[ByteSize, AfterValidator(partial(at_least, 1))] = ByteSize(100 * 10**6)
    """With less than this free, writes are refused."""
