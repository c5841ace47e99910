// The first claim of each finding in the queue.
MATCH (f:DaemonMade) WHERE f.status = 'open' AND f:Finding AND coalesce(f.snoozed_until, '') <= $now
RETURN collect(coalesce(f.about[0], '')) AS claims
