MATCH (f:DaemonMade) WHERE f.status = 'open' AND f:Finding AND f.assignee IS NOT NULL
  AND coalesce(f.snoozed_until, '') <= $now
RETURN f {.id, .daemon, .rule, .summary, .status, .assignee, text: f.texts[0]} AS props
ORDER BY f.urgent DESC, f.weight DESC, f.id
