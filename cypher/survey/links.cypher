MATCH (a)-[r:<<type>>]->(b) WHERE NOT a:DaemonMade AND NOT b:DaemonMade
WITH a, r, b LIMIT $limit
RETURN labels(a) AS start, labels(b) AS end, properties(r) AS props, elementId(a) AS start_key, elementId(b) AS end_key
