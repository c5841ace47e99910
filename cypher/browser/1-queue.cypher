// The queue
MATCH (f:DaemonMade:Finding {status: 'open'})
WHERE coalesce(f.snoozed_until, '') <= toString(datetime({timezone: 'UTC'})) AND f.id =~ '[0-9a-z]+'
WITH f, "CREATE (:DaemonVerdict {finding: '" + f.id + "', decision: '" AS start,
  "', by: 'NAME', reason: '', at: datetime()})" AS rest
RETURN f.id AS finding, f.daemon + '\n' + f.rule AS rule,
  // The Browser's table wraps no text.
  trim(reduce(s = '', t IN [f.summary] + [c IN coalesce(f.texts, []) | '• ' + c] | s + '\n' +
    reduce(l = '', w IN split(left(t, 400), ' ') |
      l + CASE WHEN l = '' THEN '' WHEN size(l) / 65 < size(l + ' ' + w) / 65 THEN '\n' ELSE ' ' END + w) +
    CASE WHEN size(t) > 400 THEN '…' ELSE '' END)) AS about,
  start + 'accept' + rest AS accept, start + 'reject' + rest AS reject, f.move_names AS moves,
  "MATCH (f:DaemonMade) WHERE f.id STARTS WITH '" + f.id + "' AND f:Finding " +
  "OPTIONAL MATCH p = (f)-[:ABOUT]->(c) RETURN f, p, " +
  "COLLECT { MATCH q = (c)--(:Argument)--() RETURN q LIMIT 40 } AS arguments, " +
  "COLLECT { MATCH q = (c)--(:!Finding) RETURN q LIMIT 20 } AS links LIMIT 50" AS draw
ORDER BY f.urgent DESC, f.weight DESC, f.id
