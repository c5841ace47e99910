// As native/purge_nodes, but a claim is known by their labels and id.
MATCH (n:DaemonMade&Finding) WHERE n.daemon = $daemon AND n.id IS :: STRING NOT NULL
  AND NOT EXISTS {
    (n)-[r]-(other)
    WHERE NOT ((type(r) = 'ABOUT' AND other:<<labels>> AND other.<<id>> IS NOT NULL AND startNode(r) = n)
      OR (type(r) = 'RAISED' AND other:DaemonMade&Daemon AND endNode(r) = n))
  }
WITH n LIMIT $limit
RETURN properties(n) AS props,
  [(n)-[r]-(other) | [type(r), toStringOrNull(CASE type(r) WHEN 'ABOUT' THEN other.<<id>> ELSE other.id END)]] AS edges
