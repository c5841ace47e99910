MATCH (e:DaemonMade:Event) WHERE e.kind IN $kinds
RETURN properties(e) AS props ORDER BY e.seq
