// Takes the write lock and leaves nothing behind.
MATCH (n:<<labels>>) WHERE n.<<id>> IN $ids
SET n.<<id>> = n.<<id>>
RETURN count(n) AS count
