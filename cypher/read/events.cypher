MATCH (e:DaemonMade) WHERE e.seq > $after AND e:Event
RETURN properties(e) AS props ORDER BY e.seq LIMIT $limit
