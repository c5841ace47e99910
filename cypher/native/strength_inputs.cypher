// One step towards what a strength depends on. An argument's targets show whether it is broken.
CALL {
  UNWIND $claims AS id MATCH (:Claim {id: id})<-[r:SUPPORTS|ATTACKS|SAME_AS]-() RETURN r
  UNION ALL
  UNWIND $claims AS id MATCH (:Claim {id: id})-[r:SAME_AS|REUSES|CITES]->() RETURN r
  UNION ALL
  UNWIND $arguments AS id MATCH (:Argument {id: id})<-[r:PREMISE_OF|UNDERCUTS]-() RETURN r
  UNION ALL
  UNWIND $arguments AS id MATCH (:Argument {id: id})-[r:SUPPORTS|ATTACKS|UNDERCUTS]->() RETURN r
}
WITH r, startNode(r) AS a, endNode(r) AS b LIMIT $limit
RETURN type(r) AS type, labels(a) AS start_labels, a.id AS start, labels(b) AS end_labels, b.id AS end
