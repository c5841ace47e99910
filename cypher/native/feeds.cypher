// One step down the chains of support. The caller walks, so no depth can exhaust the server.
UNWIND $ids AS id
MATCH (c:Claim {id: id})
UNWIND [(c)-[:PREMISE_OF]->(:Argument)-[:SUPPORTS]->(next:Claim) | next.id]
     + [(c)<-[:REUSES]-(next:Claim) | next.id] AS next
RETURN collect(DISTINCT next) AS ids
