MATCH (a)-[r:<<type>>]->(b)
WITH a, r, b LIMIT $limit
WITH a, r, b WHERE NOT a:DaemonMade AND NOT b:DaemonMade
RETURN DISTINCT labels(a) AS start, labels(b) AS end, [key IN $keys | r[key]] AS values,
  [key IN $node_keys | a[key]] AS start_values, [key IN $node_keys | b[key]] AS end_values
