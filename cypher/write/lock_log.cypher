// Isolation is read-committed, so every write of the product first queues here.
MERGE (log:DaemonMade {id: 'log'})
ON CREATE SET log:Log, log.seq = 0, log.hash = $genesis, log.schema_version = $schema_version
SET log.locked = true REMOVE log.locked
RETURN properties(log) AS props, timestamp() AS clock
