"""Which worker runs which tests, and in what order.

Much of a server's work is planning queries. So the tests that need the session's Neo4j form two groups, each
with one server and mostly its own queries. The other files go to a third worker, and to whichever is free.
"""

from pathlib import Path

import pytest

TESTS = Path(__file__).parent
# The rest form the other group. Move a folder if one of the two ends much later.
FIRST_GROUP = (
    "agents/",
    "browser/",
    "cli/",
    "debates/",
    "judgments/",
    "monitoring/",
    "notifications/",
    "runs/",
    "scheduling/",
    "sources/",
    "store/test_mapping.py",
    "store/test_reader",
    "temporal/",
    "web/",
    "test_manual.py",
)
# These start servers of their own, and are too slow to be left for the end.
OWN_SERVERS = ("faults/", "local_neo4j/")


def arrange(items):
    """For `--dist loadgroup --no-loadscope-reorder`, which hands out the groups in the order of the items."""
    on_neo4j = {item.path for item in items if "neo4j" in item.fixturenames}

    def place(item):
        file = item.path.as_posix().removeprefix(f"{TESTS.as_posix()}/")
        if item.path in on_neo4j:
            # Neo4j then forgets every plan, so these go last.
            is_last = item.get_closest_marker("changes_indexes") is not None
            return 0, "first" if file.startswith(FIRST_GROUP) else "second", is_last
        if file.startswith(OWN_SERVERS):
            return 1, item.path.parent.name, False
        return 2, file, False

    items.sort(key=place)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(place(item)[1]))
