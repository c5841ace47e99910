// Starts from what is old, which is rare, and only then looks behind it for anything fresh.
CALL () {
  MATCH (c:Claim) WHERE c.as_of < $horizon RETURN c
  UNION
  MATCH (s:Source) WHERE s.published < $horizon MATCH (s)<-[:CITES]-(c) RETURN c
}
WITH c WHERE coalesce(c.kind, 'fact') = 'fact' AND (c.terminus IS NOT NULL OR EXISTS { (c)-[:PREMISE_OF]->() })
  AND NOT EXISTS {
    MATCH (c)<-[:SUPPORTS|PREMISE_OF*0..]-(behind)
    WHERE behind.as_of >= $horizon OR behind.reviewed_at >= $horizon
      OR EXISTS { (behind)-[:CITES]->(s) WHERE s.published >= $horizon }
  }
RETURN c.id
