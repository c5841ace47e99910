// Verdicts and their outcomes
MATCH (v:DaemonVerdict)
RETURN CASE WHEN v.processed_at IS NULL THEN 'waiting' ELSE v.outcome END AS outcome,
  CASE WHEN v.processed_at IS NULL THEN 'daemons serve, or the next daemons run, takes it up'
    ELSE v.message END AS message,
  v.finding AS finding, v.decision AS decision, v.by AS by, v.processed_at AS processed_at
ORDER BY processed_at DESC LIMIT 100
