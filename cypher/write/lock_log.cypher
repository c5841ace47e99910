// Isolation is read-committed, so every write of the product first queues here.
// The count tells the gate's commits from everyone else's: see store/revision.py.
MERGE (log:DaemonMade {id: 'log'})
ON CREATE SET log:Log, log.seq = 0, log.hash = $genesis, log.schema_version = $schema_version
SET log.locked = true REMOVE log.locked
SET log.commits = coalesce(toIntegerOrNull(log.commits), 0) + 1
RETURN properties(log) AS props, timestamp() AS clock
