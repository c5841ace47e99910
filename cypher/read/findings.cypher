MATCH (f:DaemonMade) WHERE f.status IN $statuses AND f:Finding AND ($daemon IS NULL OR f.daemon = $daemon)
  AND (NOT $said OR 'Said' IN f.facts)
RETURN properties(f) AS props ORDER BY f.weight DESC, f.id
