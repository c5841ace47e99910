// Read a finding (put its id in place of ID)
MATCH (f:DaemonMade:Finding {id: 'ID'})
RETURN f.status AS status, f.summary AS summary, f.texts AS claims, f.evidence AS evidence,
  f.signals AS signals, f.moves AS moves, f.change AS proposed_change,
  COLLECT {
    MATCH (e:DaemonMade:Event {subject: f.id})
    RETURN e {.at, .kind, .actor, .reason} ORDER BY e.seq DESC LIMIT 20
  } AS history
