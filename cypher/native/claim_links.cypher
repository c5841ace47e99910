MATCH (c:Claim {id: $id})-[r:<<types>>]-(other) WHERE other.id IS NOT NULL
RETURN type(r) AS type, startNode(r) = c AS outgoing, properties(r) AS props, properties(other) AS other
LIMIT $limit
