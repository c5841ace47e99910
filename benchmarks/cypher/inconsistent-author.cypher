MATCH (a)-[:CONTRADICTS]->(b) WHERE EXISTS { (a)<-[:ASSERTS]-(author)-[:ASSERTS]->(b) WHERE author.placeholder IS NULL }
UNWIND [a.id, b.id] AS id RETURN DISTINCT id
