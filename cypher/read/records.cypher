MATCH (n:DaemonMade:<<label>>) RETURN properties(n) AS props ORDER BY n.id
