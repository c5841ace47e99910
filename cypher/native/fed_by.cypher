// One step up the chains of support.
UNWIND $ids AS id
MATCH (c:Claim {id: id})
UNWIND [(c)<-[:SUPPORTS]-(:Argument)<-[:PREMISE_OF]-(next:Claim) | next.id]
     + [(c)-[:REUSES]->(next:Claim) | next.id] AS next
RETURN collect(DISTINCT next) AS ids
