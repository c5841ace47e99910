"""Neo4j: the connection, the queries, and the local server. Only the gate may import `writer`."""
