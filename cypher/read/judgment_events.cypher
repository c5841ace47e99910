MATCH (e:DaemonMade) WHERE e.subject = $subject AND e:Event
  AND CASE WHEN $kind IS NULL THEN e.kind <> 'judgment.read' ELSE e.kind = $kind END
RETURN e {.seq, .at, .kind, .subject, .actor, .payload} AS props ORDER BY e.seq
