UNWIND $rows AS row
MATCH (a:<<start>> {id: row[0]}), (b:<<end>> {id: row[1]})
WITH row, a, b SKIP 0
MATCH (a)-[r:<<type>>]->(b)
DELETE r
RETURN count(DISTINCT row) AS count
