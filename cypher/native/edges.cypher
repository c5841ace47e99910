UNWIND $pairs AS pair
MATCH (a:<<start>> {id: pair[0]}), (b:<<end>> {id: pair[1]})
// With both ends fixed first, Neo4j looks from the end that is no hub.
WITH a, b SKIP 0
MATCH (a)-[r:<<type>>]->(b)
RETURN a.id AS start, b.id AS end, properties(r) AS props
