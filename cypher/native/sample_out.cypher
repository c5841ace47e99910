UNWIND $ids AS id
MATCH (n:<<label>> {id: id})
// With no label at the far end, the count is the stored degree, and a hub costs no more than a leaf.
RETURN id, COUNT { (n)-[:<<type>>]->() } AS total,
       COLLECT { MATCH (n)-[:<<type>>]->(m) WITH m LIMIT $limit
                 RETURN CASE WHEN m:<<other>> THEN m.id END } AS others
