// Leaves a node that someone's own edge holds on to, or whose edge the gate could not name.
MATCH (n:DaemonMade:<<label>>)
WHERE n.daemon = $daemon AND n.id IS :: STRING NOT NULL
  AND ($forget OR NOT (n:Decision AND coalesce(n.verdict = 'reject', false) AND n.undone_at IS NULL))
  AND NOT EXISTS {
    (n)-[r]-(other)
    WHERE NOT (n:Finding AND other.id IS :: STRING NOT NULL AND (
      (type(r) = 'ABOUT' AND other:Claim AND startNode(r) = n) OR
      (type(r) = 'RAISED' AND other:DaemonMade AND other:Daemon AND endNode(r) = n)))
  }
WITH n LIMIT $limit
RETURN properties(n) AS props, [(n)-[r]-(other) | [type(r), other.id]] AS edges
