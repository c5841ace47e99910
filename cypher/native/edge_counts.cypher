// Each comes from Neo4j's own counters. The null ends the list.
RETURN [{{kinds:COUNT { ()-[:<<kinds>>]->() }, }}null] AS counts
