// An edge with none of our labels at either end is someone's own.
// With $bare, one that has no properties and the right ends is known to be sound.
MATCH (a)-[r:<<type>>]->(b)
WHERE id(r) % $pages = $page AND NOT ($bare AND a:<<start>> AND b:<<end>> AND keys(r) = [])
  AND any(label IN labels(a) + labels(b) WHERE label IN $ours)
RETURN labels(a) AS start_labels, a.id AS start, labels(b) AS end_labels, b.id AS end, properties(r) AS props
