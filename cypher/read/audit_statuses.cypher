// Each finding whose status is not the one that its newest event gave it.
MATCH (n:DaemonMade) WHERE n:Finding OR (n:Event AND n.kind IN keys($implied))
WITH n ORDER BY n.seq DESC
WITH CASE WHEN n:Finding THEN n.id ELSE n.subject END AS id,
  head(collect(CASE WHEN n:Finding THEN n END)) AS finding, head(collect(CASE WHEN n:Event THEN n END)) AS event
WHERE finding IS NOT NULL AND (event IS NULL OR NOT coalesce(finding.status = $implied[event.kind], false))
RETURN id, finding.status AS status, event.kind AS kind, event.seq AS seq ORDER BY id
