// Takes the write lock and leaves nothing behind.
UNWIND $ids AS id
MATCH (n:<<label>> {id: id})
SET n.id = n.id
RETURN count(n) AS count
