MATCH (n:<<label>>) WHERE id(n) % $pages = $page
RETURN id(n) AS key, labels(n) AS labels, properties(n) AS props,
  CASE WHEN n:Argument THEN EXISTS { (n)<-[:PREMISE_OF]-(:Claim) } END AS premised,
  CASE WHEN n:Argument THEN
    COLLECT { MATCH (n)-[r:SUPPORTS|ATTACKS|UNDERCUTS]->(aim) WITH DISTINCT type(r) AS type, aim RETURN type }
  END AS aims
