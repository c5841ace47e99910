UNWIND $ids AS id
MATCH (:<<label>> {id: id})-[r:<<types>>]-()
WITH DISTINCT r, startNode(r) AS a, endNode(r) AS b
RETURN type(r) AS type, labels(a) AS start_labels, a.id AS start, labels(b) AS end_labels, b.id AS end,
       properties(r) AS props
