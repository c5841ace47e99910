MATCH (e:DaemonMade) WHERE e.seq > $after AND e:Event AND e.kind IN $kinds
RETURN e {.seq, .at, .kind, .subject, .actor, .payload} AS props ORDER BY e.seq
