// The findings that have a standing decision, and went by no purge.
OPTIONAL MATCH (e:DaemonMade:Event {kind: 'purge.batch'})
WITH collect([e.subject, e.seq]) AS purges
MATCH (d:DaemonMade:Decision)
WHERE d.undone_at IS NULL AND NOT d.verdict IN ['undo', 'edit'] AND d.carried IS NULL AND NOT EXISTS { (:DaemonMade {id: d.finding}) }
  AND none(purge IN purges WHERE coalesce(purge[0] = d.daemon AND purge[1] > d.event, false))
RETURN DISTINCT d.finding AS id ORDER BY id
