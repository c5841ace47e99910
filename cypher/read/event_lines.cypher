MATCH (e:DaemonMade) WHERE e.seq > $after AND e.seq <= $until AND e:Event
RETURN e {.seq, .at, .kind, .subject, .actor, .reason, .payload} AS props ORDER BY e.seq LIMIT $limit
