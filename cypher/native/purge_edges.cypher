// Parallel edges go together, so one that runs beside a person's is left.
MATCH (a:<<start>>)-[r:<<type>> {daemon: $daemon}]->(b:<<end>>)
WHERE a.id IS :: STRING NOT NULL AND b.id IS :: STRING NOT NULL
  AND NOT EXISTS { (a)-[twin:<<type>>]->(b) WHERE twin.daemon IS NULL OR twin.accepted_by IS NOT NULL }
RETURN a.id AS start, b.id AS end LIMIT $limit
