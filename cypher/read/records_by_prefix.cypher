UNWIND $prefixes AS prefix
MATCH (n:DaemonMade) WHERE n.id STARTS WITH prefix AND $label IN labels(n)
RETURN properties(n) AS props ORDER BY n.id
