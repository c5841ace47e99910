// Takes the write lock and leaves nothing behind, as write/lock_nodes does.
MATCH (n:<<labels>>) WHERE n.<<id>> IN $ids AND all(key IN keys($where) WHERE n[key] IN $where[key])
SET n.daemons_lock = true REMOVE n.daemons_lock
RETURN count(n) AS count
