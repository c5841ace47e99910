// Takes the write lock and leaves nothing behind. Setting the id to itself would too, but in newer
// releases of Neo4j the id's index then still finds the node after this transaction deletes it.
UNWIND $ids AS id
MATCH (n:<<label>> {id: id})
SET n.daemons_lock = true REMOVE n.daemons_lock
RETURN count(n) AS count
