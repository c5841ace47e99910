// shortestPath searches from both ends and visits no node twice, where a plain * lists every path of a tangle.
MATCH (a)-[:SUPPORTS]->(c)
WHERE EXISTS { (c)-[:PREMISE_OF]->()-[:SUPPORTS]->() } AND EXISTS { (a)<-[:PREMISE_OF]-()<-[:SUPPORTS]-() }
MATCH shortestPath((c)-[:PREMISE_OF|SUPPORTS*]->(a))
RETURN DISTINCT c.id
