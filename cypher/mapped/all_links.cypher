MATCH (a:<<start_labels>>)-[r:<<types>>]->(b:<<end_labels>>)
WHERE all(key IN keys($where) WHERE r[key] = $where[key])
RETURN elementId(r) AS key, type(r) AS type, a.<<start_id>> AS start, b.<<end_id>> AS end, properties(r) AS props
