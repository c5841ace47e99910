MATCH (p)-[:PREMISE_OF]->()-[:ATTACKS]->(c) WHERE EXISTS { (p)-[:PREMISE_OF]->()-[:SUPPORTS]->(c) }
UNWIND [p.id, c.id] AS id RETURN DISTINCT id
