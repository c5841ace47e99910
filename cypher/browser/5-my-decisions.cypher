// My decisions (put your name in place of NAME)
MATCH (d:DaemonMade:Decision) WHERE toLower(d.by) = toLower('NAME')
OPTIONAL MATCH (f:DaemonMade {id: d.finding})
RETURN d.at AS at, d.verdict AS decision, d.move AS move, d.reason AS reason, d.finding AS finding,
  f.summary AS summary, f.status AS status, d.undone_by AS undone_by,
  CASE WHEN d.undone_at IS NULL AND d.verdict <> 'undo' AND d.finding =~ '[0-9a-z]+' THEN
    "CREATE (:DaemonVerdict {finding: '" + d.finding + "', decision: 'undo', version: '" + toString(d.event) +
    "', by: 'NAME', reason: '', at: datetime()})"
  END AS undo
ORDER BY d.event DESC LIMIT 200
