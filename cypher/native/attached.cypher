UNWIND $ids AS id
MATCH (n:<<label>> {id: id})-[r]-(other)
RETURN n.id AS id, type(r) AS type, coalesce(other.id, other.name, head(labels(other))) AS other
LIMIT 5
