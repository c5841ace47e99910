// For digests and interrupts. Only a sieve: the payload is JSON, which the caller reads.
MATCH (e:DaemonMade) WHERE e.seq > $after AND e.seq <= $until AND e:Event
  AND (e.kind IN $kinds OR e.kind STARTS WITH 'judgment.' OR e.payload CONTAINS '"contested"')
RETURN e {.seq, .at, .kind, .subject, .actor, .reason, .payload} AS props ORDER BY e.seq LIMIT $limit
