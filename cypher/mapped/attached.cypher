MATCH (n:<<labels>>)-[r]-(other) WHERE n.<<id>> IN $ids
RETURN toString(n.<<id>>) AS id, type(r) AS type, head(labels(other)) AS other
LIMIT 5
