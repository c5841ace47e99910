// Read a finding (put its id in place of ID)
MATCH (f:DaemonMade) WHERE f.id STARTS WITH 'ID' AND f:Finding
UNWIND [['status', f.status], ['summary', f.summary]] +
  [t IN coalesce(f.texts, []) | ['claim', t]] + [t IN coalesce(f.evidence, []) | ['evidence', t]] +
  [['signals', f.signals], ['moves', f.moves], ['proposed change', f.change]] +
  COLLECT {
    MATCH (e:DaemonMade:Event {subject: f.id})
    RETURN ['history', e.at + ' ' + e.kind + ' by ' + e.actor + ' ' + coalesce(e.reason, '')]
    ORDER BY e.seq DESC LIMIT 20
  } AS row
WITH row WHERE row[1] <> '[]'
// The Browser's table wraps no text.
RETURN row[0] AS part, reduce(l = '', w IN split(trim(row[1]), ' ') |
  l + CASE WHEN l = '' THEN '' WHEN size(l) / 100 < size(l + ' ' + w) / 100 THEN '\n' ELSE ' ' END + w) AS says
