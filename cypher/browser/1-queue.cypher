// The queue
MATCH (f:DaemonMade:Finding {status: 'open'})
WHERE coalesce(f.snoozed_until, '') <= toString(datetime({timezone: 'UTC'})) AND f.id =~ '[0-9a-z]+'
WITH f, "CREATE (:DaemonVerdict {finding: '" + f.id + "', decision: '" AS start,
  "', by: 'NAME', reason: '', at: datetime()})" AS rest
RETURN f.id AS finding, f.daemon + ': ' + f.rule AS rule, f.summary AS summary, f.texts AS claims,
  start + 'accept' + rest AS accept, start + 'reject' + rest AS reject, f.move_names AS moves,
  "MATCH (f:DaemonMade {id: '" + f.id + "'}) OPTIONAL MATCH p = (f)-[:ABOUT]->(c) RETURN f, p, " +
  "COLLECT { MATCH q = (c)--(:Argument)--() RETURN q LIMIT 40 } AS arguments, " +
  "COLLECT { MATCH q = (c)--(:Claim|Author|Source) RETURN q LIMIT 20 } AS links LIMIT 50" AS draw
ORDER BY f.urgent DESC, f.weight DESC, f.id
