// Walks the index backwards, so it stops as soon as it has enough.
MATCH (e:DaemonMade)
WHERE e.seq < $before AND e:Event
  AND ($subject IS NULL OR e.subject STARTS WITH $subject)
  AND ($kind IS NULL OR e.kind = $kind OR e.kind STARTS WITH $kind + '.')
RETURN properties(e) AS props ORDER BY e.seq DESC LIMIT $limit
