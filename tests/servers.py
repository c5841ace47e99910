"""What makes the tests' Neo4j servers cheap to start and to ask."""

import re

from daemons import places
from daemons.model.vocabulary import ENDS, PROPERTIES

HEAP, PAGE_CACHE = "1g", "128m"
JAVA_OPTIONS = " ".join(
    [
        # Short-lived servers spend more on the optimising compiler than they gain by it.
        "-XX:TieredStopAtLevel=1",
        # Without that compiler Java keeps only 48 MB for code, which Neo4j outgrows.
        "-XX:ReservedCodeCacheSize=256m",
        "-Xmn192m",
        # Only Linux has the second.
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UseTransparentHugePages",
    ]
)
# Planning is most of Neo4j's work here. It would plan each query again whenever a test has emptied the graph,
# for each size of list that the query is given, and once it has seen a thousand others.
NO_REPLANNING = {
    "dbms.cypher.min_replan_interval": "1000m",
    "internal.cypher.use_parameter_size": "false",
    "server.memory.query_cache.per_db_cache_num_entries": "10000",
    # And on its tenth use, for a compiler of expressions that Community does not have.
    "internal.cypher.expression_recompilation_limit": "1000000000",
}
SIZES = "[local_neo4j]\nheap = '500MiB'\npage_cache = '32MiB'\n"


def introduce_names(driver):
    """Neo4j plans a query again when a label, type or property that it names is first used."""
    queries = "".join(path.read_text() for path in places.shipped("cypher").rglob("*.cypher"))
    # A graph where nothing was ever retired is read in another way, which some tests must meet.
    keys = set(re.findall(r"(?:\w\.|[{,] ?(?=\w+:))([a-z_]+)", queries)) - {"retired_because"}
    names = {
        "Label": {*re.findall(r":([A-Z][a-z]\w+)", queries), *PROPERTIES},
        "RelationshipType": {*re.findall(r":([A-Z_]{2,})", queries), *ENDS},
        "Property": keys,
    }
    for kind, found in names.items():
        driver.execute_query(f"UNWIND $names AS name CALL db.create{kind}(name)", names=sorted(found))
