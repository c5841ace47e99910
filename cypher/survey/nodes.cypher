MATCH (n:<<label>>) WHERE NOT n:DaemonMade
WITH n LIMIT $limit
RETURN properties(n) AS props
