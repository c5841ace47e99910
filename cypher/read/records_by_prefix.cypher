UNWIND $prefixes AS prefix
MATCH (n:DaemonMade) WHERE n.id STARTS WITH prefix AND n:<<label>>
RETURN properties(n) AS props ORDER BY n.id
