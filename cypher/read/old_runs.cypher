MATCH (r:DaemonMade:Run {daemon: $daemon})
RETURN properties(r) AS props ORDER BY r.started_at DESC SKIP $keep
