MATCH (n:<<label>>) WHERE NOT n:DaemonMade AND all(key IN keys($where) WHERE n[key] = $where[key])
WITH n LIMIT $limit
RETURN properties(n) AS props
