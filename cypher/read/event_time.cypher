MATCH (e:DaemonMade) WHERE e.seq > $after AND e.seq <= $until AND e:Event
RETURN e {.at} AS props ORDER BY e.seq LIMIT 1
