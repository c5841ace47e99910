MATCH (n:<<labels>>)-[r]-(other) WHERE n.<<id>> IN $ids AND all(key IN keys($where) WHERE n[key] IN $where[key])
RETURN toString(n.<<id>>) AS id, type(r) AS type, head(labels(other)) AS other
LIMIT 5
