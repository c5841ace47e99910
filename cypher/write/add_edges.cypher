UNWIND $rows AS row
MATCH (a:<<start>> {id: row[0]}), (b:<<end>> {id: row[1]})
CREATE (a)-[r:<<type>>]->(b) SET r = row[2]
RETURN count(r) AS count
