// The daemons' health
MATCH (d:DaemonMade:Daemon)
RETURN d.name AS daemon, d.state AS state, d.paused_reason AS paused_because,
  d.last_run_at AS last_run, d.last_outcome AS outcome, d.last_reason AS why,
  COUNT {
    (d)-[:RAISED]->(f:Finding {status: 'open'})
    WHERE coalesce(f.snoozed_until, '') <= toString(datetime({timezone: 'UTC'}))
  } AS open, d.held_back AS held_back,
  d.unchecked AS unchecked, d.blocked AS blocked
ORDER BY daemon
