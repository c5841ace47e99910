// For each daemon: what waits in the queue, since when, and what people have confirmed.
MATCH (f:DaemonMade) WHERE f.status IN ['open', 'confirmed'] AND f:Finding
WITH f, f.status = 'confirmed' AS confirmed
WHERE confirmed OR coalesce(f.snoozed_until, '') <= $now
RETURN f.daemon AS daemon, count(CASE WHEN NOT confirmed THEN 1 END) AS waiting,
  min(CASE WHEN NOT confirmed THEN f.opened_at END) AS oldest, count(CASE WHEN confirmed THEN 1 END) AS confirmed
