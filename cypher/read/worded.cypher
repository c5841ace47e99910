// The index covers whole labels, so the limit comes after `where`. Hits are found only as they are asked for.
CALL db.index.fulltext.queryNodes($index, $words) YIELD node
WHERE all(key IN keys($where) WHERE node[key] IN $where[key])
WITH node LIMIT $limit
RETURN collect(toStringOrNull(node.<<id>>)) AS ids
