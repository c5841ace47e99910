// One step towards the strengths that depend on these nodes.
CALL {
  UNWIND $claims AS id MATCH (:Claim {id: id})-[r:PREMISE_OF|SAME_AS]->() RETURN r
  UNION ALL
  UNWIND $claims AS id MATCH (:Claim {id: id})<-[r:REUSES|SAME_AS]-() RETURN r
  UNION ALL
  UNWIND $arguments AS id MATCH (:Argument {id: id})-[r:SUPPORTS|ATTACKS|UNDERCUTS]->() RETURN r
  UNION ALL
  UNWIND $sources AS id MATCH (:Source {id: id})<-[r:CITES]-() RETURN r
}
WITH r, startNode(r) AS a, endNode(r) AS b LIMIT $limit
RETURN type(r) AS type, labels(a) AS start_labels, a.id AS start, labels(b) AS end_labels, b.id AS end
