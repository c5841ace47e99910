// The rejections and confirmations of daemons' findings that stand.
MATCH (d:DaemonMade:Decision) WHERE d.verdict IN ['reject', 'confirm'] AND d.undone_at IS NULL
  AND NOT d.daemon CONTAINS ':'
OPTIONAL MATCH (f:DaemonMade {id: d.finding})
WITH d, f WHERE d.verdict = 'reject' OR f.status = 'confirmed'
RETURN properties(d) AS decision, properties(f) AS finding ORDER BY d.event
