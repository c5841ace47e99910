UNWIND $ids AS id
MATCH (n:<<label>> {id: id})
RETURN collect(properties(n)) AS nodes
