// A rejection outlives the purge of its finding.
OPTIONAL MATCH (d:DaemonMade:Decision {daemon: $daemon, verdict: 'reject'})
WHERE d.undone_at IS NULL AND NOT EXISTS { (:DaemonMade {id: d.finding}) }
WITH collect(DISTINCT d.finding) AS purged
RETURN [id IN purged | [id, 'rejected']]
     + COLLECT { MATCH (f:DaemonMade:Finding {daemon: $daemon}) RETURN [f.id, f.status] } AS pairs
