// With a $key, a node of $label is known by its value of that property instead of by its labels.
MATCH (a)-[r:<<type>>]->(b) WHERE NOT a:DaemonMade AND NOT b:DaemonMade
WITH a, r, b LIMIT $limit
WITH a, r, b, [n IN [a, b] | CASE WHEN $label IN labels(n) THEN [toStringOrNull(n[$key])] ELSE labels(n) END] AS ends
RETURN ends[0] AS start, ends[1] AS end, properties(r) AS props, elementId(a) AS start_key, elementId(b) AS end_key
