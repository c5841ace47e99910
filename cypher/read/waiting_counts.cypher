MATCH (f:DaemonMade) WHERE f.status = 'open' AND f:Finding AND coalesce(f.snoozed_until, '') <= $now
RETURN f.daemon AS daemon, count(*) AS waiting
